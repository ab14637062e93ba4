//! Two sides' modules, each in turn in the same seat and role of the same game.

use std::collections::BTreeMap;

use ccl_arena::Winner;
use ccl_game::{Role, Seat, derive_seed};
use serde::Serialize;

use crate::summary::MAX_FAULT_DETAILS;
use crate::{PlayedGame, Score, SeatFault, SeatModules, Series, Table};

pub struct Pairing {
    /// The other players.
    pub series: Series,
    /// A, then B.
    pub sides: [SeatModules; 2],
    /// Without one, the seed deals it.
    pub role: Option<Role>,
}

/// What the pairs so far add up to.
#[derive(Debug, Default)]
pub struct Comparison {
    pub overall: Tally,
    pub roles: BTreeMap<Role, Tally>,
    /// Pairs whose two games were the same to the last Action.
    pub identical_pairs: u64,
    /// A's, then B's.
    pub fault_details: [Vec<SeatFault>; 2],
    /// Of the other seats, in both games of each pair.
    pub opponent_faults: usize,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub score: Score,
    /// A's, then B's.
    pub sides: [Record; 2],
}

/// One side's games. Each is in one of the first four counts.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Record {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Lost after a fault of its own, which may be the cause.
    pub faulted_losses: u64,
    pub faulted_games: u64,
    pub faults: u64,
}

impl Pairing {
    /// The tables for A and for B.
    pub fn tables(&self, seed: u64) -> [Table; 2] {
        let drawn = self.series.table(seed);
        let seat = compared_seat(seed, drawn.seats.len());
        self.sides.clone().map(|modules| {
            let mut table = drawn.clone();
            table.seats[seat as usize - 1] = modules;
            table.deal.roles.extend(self.role.map(|role| (seat, role)));
            table
        })
    }
}

/// Drawn, and not taken in turn: the interval needs every pair to have the same chances.
fn compared_seat(seed: u64, seats: usize) -> Seat {
    (derive_seed(seed, "compared seat", 0) % seats as u64) as Seat + 1
}

impl Comparison {
    /// Takes the games of one seed's [`Pairing::tables`].
    pub fn add(&mut self, pair: &[PlayedGame; 2]) {
        let [a, b] = pair;
        let seat = compared_seat(a.seed, a.roles.len());
        let role = a.roles[seat as usize - 1];
        for tally in [&mut self.overall, self.roles.entry(role).or_default()] {
            tally.score.add(a.outcome.is_won_by(role), b.outcome.is_won_by(role));
            tally.sides.iter_mut().zip(pair).for_each(|(record, played)| record.add(played, seat, role));
        }
        self.identical_pairs += u64::from(a.digest == b.digest);
        for (details, played) in self.fault_details.iter_mut().zip(pair) {
            self.opponent_faults += played.faults.iter().filter(|fault| fault.seat != seat).count();
            let own = played.faults.iter().filter(|fault| fault.seat == seat);
            details.extend(own.take(MAX_FAULT_DETAILS - details.len()).cloned());
        }
    }
}

impl Record {
    fn add(&mut self, played: &PlayedGame, seat: Seat, role: Role) {
        let faults = played.faults.iter().filter(|fault| fault.seat == seat).count() as u64;
        self.faults += faults;
        self.faulted_games += u64::from(faults > 0);
        let count = match played.outcome.winner {
            _ if played.outcome.is_won_by(role) => &mut self.wins,
            Winner::Draw => &mut self.draws,
            _ if faults > 0 => &mut self.faulted_losses,
            _ => &mut self.losses,
        };
        *count += 1;
    }
}
