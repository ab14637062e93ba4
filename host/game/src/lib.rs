//! The game as one player meets it: state, events, actions and the map.
//!
//! Internal to ccl. It knows no socket, file, clock or thread.

mod action;
pub mod event;
mod event_type;
mod language;
pub mod map;
mod point;
mod role;
mod seed;
mod setup;
mod state;

pub use action::{Action, Permission, Request};
pub use event::Event;
pub use event_type::EventType;
pub use language::Language;
pub use map::Map;
pub use point::Point;
pub use role::{Faction, Role};
pub use seed::derive_seed;
pub use setup::{Ranges, Setup};
pub use state::{Emergency, Meeting, Phase, Sighting, State, SubPhase, Task, TaskProgress, You};

/// A player's number, from 1.
pub type Seat = u32;

/// The name of a room, task or role. Short ones are copied without allocating.
pub type Name = smol_str::SmolStr;
