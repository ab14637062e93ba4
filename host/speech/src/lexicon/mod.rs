//! The phrases of both languages, each with the words that it means.
//!
//! The longest phrase wins, so an entry that means `Other` keeps a shorter one from being read inside it.

mod chinese;
mod english;
mod rooms;

use std::sync::LazyLock;

pub use rooms::KNOWN_ROOMS;

use crate::atoms::Atoms;
use crate::phrases::Phrases;
use crate::word::Word;

pub type Meaning = &'static [Word];

/// A meaning, and its phrases with commas between them.
type Entry = (Meaning, &'static str);

const NUMERALS: [(Meaning, &str); 12] = [
    (&[Word::Numeral(1)], "one, 一, 幺"),
    (&[Word::Numeral(2)], "two, 二, 两"),
    (&[Word::Numeral(3)], "three, 三"),
    (&[Word::Numeral(4)], "four, 四"),
    (&[Word::Numeral(5)], "five, 五"),
    (&[Word::Numeral(6)], "six, 六"),
    (&[Word::Numeral(7)], "seven, 七"),
    (&[Word::Numeral(8)], "eight, 八"),
    (&[Word::Numeral(9)], "nine, 九"),
    (&[Word::Numeral(10)], "ten, 十, 🔟"),
    (&[Word::Numeral(11)], "eleven, 十一"),
    (&[Word::Numeral(12)], "twelve, 十二"),
];

pub static LEXICON: LazyLock<Phrases<Meaning>> = LazyLock::new(|| {
    let mut lexicon = Phrases::with_capacity(phrases().count() * 2);
    for (meaning, phrase) in phrases() {
        if let Some(entry) = lexicon.entry(Atoms::of_phrase(phrase).whole()) {
            *entry = Some(meaning);
        }
    }
    lexicon
});

fn phrases() -> impl Iterator<Item = (Meaning, &'static str)> {
    let rooms = KNOWN_ROOMS.iter().map(|(_, entry)| entry);
    let entries = english::ENTRIES.iter().chain(chinese::ENTRIES).chain(&NUMERALS).chain(rooms);
    entries.flat_map(|&(meaning, phrases)| phrases.split(',').map(move |phrase| (meaning, phrase.trim())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_phrase_is_empty_or_has_two_meanings() {
        let is_lost =
            |&(meaning, phrase): &Entry| LEXICON.get(Atoms::of_phrase(phrase).whole()) != Some(meaning);
        assert_eq!(Vec::from_iter(phrases().filter(is_lost)), []);
    }
}
