//! What travels between client and server, under its published names. Reading is tolerant: unknown
//! fields are ignored, and a missing or null one takes its default.

mod action;
mod event;
mod json;
pub mod lobby;
mod map;
mod state;

pub use action::{Action, Done};
pub use event::{add_seats, read_event};
pub use json::{from_value, parse};
pub use map::GameMap;
pub use state::State;

/// Begins every route.
pub const PREFIX: &str = "/api/v1";
/// The number of the meeting while there is none. Meetings count from 1.
pub const NO_MEETING: u32 = 0;
/// The refusal of an action that was meant for another meeting, or for none.
pub const WRONG_MEETING: &str = "wrong_meeting";
