//! Many games whose seeds draw the opponents and the map, as well as the deal.

use std::sync::Arc;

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
}

impl Series {
    pub fn table(&self, seed: u64) -> Table {
        let mut table = self.base.clone();
        for (modules, drawn) in table.seats[self.fixed_seats..].iter_mut().zip(self.drawn_opponents(seed)) {
            *modules = self.opponents[drawn].clone();
        }
        if self.random_map {
            table.rules = Arc::new(table.rules.with_random_map(seed));
        }
        table
    }

    /// For each seat after the fixed ones, an index into the opponents. Empty if there are none.
    pub fn drawn_opponents(&self, seed: u64) -> Vec<usize> {
        let seats = self.fixed_seats as Seat + 1..=self.base.seats.len() as Seat;
        let draw =
            |seat: Seat| derive_seed(seed, "opponent", seat.into()).checked_rem(self.opponents.len() as u64);
        seats.filter_map(draw).map(|index| index as usize).collect()
    }
}
