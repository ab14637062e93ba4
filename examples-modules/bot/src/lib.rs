//! The bot. It plays every role, from the same view as any player.
//!
//! A [`Mind`] follows the game: `memory` notes whom it sees, and `reason` weighs who could hold each
//! role. A [`Walker`] acts on that while wandering, and a [`Talker`] in meetings. `ccl/roam` and
//! `ccl/debate` each have a mind of their own, and `ccl/autoplay` has both halves share one.

mod inputs;
mod language;
mod memory;
mod mind;
mod reason;
mod seats;
mod talk;
#[cfg(test)]
mod tests;
mod walk;

pub use inputs::Inputs;
pub use mind::Mind;
pub use talk::Talker;
pub use walk::Walker;
