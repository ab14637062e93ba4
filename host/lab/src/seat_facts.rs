//! What each seat did in one game.

use ccl_arena::{DealError, Game, Winner};
use ccl_game::{Event, EventType, Faction, Role, Seat};
use ccl_review::Story;
use ccl_runtime::{Epoch, Input, Options, Runtime};
use serde::{Deserialize, Serialize};

use crate::{AgentFacts, Agents, Observer, PlayedGame, Table};

/// All that is kept of a game. It is remembered, so that the game need not be played again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FinishedGame {
    pub played: PlayedGame,
    /// By seat, from seat 1.
    pub seats: Vec<SeatFacts>,
    /// Wall time decided something, so the seed may give another game next time.
    pub ran_late: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatFacts {
    pub death: Option<Death>,
    pub death_tick: Option<u32>,
    pub killer_role: Option<Role>,
    /// Whether nobody but the killer saw it die. None unless it was killed.
    pub died_alone: Option<bool>,
    /// A crab's sabotages count.
    pub tasks: u32,
    pub repairs: u32,
    pub kills: u32,
    /// By someone who is not on its side.
    pub kills_seen: u32,
    pub reports: u32,
    pub speeches: u32,
    /// For a seat, and not to skip.
    pub votes: u32,
    /// For a crab or the octopus that is not on its side.
    pub votes_at_killers: u32,
    pub skips: u32,
    /// The last meeting in which it voted for such a killer, who stayed.
    pub outvoted_tick: Option<u32>,
    pub voted_out_the_fish: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Death {
    Killed,
    Exiled,
    Backfired,
}

/// One seat of one game, with no nested value, so that a table can hold it.
#[derive(Serialize)]
pub struct FactsLine<'game> {
    seed: u64,
    seat: Seat,
    modules: &'game str,
    role: Role,
    faction: Faction,
    won: bool,
    winner: Winner,
    reason: &'game str,
    game_secs: f64,
    secs_alive: f64,
    faults: usize,
    #[serde(flatten)]
    facts: &'game SeatFacts,
    #[serde(flatten)]
    agent: Option<&'game AgentFacts>,
}

#[derive(Default)]
struct FactsObserver {
    roles: Vec<Role>,
    seats: Vec<SeatFacts>,
    /// Each victim, with its killer.
    kills: Vec<(Seat, Seat)>,
    /// Each victim, with a seat that was told of the kill.
    witnesses: Vec<(Seat, Seat)>,
    /// Of the meeting under way.
    votes: Vec<(Seat, Seat)>,
    ran_late: bool,
    /// That takes everyone's positions, so it is done only for agents.
    judges_claims: bool,
    story: Option<Story>,
}

impl Table {
    pub fn finish(&self, seed: u64) -> Result<FinishedGame, DealError> {
        Ok(self.finish_with(seed, &(), None::<&()>)?.0)
    }

    /// With the sandbox's `limits`, it also gives the recording's bytes.
    pub fn finish_with<A: Agents>(
        &self,
        seed: u64,
        agents: &A,
        limits: Option<&impl Serialize>,
    ) -> Result<(FinishedGame, Option<Vec<u8>>), A::Error> {
        let new_observer = || FactsObserver { judges_claims: self.has_agents(), ..FactsObserver::default() };
        let Some(limits) = limits else {
            let (played, observer) = self.play_with(seed, agents, new_observer)?;
            return Ok((observer.finish(played), None));
        };
        let (played, observer, recording) = self.record_with(seed, agents, limits, new_observer)?;
        Ok((observer.finish(played), Some(recording)))
    }
}

impl FinishedGame {
    pub fn role(&self, seat: Seat) -> Role {
        self.played.roles[seat as usize - 1]
    }

    pub fn facts(&self, seat: Seat) -> &SeatFacts {
        &self.seats[seat as usize - 1]
    }

    pub fn is_won_by(&self, seat: Seat) -> bool {
        self.played.outcome.is_won_by(self.role(seat))
    }

    pub fn secs_alive(&self, seat: Seat) -> f64 {
        let share = |tick| f64::from(tick) / f64::from(self.played.outcome.tick.max(1));
        let secs = self.played.sim_secs * self.facts(seat).death_tick.map_or(1.0, share);
        (secs * 1000.0).round() / 1000.0
    }

    pub fn line<'game>(&'game self, seat: Seat, modules: &'game str) -> FactsLine<'game> {
        let (played, role) = (&self.played, self.role(seat));
        FactsLine {
            seed: played.seed,
            seat,
            modules,
            role,
            faction: role.faction(),
            won: self.is_won_by(seat),
            winner: played.outcome.winner,
            reason: &played.outcome.reason,
            game_secs: played.sim_secs,
            secs_alive: self.secs_alive(seat),
            faults: played.faults.iter().filter(|fault| fault.seat == seat).count(),
            facts: self.facts(seat),
            agent: played.agents.get(&seat).map(|(_, facts)| facts),
        }
    }
}

