//! Many games whose seeds draw the opponents and the map, as well as the deal.

use std::sync::Arc;

use ccl_arena::DealError;
use ccl_game::{Seat, derive_seed};

use crate::{SeatModules, Table};

#[derive(Clone)]
pub struct Series {
    /// As it is before anything is drawn.
    pub base: Table,
    /// How many seats, from seat 1, keep their modules.
    pub fixed_seats: usize,
    /// Each other seat draws one of these, if there are any.
    pub opponents: Vec<SeatModules>,
    pub random_map: bool,
    /// For a league, its first seed. The opponents then take the seats in turn, and are not drawn.
    pub league_seed: Option<u64>,
}

impl Series {
    pub fn table(&self, seed: u64) -> Result<Table, DealError> {
        let mut table = self.base.clone();
        for (modules, drawn) in table.seats[self.fixed_seats..].iter_mut().zip(self.drawn_opponents(seed)) {
            *modules = self.opponents[drawn].clone();
        }
        if self.random_map {
            table.rules = Arc::new(table.rules.with_random_map(seed));
        }
        if let Some((round, _)) = self.league_round(seed) {
            let roles = table.roles(derive_seed(round, "league deal", 0))?;
            table.deal.roles = (1..).zip(roles).collect();
        }
        Ok(table)
    }

    /// For each seat after the fixed ones, an index into the opponents. Empty if there are none.
    pub fn drawn_opponents(&self, seed: u64) -> Vec<usize> {
        let seats = self.fixed_seats as Seat + 1..=self.base.seats.len() as Seat;
        if let Some((round, turn)) = self.league_round(seed) {
            let mut order = Vec::from_iter(0..self.opponents.len());
            order.sort_by_key(|&index| derive_seed(round, "league order", index as u64));
            return seats.map(|seat| order[(seat as usize + turn) % order.len()]).collect();
        }
        let draw =
            |seat: Seat| derive_seed(seed, "opponent", seat.into()).checked_rem(self.opponents.len() as u64);
        seats.filter_map(draw).map(|index| index as usize).collect()
    }

    /// The first seed of this seed's round, and its place in that. A round has one game for each opponent,
    /// all with one deal, so each opponent has each seat and its role once.
    fn league_round(&self, seed: u64) -> Option<(u64, usize)> {
        let turn = (seed - self.league_seed?) % self.opponents.len() as u64;
        Some((seed - turn, turn as usize))
    }
}
