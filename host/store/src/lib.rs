//! One account's SQLite database: its games, events, state history and cursors.
//!
//! Internal to ccl. Every call blocks. Each thread or process opens a [`Store`] of its own, and
//! readers never wait for the writer.

mod commit;
mod consumers;
mod error;
mod events;
mod export;
mod games;
mod history;
mod inbox;
mod json;
mod open;
mod replies;
mod results;
#[cfg(test)]
mod tests;
mod values;

pub use commit::{Batch, ModuleValue};
pub use consumers::{Cursor, Lease};
pub use error::{Cause, StoreError};
pub use events::{Class, NewEvent, Source, StoredEvent};
pub use games::{Game, Pruned};
pub use inbox::Inbox;
pub use open::Store;
pub use replies::ReplyStore;
pub use results::ResultStore;

/// An event's number, from 1. It rises across all games, and is never used twice.
pub type Seq = i64;

/// A game's number in this database, from 1. It is never used twice.
pub type GameId = i64;

pub type Result<T> = std::result::Result<T, StoreError>;
