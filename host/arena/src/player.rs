use ccl_game::{Name, Point, Role, Seat, Sighting};
use serde::{Deserialize, Serialize};

use crate::delivery::Inbox;
use crate::movement::Walk;
use crate::tasks::{Assignment, Site};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Player {
    pub seat: Seat,
    pub name: String,
    pub role: Role,
    pub life: Life,
    pub at: Point,
    pub room: Name,
    pub activity: Activity,
    /// The players and bodies in view. It is mutual, and worked out again only when one of a pair moves.
    pub in_sight: Seats,
    pub tasks: Vec<Assignment>,
    pub kill_ready_tick: u32,
    pub kills: u32,
    pub alarm_ready: bool,
    /// The second of the game in which it last sent an Action, and how many it sent in that second.
    pub sent: (u32, usize),
    pub inbox: Inbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Life {
    Alive,
    Body,
    Gone,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Activity {
    Idle,
    Walking(Walk),
    Working { site: Site, end_tick: u32 },
}

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seats(u16);

impl Player {
    pub fn is_alive(&self) -> bool {
        self.life == Life::Alive
    }

    pub fn is_walking(&self) -> bool {
        matches!(self.activity, Activity::Walking(_))
    }

    pub fn working_on(&self) -> Option<Site> {
        match self.activity {
            Activity::Working { site, .. } => Some(site),
            _ => None,
        }
    }

    pub fn kills_left(&self) -> Option<u32> {
        self.role.kill_limit().map(|limit| limit.saturating_sub(self.kills))
    }

    pub fn sighting(&self) -> Sighting {
        Sighting { seat: self.seat, at: self.at, room: self.room.clone() }
    }
}

impl Seats {
    pub const ALL: Self = Self(u16::MAX);
    pub const NONE: Self = Self(0);

    pub fn has(self, seat: Seat) -> bool {
        self.0.checked_shr(seat).is_some_and(|bits| bits & 1 == 1)
    }

    pub fn set(&mut self, seat: Seat, is_member: bool) {
        self.0 = self.0 & !(1 << seat) | u16::from(is_member) << seat;
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | 1 << seat))
    }
}
