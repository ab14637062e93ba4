//! The rules of the game. A [`Game`] is given Actions and ticks, and gives each seat its own view.
//!
//! Internal to ccl. It knows no socket, file, clock or thread, and the same rules, seed and Actions
//! give the same game on every machine.

mod act;
mod deal;
mod delivery;
mod game;
mod killing;
mod meeting;
mod movement;
mod outcome;
mod overview;
mod player;
mod random_map;
mod refusal;
mod rng;
mod rules;
mod saved;
mod tasks;
mod view;

pub use act::Accepted;
pub use deal::{Deal, DealError};
pub use game::Game;
pub use outcome::{GameResult, Reason, Winner};
pub use overview::{Overview, PlayerOverview};
pub use refusal::Refusal;
pub use rules::{Rules, RulesError, SEATS, Settings};
pub use saved::{RestoreError, Saved};
