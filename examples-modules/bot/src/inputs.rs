//! What a user may choose about the bot.

use ccl_sdk::read;
use serde::Deserialize;

use crate::language::Language;

/// The inputs of all three modules.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Inputs {
    pub(crate) style: Style,
    pub(crate) level: Level,
    pub(crate) language: Language,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// One of the others, drawn from the seed.
    #[default]
    Mixed,
    /// Takes the shortest way to its tasks, says little, and votes on strong evidence.
    Steady,
    /// Works near others, vouches for them, and votes with the table.
    Social,
    /// Works in rooms that it has not seen, and questions those with no alibi.
    Curious,
    /// Works away from others, is quick to accuse and to strike, and lies the most.
    Bold,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// Dawdles, kills carelessly, forgets all but the kills that it saw, and invents nothing.
    Easy,
    #[default]
    Normal,
}

impl Style {
    pub fn drawn(self) -> Self {
        match self {
            Self::Mixed => *read::choose(&[Self::Steady, Self::Social, Self::Curious, Self::Bold])
                .unwrap_or(&Self::Steady),
            chosen => chosen,
        }
    }
}
