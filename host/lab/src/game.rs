//! One whole game.

use std::collections::BTreeMap;
use std::sync::Arc;

use ccl_arena::{Deal, DealError, Game, GameResult, Rules};
use ccl_game::{Event, EventType, Request, Role, Seat, derive_seed};
use ccl_manifest::ModuleId;
use ccl_recording::AgentMessage;
use ccl_runtime::{Command, Epoch, Input, Options, Runtime, Stats};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::summary::VoteCounter;
use crate::{AgentFacts, Agents, Controls, Entrant, Player, SeatModules, Votes};

/// Everything about a game but its seed.
#[derive(Clone)]
pub struct Table {
    pub rules: Arc<Rules>,
    pub deal: Deal,
    /// By seat, from seat 1.
    pub seats: Vec<SeatModules>,
    /// Each seat gets these, with a seed of its own.
    pub options: Options,
    /// The seat that the game is played for, on which its recording opens.
    pub focus: Option<Seat>,
}

/// Looks on, and changes nothing.
pub trait Observer {
    fn begin(&mut self, _game: &Game, _options: &[Options]) {}
    fn input(&mut self, _seat: Seat, _input: &Input) {}
    fn epoch(&mut self, _seat: Seat, _epoch: &Epoch, _runtime: &Runtime) {}
    /// An Action of the seat's agent, which the arena has accepted.
    fn agent_action(&mut self, _seat: Seat, _request: &Request) {}
    fn agent_messages(&mut self, _seat: Seat, _messages: &[AgentMessage]) {}
    /// Once every seat has had its turn.
    fn tick(&mut self, _game: &Game, _story: &[Event]) {}
}

