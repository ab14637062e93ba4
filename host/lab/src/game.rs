//! One whole game.

use std::collections::BTreeMap;
use std::sync::Arc;

use ccl_arena::{Deal, DealError, Game, GameResult, Rules};
use ccl_game::{Event, EventType, Role, Seat, derive_seed};
use ccl_manifest::ModuleId;
use ccl_runtime::{Epoch, Input, Options, Runtime, Stats};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::summary::VoteCounter;
use crate::{Player, SeatModules, Votes};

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

    /// A digest of all that decides the game, but for ccl itself and the sandbox's limits.
    pub fn identity(&self, seed: u64) -> String {
        let seats = Vec::from_iter(self.seats.iter().map(|seat| {
            let modules = seat.modules.iter().map(|(loaded, sha256)| (sha256, &loaded.grant, &loaded.inputs));
            (Vec::from_iter(modules), &seat.starts, &seat.policy)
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
        let mut is_last_try = false;
        loop {
            let mut observer = new_observer();
            if let Some(played) = self.try_to_play(seed, &mut observer, is_last_try)? {
                return Ok((played, observer));
            }
            is_last_try = true;
        }
    }

    fn try_to_play(
        &self,
        seed: u64,
        observer: &mut dyn Observer,
        may_run_late: bool,
    ) -> Result<Option<PlayedGame>, DealError> {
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
                for input in player.inputs(game.view(seat), events) {
                    observer.input(seat, &input);
                    let epoch = player.play(input, |request| {
                        add_to_digest(&mut digest, &(game.tick(), seat, &request.action));
                        game.act(seat, request).map(drop).map_err(|refusal| refusal.id())
                    });
                    if epoch.ran_late && !may_run_late {
                        return Ok(None);
                    }
                    faults.extend(epoch.events.iter().filter_map(|event| SeatFault::of(event, seed, seat)));
                    observer.epoch(seat, &epoch, player.runtime());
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
        Ok(Some(PlayedGame {
            seed,
            sim_secs: f64::from(outcome.tick) * f64::from(self.rules.ranges().tick_ms) / 1000.0,
            outcome,
            digest: hex::encode(&digest.finalize()[..16]),
            roles: seats.map(|seat| game.role(seat)).collect(),
            stats: players.iter().map(stats).collect(),
            faults,
            votes: counter.votes,
        }))
    }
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
