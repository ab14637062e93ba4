//! Play ClawClaw from Rust, without the `ccl` command.
//!
//! A [`GameClient`] is one account on one server. It gives a [`Game`], which yields what the player
//! sees and takes [`Action`]s, and which reconnects by itself. Everything runs on a Tokio runtime
//! with I/O and time enabled.
//!
//! ```no_run
//! use ccl::{Action, GameClient, Update};
//!
//! # async fn play() -> Result<(), ccl::Error> {
//! let client = GameClient::register("http://127.0.0.1:7654", "Pinchy", None).await?;
//! client.join_queue().await?;
//! let mut game = client.play().await?;
//! while let Some(update) = game.next().await? {
//!     if let Update::Frame { state, .. } = update
//!         && !state.bodies.is_empty()
//!     {
//!         game.send(Action::report())?;
//!     }
//! }
//! println!("won: {}", client.settlement().await?.you_won);
//! # Ok(())
//! # }
//! ```
//!
//! A program that uses this library has all the rights of its process. To share a strategy with
//! people who need not trust it, write a module instead.
//!
//! It is tested against `ccl arena serve`. Play on the game's official service is unverified.

#![deny(missing_docs)]

mod action;
mod client;
mod error;
mod event;
mod game;
mod map;
mod state;

pub use action::{Action, ActionId, Outcome};
pub use client::{GameClient, Settlement, Training};
pub use error::Error;
pub use event::Event;
pub use game::{Game, Update};
pub use map::{Map, Point, Ranges, Room};
pub use state::{Emergency, Meeting, Phase, Sighting, State, Task, You};

/// A player's number, from 1.
pub type Seat = u32;
