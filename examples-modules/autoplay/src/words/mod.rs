//! Claims as speech, and back. Bots share nothing but their words, so they can play with people.

mod say;
#[cfg(test)]
mod tests;
mod understand;

pub use say::{Context, say};
pub use understand::understand;