impl Observer for () {}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn begin(&mut self, game: &Game, options: &[Options]) {
        self.0.begin(game, options);
        self.1.begin(game, options);
    }

    fn input(&mut self, seat: Seat, input: &Input) {
        self.0.input(seat, input);
        self.1.input(seat, input);
    }

    fn epoch(&mut self, seat: Seat, epoch: &Epoch, runtime: &Runtime) {
        self.0.epoch(seat, epoch, runtime);
        self.1.epoch(seat, epoch, runtime);
    }

    fn agent_action(&mut self, seat: Seat, request: &Request) {
        self.0.agent_action(seat, request);
        self.1.agent_action(seat, request);
    }

    fn agent_messages(&mut self, seat: Seat, messages: &[AgentMessage]) {
        self.0.agent_messages(seat, messages);
        self.1.agent_messages(seat, messages);
    }

    fn tick(&mut self, game: &Game, story: &[Event]) {
        self.0.tick(game, story);
        self.1.tick(game, story);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayedGame {
    pub seed: u64,
    pub outcome: GameResult,
    pub sim_secs: f64,
    /// Of every Action and all that followed from it.
    pub digest: String,
    /// By seat, from seat 1, as is `stats`.
    pub roles: Vec<Role>,
    pub stats: Vec<BTreeMap<ModuleId, Stats>>,
    pub faults: Vec<SeatFault>,
    pub votes: Votes,
    /// For each seat that had an agent: the name of its list, and what the agent did.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub agents: BTreeMap<Seat, (String, AgentFacts)>,
}

/// One seat's share of one tick.
struct SeatTurn<'game> {
    seed: u64,
    seat: Seat,
    game: &'game mut Game,
    player: &'game mut Player,
    observer: &'game mut dyn Observer,
    digest: &'game mut Sha256,
    faults: &'game mut Vec<SeatFault>,
    ran_late: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatFault {
    pub seed: u64,
    pub seat: Seat,
    pub tick: u32,
    pub module: String,
    pub kind: String,
    pub message: String,
    pub at: Option<String>,
}

impl Table {
    /// By seat, from seat 1, as the seed deals them.
    pub fn roles(&self, seed: u64) -> Result<Vec<Role>, DealError> {
        let names = (1..=self.seats.len()).map(|seat| seat.to_string()).collect();
        let game = Game::new(self.rules.clone(), seed, names, &self.deal)?;
        Ok(game.setup().seats().map(|seat| game.role(seat)).collect())
    }

    pub fn has_agents(&self) -> bool {
        self.seats.iter().any(|seat| seat.agent.is_some())
    }

    /// A digest of all that decides the game, but for ccl itself, the sandbox's limits and the agents' replies.
    pub fn identity(&self, seed: u64) -> String {
        let seats = Vec::from_iter(self.seats.iter().map(|seat| {
            let modules = seat.modules.iter().map(|(loaded, sha256)| (sha256, &loaded.grant, &loaded.inputs));
            let agent = seat.agent.as_ref().map(|agent| (&agent.name, &agent.sha256));
            (Vec::from_iter(modules), &seat.starts, &seat.policy, agent)
        }));
        crate::run::sha256(&(seed, &self.rules, &self.deal, seats, &self.options))
    }

    /// Wall time is the one thing that a seed does not fix, and a busy machine can spend it. So a
    /// game in which it decided anything is played once more, with a new observer, before it counts.
    pub fn play<O: Observer>(
        &self,
        seed: u64,
        new_observer: impl Fn() -> O,
    ) -> Result<(PlayedGame, O), DealError> {
        self.play_with(seed, &(), new_observer)
    }

    pub(crate) fn play_with<O: Observer, A: Agents>(
        &self,
        seed: u64,
        agents: &A,
        new_observer: impl Fn() -> O,
    ) -> Result<(PlayedGame, O), A::Error> {
        let mut is_last_try = false;
        loop {
            let mut observer = new_observer();
            if let Some(played) = self.try_to_play(seed, agents, &mut observer, is_last_try)? {
                return Ok((played, observer));
            }
            is_last_try = true;
        }
    }

    fn try_to_play<A: Agents>(
        &self,
        seed: u64,
        agents: &A,
        observer: &mut dyn Observer,
        may_run_late: bool,
    ) -> Result<Option<PlayedGame>, A::Error> {
        let seats = 1..=self.seats.len() as Seat;
        let names = seats.clone().map(|seat| format!("bot-{seat}")).collect();
        let mut game = Game::new(self.rules.clone(), seed, names, &self.deal)?;
        let options: Vec<_> = (seats.clone())
            .map(|seat| Options { seed: derive_seed(seed, "seat", seat.into()), ..self.options.clone() })
            .collect();
        observer.begin(&game, &options);
        let mut players: Vec<_> = self
            .seats
            .iter()
            .zip(options)
            .map(|(modules, options)| Player::new(modules, game.setup(), options))
            .collect();
        let agents = seats.clone().map(|seat| agents.join(seat, &game.setup()));
        let mut agents = agents.collect::<Result<Vec<_>, _>>()?;
        let (mut digest, mut faults, mut counter) = (Sha256::new(), Vec::new(), VoteCounter::default());

        let outcome = loop {
            // Every seat gets one frame of the game's end.
            let outcome = game.outcome().cloned();
            for turn in 0..players.len() {
                // Going first is an advantage, so the seats take turns at it.
                let index = (game.tick() as usize + turn) % players.len();
                let (seat, player) = (index as Seat + 1, &mut players[index]);
                let events = game.take_events(seat);
                if !player.is_in_play() {
                    continue;
                }
                let inputs = player.inputs(game.view(seat), events);
                let (game, digest, faults) = (&mut game, &mut digest, &mut faults);
                let mut turn =
                    SeatTurn { seed, seat, game, player, observer, digest, faults, ran_late: false };
                for input in inputs {
                    let epoch = turn.run_epoch(input);
                    if let Some(agent) = &mut agents[index] {
                        agent.hear(epoch, turn.player.runtime())?;
                    }
                }
                // A game that will be played again is not worth a request.
                let is_wanted = turn.player.is_in_play() && (may_run_late || !turn.ran_late);
                if let Some(agent) = agents[index].as_mut().filter(|_| is_wanted) {
                    let messages = agent.play(&mut turn)?;
                    turn.observer.agent_messages(seat, &messages);
                }
                if turn.ran_late && !may_run_late {
                    return Ok(None);
                }
            }
            let story = game.take_story();
            for event in story.iter().filter(|event| event.kind != EventType::Think) {
                add_to_digest(&mut digest, event);
                counter.count(event, &game);
            }
            observer.tick(&game, &story);
            match outcome {
                Some(outcome) => break outcome,
                None => game.advance(),
            }
        };
        let stats =
            |player: &Player| player.runtime().stats().map(|(id, it)| (id.clone(), it.clone())).collect();
        let agents = (1..).zip(self.seats.iter().zip(&agents)).filter_map(|(seat, (modules, agent))| {
            agent.as_ref().map(|agent| (seat, (Entrant::of(modules).name, agent.facts())))
        });
        Ok(Some(PlayedGame {
            seed,
            sim_secs: f64::from(outcome.tick) * f64::from(self.rules.ranges().tick_ms) / 1000.0,
            outcome,
            digest: hex::encode(&digest.finalize()[..16]),
            roles: seats.map(|seat| game.role(seat)).collect(),
            stats: players.iter().map(stats).collect(),
            faults,
            votes: counter.votes,
            agents: agents.collect(),
        }))
    }
}

impl SeatTurn<'_> {
    fn run_epoch(&mut self, input: Input) -> Epoch {
        let Self { seed, seat, .. } = *self;
        self.observer.input(seat, &input);
        let epoch = self.player.play(input, |request| act(self.game, self.digest, seat, request));
        self.ran_late |= epoch.ran_late;
        self.faults.extend(epoch.events.iter().filter_map(|event| SeatFault::of(event, seed, seat)));
        self.observer.epoch(seat, &epoch, self.player.runtime());
        epoch
    }
}

impl Controls for SeatTurn<'_> {
    fn runtime(&self) -> &Runtime {
        self.player.runtime()
    }

    fn act(&mut self, request: &Request) -> Result<(), &'static str> {
        act(self.game, self.digest, self.seat, request)?;
        self.observer.agent_action(self.seat, request);
        Ok(())
    }

    fn command(&mut self, command: Command) -> Epoch {
        self.run_epoch(Input::Command(command))
    }
}

fn act(game: &mut Game, digest: &mut Sha256, seat: Seat, request: &Request) -> Result<(), &'static str> {
    add_to_digest(digest, &(game.tick(), seat, &request.action));
    game.act(seat, request).map(drop).map_err(|refusal| refusal.id())
}

fn add_to_digest(digest: &mut Sha256, fact: &impl Serialize) {
    serde_json::to_writer(digest, fact).expect("a digest takes any bytes, and these types are plain data");
}

impl SeatFault {
    pub fn of(event: &Event, seed: u64, seat: Seat) -> Option<Self> {
        let text = |key| event.text(key).map(str::to_owned);
        if event.kind != EventType::ModuleFault {
            return None;
        }
        let (module, kind, message) = (text("module")?, text("cause")?, text("message")?);
        Some(Self { seed, seat, tick: event.tick, module, kind, message, at: text("at") })
    }
}
