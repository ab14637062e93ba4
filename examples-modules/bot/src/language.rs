//! Which language the table speaks.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Language {
    /// Whichever the table speaks.
    #[default]
    #[serde(rename = "auto")]
    Auto,
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh")]
    Chinese,
}

impl Language {
    /// The language of a text, or `None` if it has no words.
    pub fn of(text: &str) -> Option<Self> {
        let characters = text.chars().filter(|letter| ('\u{3400}'..='\u{9fff}').contains(letter)).count();
        // Room ids and names are often in Latin letters, so an id such as `mess_hall` is one word.
        let words = text.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '_');
        match (characters, words.filter(|word| !word.is_empty()).count()) {
            (0, 0) => None,
            (characters, words) if characters > words => Some(Self::Chinese),
            _ => Some(Self::English),
        }
    }
}
