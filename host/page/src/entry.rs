//! What a reel is made of. `page/src/reel.ts` has the same shapes.
//!
//! A finished game's reel is stored as its story, so a released shape must stay readable.

use std::collections::BTreeMap;

use ccl_game::map::Plan;
use ccl_game::{Event, Name, Point, Ranges, Seat, SubPhase, TaskProgress};
use ccl_manifest::ModuleId;
use ccl_runtime::{Mark, StackStatus};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The seat number of entries that belong to the game as a whole.
pub(crate) const WORLD: Seat = 0;

/// A tick, a seat, and what is new about that seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry(pub(crate) u32, pub(crate) Seat, pub(crate) Topic);

/// A point in whole map units, which is finer than a screen shows.
pub(crate) type RoundedPoint = [i32; 2];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topic {
    // Each of these topics holds until the same seat's next entry on it.
    Setup(Box<ReelSetup>),
    /// The seat is that of the player whom the spectator came to watch.
    Own(bool),
    /// The page opens on this seat's view.
    Focus(bool),
    /// The latest tick of the game.
    Clock(u32),
    Role(Name),
    /// A player's position. It is `None` for a player who is dead, or out of the only view that the reel
    /// has.
    At(Option<RoundedPoint>),
    Body(Option<RoundedPoint>),
    Working(bool),
    Sees {
        players: Vec<Seat>,
        bodies: Vec<Seat>,
    },
    Tasks(Vec<(Name, RoundedPoint)>),
    Progress(TaskProgress),
    Emergency(Option<EmergencyView>),
    Meeting(Option<MeetingView>),
    Stack(Box<StackStatus>),
    Marks(Vec<Mark>),

    // Each of these happens once.
    /// An event that every player is told of.
    News(Event),
    /// An event that the seat was told of, or one of the story's.
    Event(Event),
    Aside(String),
    Note(Box<Note>),
    /// The words of the seat's speech at this tick that were false. Only a finished game has them.
    FalseClaims(Vec<String>),
    /// What each module used in the second that begins at this tick.
    Fuel(BTreeMap<ModuleId, u64>),
    /// Whether the reel ends before the game did.
    Cut(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReelSetup {
    pub map: Plan,
    pub ranges: Ranges,
    pub names: Vec<String>,
    /// Whether the reel holds more than one seat knows.
    pub everything: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EmergencyView {
    pub at: RoundedPoint,
    pub room: Name,
    pub secs: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MeetingView {
    pub sub_phase: SubPhase,
    pub speaker: Option<Seat>,
    pub secs: Option<u32>,
}

/// A line of the inspector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub kind: NoteKind,
    pub module: Option<String>,
    pub title: String,
    pub detail: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NoteKind {
    Control,
    Action,
    Refused,
    Visual,
    Log,
    Fault,
    Model,
}

impl Entry {
    pub fn own(seat: Seat) -> Self {
        Self(0, seat, Topic::Own(true))
    }
}

pub(crate) fn rounded(point: Point) -> RoundedPoint {
    [point.x.round() as i32, point.y.round() as i32]
}
