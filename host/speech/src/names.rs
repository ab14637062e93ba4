//! Finds the players' names in a text.

use crate::atoms::{Atoms, Class};
use crate::lexicon::LEXICON;
use crate::phrases::{MAX_PHRASE_BYTES, Phrases};
use crate::word::{Seat, Who, Word};

/// Shorter parts of a name are too often words.
const MIN_PART_LETTERS: usize = 3;

/// An ordinary word follows these, and a name does not.
const BEFORE_WORDS: [&str; 10] = ["a", "an", "the", "i", "we", "my", "seat", "'ll", "some", "any"];
const BEFORE_NAMES: [&str; 10] = ["with", "saw", "trust", "suspect", "by", "投", "和", "跟", "出", "被"];
const AFTER_NAMES: [&str; 14] =
    ["is", "was", "'s", "and", "killed", "lied", "said", "says", "has", "杀", "很", "说", "和", "跟"];

#[derive(Clone, Copy, Debug)]
struct Name {
    who: Who,
    /// It is also an ordinary phrase, or only a part of a name, so the words around it must decide.
    needs_context: bool,
}

#[derive(Clone, Debug)]
pub struct Names(Phrases<Name>);

impl Names {
    pub fn new(names: &[String]) -> Self {
        let seats = names.len();
        let short = (1..=Seat::MAX).zip(names).filter(|(_, name)| name.len() <= MAX_PHRASE_BYTES);
        let named = Vec::from_iter(short.map(|(seat, name)| (seat, Atoms::new(name))));
        let mut this = Self(Phrases::with_capacity(named.len() * 3));
        for (seat, atoms) in &named {
            if let Some(needs_context) = ordinariness(atoms, seats) {
                this.add(atoms.whole(), Name { who: Who::Seat(*seat), needs_context });
            }
        }
        for (seat, atoms) in &named {
            this.add_parts(*seat, atoms);
        }
        this
    }

    /// A name that two seats share names neither.
    fn add(&mut self, key: &str, name: Name) {
        match self.0.entry(key) {
            Some(Some(known)) if known.who != name.who => known.who = Who::Someone,
            Some(entry @ None) => *entry = Some(name),
            _ => {}
        }
    }

    /// "Pinch" stands for "Captain Pinch".
    fn add_parts(&mut self, seat: Seat, atoms: &Atoms<'_>) {
        if atoms.list.len() < 2 || atoms.list.iter().any(|atom| atom.class != Class::Letters) {
            return;
        }
        for part in atoms.whole().split(' ') {
            let is_whole_name = self.0.get(part).is_some_and(|name| !name.needs_context);
            if part.len() >= MIN_PART_LETTERS && !is_whole_name && LEXICON.get(part).is_none() {
                self.add(part, Name { who: Who::Seat(seat), needs_context: true });
            }
        }
    }

    /// Who is named at the atom `start`, and where the name ends.
    pub fn at(&self, atoms: &Atoms<'_>, start: usize) -> Option<(Who, usize)> {
        let count = atoms.list.len();
        let (name, end) = self.0.longest(atoms, start, count)?;
        let before = if start > 0 { atoms.key(start - 1..start) } else { "." };
        let after = if end < count { atoms.key(end..end + 1) } else { "." };
        let is_capitalised = atoms.is_capitalised(start);
        let is_one_word = end == start + 1 && atoms.list[start].class == Class::Letters;
        let is_inside_phrase = LEXICON.longest(atoms, start, count).is_some_and(|(_, longer)| longer > end);
        let is_name = if before == "@" {
            true
        } else if name.needs_context {
            let is_marked = is_capitalised && start > 0 && atoms.list[start - 1].class != Class::Mark;
            let is_placed = BEFORE_NAMES.contains(&before) || AFTER_NAMES.contains(&after);
            let is_called = is_capitalised && after == "," && start == 0;
            (is_marked || is_placed || is_called) && !BEFORE_WORDS.contains(&before) && !is_inside_phrase
        } else {
            is_capitalised || !is_one_word || !BEFORE_WORDS.contains(&before)
        };
        is_name.then_some((name.who, end))
    }
}

/// Whether a name is made only of the lexicon's words.
///
/// `None` if it is made of the words that every speech needs, so that a player called `not` or `seat 3`
/// cannot change what others are taken to say.
fn ordinariness(atoms: &Atoms<'_>, seats: usize) -> Option<bool> {
    let is_seat = |number: usize| (1..=seats).contains(&number);
    // "Player 3" and "P3" are names that people really take.
    let may_hold_seat = ["player ", "p ", "玩 家 "].iter().any(|prefix| atoms.whole().starts_with(prefix));
    let mut is_reserved = false;
    let mut at = 0;
    while at < atoms.list.len() {
        if let Some((meaning, end)) = LEXICON.longest(atoms, at, atoms.list.len()) {
            is_reserved |= meaning.iter().any(|&word| is_grammar(word));
            at = end;
            continue;
        }
        match atoms.list[at].class {
            Class::Mark if atoms.key(at..at + 1).is_ascii() => is_reserved = true,
            Class::Digits if !may_hold_seat && atoms.key(at..at + 1).parse().is_ok_and(is_seat) => {
                is_reserved = true;
            }
            _ => return Some(false),
        }
        at += 1;
    }
    (!is_reserved).then_some(true)
}

fn is_grammar(word: Word) -> bool {
    use Word::*;
    let is_link =
        word.ends_statement() || matches!(word, AndWith | Or | If | Be | Do | At | With | Possessive);
    is_link || matches!(word, Person(_) | Owner(_) | Not | No | SeatSuffix | Vote | Kill | Killed | See | Say)
}
