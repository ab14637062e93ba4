//! Headless games: the arena and each seat's Runtime in one thread, on a virtual clock.
//!
//! Internal to ccl.

mod batch;
mod facts;
mod game;
mod player;
mod scenario;
mod summary;
mod tape;

pub use batch::{BatchError, play_many};
pub use facts::{Judge, Pattern, TESTED_SEAT};
pub use game::{Observer, Played, SeatFault, Table};
pub use player::{Kit, Player};
pub use scenario::Scenario;
pub use summary::{GameLine, Summary, Votes};
