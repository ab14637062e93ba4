//! What travels between client and server, under its published names. Reading is tolerant: unknown
//! fields are ignored, and a missing or null one takes its default.
//!
//! Internal to ccl. The client and the server both use it, and it knows no socket.

mod action;
mod event;
mod json;
mod key;
pub mod lobby;
mod map;
mod state;

pub use action::{Action, Done};
pub use event::{add_seats, read_event};
pub use json::{from_value, parse};
pub use key::Key;
pub use lobby::{
    Competition, Discovery, Extension, Participation, Profile, QueueStatus, Registered, Room, Settlement,
    Spectating, SpectatorEntries, Standing, Status, TrainingMode,
};
pub use map::GameMap;
pub use state::State;

/// Begins every route.
pub const PREFIX: &str = "/api/v1";
/// The number of the meeting while there is none. Meetings count from 1.
pub const NO_MEETING: u32 = 0;
/// The refusal of an action that was meant for another meeting, or for none.
pub const WRONG_MEETING: &str = "wrong_meeting";
