//! What a run of games adds up to.

use std::collections::{BTreeMap, BTreeSet};

use ccl_arena::{Game, Winner};
use ccl_game::{Event, EventType, Faction, Name, Role, Seat};
use ccl_manifest::ModuleId;
use ccl_runtime::Stats;
use serde::{Deserialize, Serialize};

use crate::{PlayedGame, SeatFault};

/// All faults are counted, and this many are told in full.
pub(crate) const MAX_FAULT_DETAILS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub games: Vec<GameLine>,
    pub wins: BTreeMap<Winner, u64>,
    pub votes: Votes,
    /// Over all seats and games.
    pub modules: BTreeMap<ModuleId, Stats>,
    pub faults: usize,
    pub fault_details: Vec<SeatFault>,
    pub sim_secs: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameLine {
    pub seed: u64,
    pub winner: Winner,
    pub reason: Name,
    pub ticks: u32,
    pub digest: String,
    /// By seat, from seat 1.
    pub roles: Vec<Role>,
    pub faulted_seats: BTreeSet<Seat>,
    /// For each seat after the run's own `seats`, an index into its `opponents`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opponents: Vec<usize>,
    /// Its file, on the machine that played it. A report leaves it out.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub recording: Option<String>,
}

/// How well the lobsters voted. Votes to skip are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Votes {
    pub by_lobsters: u64,
    pub at_crabs: u64,
    /// How many would have hit a crab, had each been cast at random among the other living players.
    pub at_crabs_by_chance: f64,
}

/// Counts the votes of one game, from its story.
#[derive(Default)]
pub(crate) struct VoteCounter {
    pub votes: Votes,
    voters: Vec<Seat>,
}

impl Summary {
    /// `opponents` are those that the seed drew. Gives the game's line.
    pub fn add(&mut self, played: PlayedGame, opponents: Vec<usize>) -> &mut GameLine {
        let PlayedGame { seed, outcome, digest, roles, .. } = played;
        *self.wins.entry(outcome.winner).or_default() += 1;
        self.games.push(GameLine {
            seed,
            winner: outcome.winner,
            reason: outcome.reason,
            ticks: outcome.tick,
            digest,
            roles,
            faulted_seats: played.faults.iter().map(|fault| fault.seat).collect(),
            opponents,
            recording: None,
        });
        self.votes.by_lobsters += played.votes.by_lobsters;
        self.votes.at_crabs += played.votes.at_crabs;
        self.votes.at_crabs_by_chance += played.votes.at_crabs_by_chance;
        for (id, stats) in played.stats.into_iter().flatten() {
            self.modules.entry(id).or_default().merge(&stats);
        }
        self.faults += played.faults.len();
        self.fault_details
            .extend(played.faults.into_iter().take(MAX_FAULT_DETAILS - self.fault_details.len()));
        self.sim_secs += played.sim_secs;
        self.games.last_mut().expect("it was just added")
    }
}

impl VoteCounter {
    pub fn count(&mut self, event: &Event, game: &Game) {
        let is_crab = |seat: &Seat| game.role(*seat).faction() == Faction::Crab;
        match (&event.kind, event.parties()) {
            (EventType::MeetingStart, _) => self.voters = event.seats("speaking_order_seats").collect(),
            (EventType::Vote, (Some(voter), Some(target)))
                if game.role(voter).faction() == Faction::Lobster =>
            {
                self.votes.by_lobsters += 1;
                self.votes.at_crabs += u64::from(is_crab(&target));
                let crabs = self.voters.iter().copied().filter(is_crab).count();
                self.votes.at_crabs_by_chance += crabs as f64 / (self.voters.len() - 1) as f64;
            }
            _ => {}
        }
    }
}
