//! Reads English and Chinese speech as typed claims.
//!
//! A text passes once through each stage: `atoms`, `tokens`, `numbers`, `people`, `idioms`, `clauses` and
//! `parser`. From any one place a stage looks only a bounded way ahead or behind, and the claims are bounded
//! too, so reading takes time in proportion to the text.

mod atoms;
mod claim;
mod clauses;
mod few;
mod findings;
mod idioms;
mod lexicon;
mod names;
mod numbers;
mod parser;
mod people;
mod phrases;
mod rooms;
mod tokens;
mod word;

pub use claim::{Claim, ClaimKind};
pub use findings::MAX_CLAIMS;
use names::Names;
use rooms::Rooms;
use word::Seat;

/// What a speech may name.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// The players' names by seat, from seat 1.
    pub names: &'a [String],
    /// The map's room ids.
    pub rooms: &'a [&'a str],
}

/// Reads the speeches of one table.
#[derive(Clone, Debug)]
pub struct Reader {
    seats: u32,
    names: Names,
    rooms: Rooms,
}

impl Reader {
    pub fn new(table: &Table<'_>) -> Self {
        let seats = Seat::try_from(table.names.len()).unwrap_or(Seat::MAX).into();
        Self { seats, names: Names::new(table.names), rooms: Rooms::new(table.rooms) }
    }

    /// The claims that `speaker` makes in `text`, each once, in the order in which they are first made.
    ///
    /// If the speaker is not at the table, what they say of themselves gives no claim.
    pub fn read(&self, text: &str, speaker: u32) -> Vec<Claim> {
        let speaker = Seat::try_from(speaker).ok().filter(|_| (1..=self.seats).contains(&speaker));
        let tokens = tokens::tokenize(text, &self.names, &self.rooms);
        let tokens = numbers::read_seats(text, &tokens, self.seats);
        let mut tokens = people::group(&tokens);
        idioms::rewrite(&mut tokens);
        let clauses = clauses::split(&tokens);
        parser::parse(&clauses, speaker).into_claims(&self.rooms)
    }
}
