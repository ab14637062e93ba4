//! The game's client: the [`Lobby`] over HTTP, and a game's
//! [`Connection`] over a WebSocket.
//!
//! Internal to ccl. It knows no file, module or command.

mod connection;
mod endpoint;
mod error;
mod http;
mod lobby;
mod proxy;

pub use connection::{
    ActionResult, Actions, Connection, Ending, Frame, LinkParams, MessageKind, Order, Position, Session,
    Timing, Update,
};
pub use error::{Error, root_cause};
pub use http::{Redirects, USER_AGENT, http_client, patient_http_client};
pub use lobby::{Lobby, Registration};

/// A fresh 64-bit number, for ids and jitter.
fn random() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(std::time::SystemTime::now())
}
