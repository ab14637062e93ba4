//! Who could hold each role.
//!
//! `beliefs` lists every way to deal the hidden roles, and weighs each by how likely it makes the
//! `evidence` of a `hearing`: the player's own `findings`, which an `inquest` draws from sightings
//! and walking times, and each speaker's `testimony`, with the `credence` that it earns. A speech counts
//! as true only in the deals that make its speaker a lobster, so two who contradict each other cannot both be one.

mod beliefs;
mod credence;
mod evidence;
mod findings;
mod hearing;
mod inquest;
mod testimony;

use ccl_sdk::{Point, Role, Seat};

pub use beliefs::{Beliefs, Outlook};
pub use hearing::Hearing;
pub use testimony::{Stance, Testimony};

use crate::seats::Seats;

/// What the player knows of itself.
#[derive(Clone, Copy)]
pub struct Identity {
    pub seat: Seat,
    pub role: Role,
    /// The player and its teammates.
    pub team: Seats,
}

/// What everyone learns when a meeting starts.
#[derive(Clone, Copy)]
pub struct Case {
    pub victim: Seat,
    pub reporter: Seat,
    /// Where the body lay.
    pub place: Option<Point>,
    /// The body's room, unless it lay in a corridor.
    pub room: Option<&'static str>,
    /// When it was reported.
    pub secs: f64,
    pub living: Seats,
    /// All who died in this round, the victim too.
    pub newly_dead: Seats,
}

impl Case {
    /// Those who were alive when the round began.
    pub fn players(&self) -> Seats {
        self.living | self.newly_dead
    }

    /// Those who died in this round, and whose bodies were not reported.
    pub fn unreported(&self) -> Seats {
        self.newly_dead.without(self.victim)
    }
}
