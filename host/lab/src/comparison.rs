//! Two sides' modules, each in turn in the same seat and role of the same game.

use std::collections::BTreeMap;

use ccl_arena::{DealError, Winner};
use ccl_game::{Role, Seat, derive_seed};
use serde::Serialize;

use crate::seat_facts::are_teammates;
use crate::summary::MAX_FAULT_DETAILS;
use crate::{PlayedGame, Score, SeatFault, SeatModules, Series, Table};

pub struct Pairing {
    /// The other players.
    pub series: Series,
    /// A, then B.
    pub sides: [SeatModules; 2],
    /// Without one, the seed deals it.
    pub role: Option<Role>,
    /// The side has every seat of its faction.
    pub team: bool,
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
    pub fn tables(&self, seed: u64) -> Result<[Table; 2], DealError> {
        let mut drawn = self.series.table(seed)?;
        let seat = self.seat(seed);
        drawn.focus = Some(seat);
        drawn.deal.roles.extend(self.role.map(|role| (seat, role)));
        let seats = if self.team { self.own_seats(seed, &drawn.roles(seed)?) } else { vec![seat] };
        Ok(self.sides.each_ref().map(|modules| {
            let mut table = drawn.clone();
            seats.iter().for_each(|&seat| table.seats[seat as usize - 1] = modules.clone());
            table
        }))
    }

    /// Drawn, and not taken in turn: the interval needs every pair to have the same chances.
    pub fn seat(&self, seed: u64) -> Seat {
        (derive_seed(seed, "compared seat", 0) % self.series.base.seats.len() as u64) as Seat + 1
    }

    fn own_seats(&self, seed: u64, roles: &[Role]) -> Vec<Seat> {
        let compared = self.seat(seed);
        let is_teammate = |role| self.team && are_teammates(role, roles[compared as usize - 1]);
        (1..)
            .zip(roles)
            .filter(|&(seat, &role)| seat == compared || is_teammate(role))
            .map(|it| it.0)
            .collect()
    }
}

impl Comparison {
    /// Takes the games of one seed's [`Pairing::tables`].
    pub fn add(&mut self, pairing: &Pairing, pair: [&PlayedGame; 2]) {
        let [a, b] = pair;
        let role = a.roles[pairing.seat(a.seed) as usize - 1];
        let seats = pairing.own_seats(a.seed, &a.roles);
        for tally in [&mut self.overall, self.roles.entry(role).or_default()] {
            tally.score.add(a.outcome.is_won_by(role), b.outcome.is_won_by(role));
            tally.sides.iter_mut().zip(pair).for_each(|(record, played)| record.add(played, &seats, role));
        }
        self.identical_pairs += u64::from(a.digest == b.digest);
        for (details, played) in self.fault_details.iter_mut().zip(pair) {
            self.opponent_faults += played.faults.iter().filter(|fault| !seats.contains(&fault.seat)).count();
            let own = played.faults.iter().filter(|fault| seats.contains(&fault.seat));
            details.extend(own.take(MAX_FAULT_DETAILS - details.len()).cloned());
        }
    }
}

impl Record {
    fn add(&mut self, played: &PlayedGame, seats: &[Seat], role: Role) {
        let faults = played.faults.iter().filter(|fault| seats.contains(&fault.seat)).count() as u64;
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