/// Each neutral wins alone.
pub(crate) fn are_teammates(a: Role, b: Role) -> bool {
    a.faction() == b.faction() && (a.faction() != Faction::Neutral || a == b)
}

pub(crate) fn is_enemy_killer(own: Role, other: Role) -> bool {
    matches!(other, Role::CrabGeneric | Role::NeutralOctopus) && !are_teammates(own, other)
}

impl Observer for FactsObserver {
    fn begin(&mut self, game: &Game, _: &[Options]) {
        self.roles = game.setup().seats().map(|seat| game.role(seat)).collect();
        self.seats = vec![SeatFacts::default(); self.roles.len()];
        if self.judges_claims {
            let story = self.story.insert(Story::new(game.setup(), None));
            (1..).zip(&self.roles).for_each(|(seat, role)| story.set_role(seat, role.id()));
        }
    }

    fn input(&mut self, seat: Seat, input: &Input) {
        let Input::Frame(frame) = input else { return };
        let kills = frame.events.iter().filter(|event| event.kind == EventType::Kill);
        self.witnesses.extend(kills.filter_map(|kill| Some((kill.parties().1?, seat))));
    }

    fn epoch(&mut self, _: Seat, epoch: &Epoch, _: &Runtime) {
        self.ran_late |= epoch.ran_late;
    }

    fn tick(&mut self, game: &Game, events: &[Event]) {
        events.iter().for_each(|event| self.note(event));
        let Some(story) = &mut self.story else { return };
        for player in game.overview().players {
            story.add_position(game.tick(), player.seat, player.alive.then_some(player.at));
        }
        events.iter().for_each(|event| story.add_event(event.clone(), None));
    }
}

impl FactsObserver {
    fn note(&mut self, event: &Event) {
        match (&event.kind, event.parties()) {
            (EventType::Kill, (Some(killer), Some(victim))) => {
                self.kills.push((victim, killer));
                self.seat(killer).kills += 1;
                self.seat(victim).killer_role = Some(self.role(killer));
                self.die(victim, Death::Killed, event.tick);
            }
            (EventType::Backfired, (Some(seat), _)) => self.die(seat, Death::Backfired, event.tick),
            (EventType::TaskCompleted | EventType::TaskSabotaged, (Some(seat), _)) => {
                self.seat(seat).tasks += 1
            }
            (EventType::EmergencyResolved, (Some(seat), _)) => self.seat(seat).repairs += 1,
            (EventType::MeetingStart, (Some(seat), _)) => self.seat(seat).reports += 1,
            (EventType::MeetingSpeech, (Some(seat), _)) => self.seat(seat).speeches += 1,
            (EventType::Vote, (Some(seat), None)) => self.seat(seat).skips += 1,
            (EventType::Vote, (Some(seat), Some(target))) => self.votes.push((seat, target)),
            (EventType::MeetingEnded, (_, exiled)) => self.end_meeting(exiled, event.tick),
            _ => {}
        }
    }

    fn end_meeting(&mut self, exiled: Option<Seat>, tick: u32) {
        for (voter, target) in std::mem::take(&mut self.votes) {
            let (own, other) = (self.role(voter), self.role(target));
            let is_killer = is_enemy_killer(own, other);
            let facts = self.seat(voter);
            facts.votes += 1;
            facts.votes_at_killers += u32::from(is_killer);
            facts.voted_out_the_fish |= other == Role::NeutralParadiseFish && exiled == Some(target);
            if is_killer && exiled != Some(target) {
                facts.outvoted_tick = Some(tick);
            }
        }
        if let Some(seat) = exiled {
            self.die(seat, Death::Exiled, tick);
        }
    }

    fn finish(mut self, mut played: PlayedGame) -> FinishedGame {
        for meeting in self.story.iter().flat_map(ccl_review::meetings) {
            for (&seat, (_, facts)) in &mut played.agents {
                facts.add_meeting(&meeting, seat, &self.roles);
            }
        }
        for (victim, killer) in std::mem::take(&mut self.kills) {
            let told = self.witnesses.iter().filter(|(seen, _)| *seen == victim).map(|(_, seat)| *seat);
            let witnesses = Vec::from_iter(told.filter(|&seat| seat != victim && seat != killer));
            let was_seen = witnesses.iter().any(|&seat| !are_teammates(self.role(seat), self.role(killer)));
            self.seat(killer).kills_seen += u32::from(was_seen);
            self.seat(victim).died_alone = Some(witnesses.is_empty());
        }
        FinishedGame { played, seats: self.seats, ran_late: self.ran_late }
    }

    fn die(&mut self, seat: Seat, death: Death, tick: u32) {
        let facts = self.seat(seat);
        (facts.death, facts.death_tick) = (Some(death), Some(tick));
    }

    fn seat(&mut self, seat: Seat) -> &mut SeatFacts {
        &mut self.seats[seat as usize - 1]
    }

    fn role(&self, seat: Seat) -> Role {
        self.roles[seat as usize - 1]
    }
}
