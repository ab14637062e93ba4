//! Headless games: the arena and each seat's Runtime in one thread, on a virtual clock.
//!
//! Internal to ccl.

mod batch;
mod game;
mod player;
mod summary;

pub use batch::{BatchError, play_many};
pub use game::{Observer, Played, SeatFault, Table};
pub use player::{Kit, Player};
pub use summary::{GameLine, Summary, Votes};
