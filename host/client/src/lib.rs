//! The game's wire format, and a client for it: the [`Lobby`] over HTTP, and a game's
//! [`Connection`] over a WebSocket.
//!
//! Internal to ccl. It knows no file, module or command.

mod connection;
mod endpoint;
mod error;
mod http;
mod key;
mod lobby;
pub mod wire;

pub use connection::{
    Actions, Connection, Ending, Frame, Heard, Order, Outcome, Position, Session, Terms, Timing, Update,
};
pub use error::{Error, root_cause};
pub use http::{Redirects, http_client};
pub use key::Key;
pub use lobby::{Lobby, Registration};
pub use wire::lobby::{
    Competition, Discovery, Extension, Footage, Participation, Profile, QueueStatus, Registered, Room,
    Settlement, Spectating, Standing, Status, TrainingMode,
};

/// A fresh 64-bit number, for ids and jitter.
fn random() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(std::time::SystemTime::now())
}
