//! Turns atoms into words: names first, then the longest room or phrase of the lexicon.

use std::ops::Range;

use crate::atoms::{Atoms, Class};
use crate::lexicon::LEXICON;
use crate::names::Names;
use crate::rooms::Rooms;
use crate::word::{Token, Who, Word};

pub fn tokenize(text: &str, names: &Names, rooms: &Rooms) -> Vec<Token> {
    let atoms = Atoms::new(text);
    let count = atoms.list.len();
    let mut tokenizer = Tokenizer { text, atoms: &atoms, rooms, tokens: Vec::with_capacity(count) };
    let (mut unread, mut at) = (0, 0);
    while at < count {
        let Some((who, end)) = names.at(&atoms, at) else {
            at += 1;
            continue;
        };
        tokenizer.read(unread..at);
        tokenizer.push(Word::Person(who), at..end);
        (unread, at) = (end, end);
    }
    tokenizer.read(unread..count);
    tokenizer.tokens
}

struct Tokenizer<'a> {
    text: &'a str,
    atoms: &'a Atoms<'a>,
    rooms: &'a Rooms,
    tokens: Vec<Token>,
}

impl Tokenizer<'_> {
    /// Reads atoms that hold no name.
    fn read(&mut self, Range { mut start, end: limit }: Range<usize>) {
        while start < limit {
            start = self.read_phrase(start, limit);
        }
    }

    /// Returns where the phrase ends.
    fn read_phrase(&mut self, start: usize, limit: usize) -> usize {
        let phrase = LEXICON.longest(self.atoms, start, limit);
        let phrase =
            phrase.map(|(meaning, end)| self.yield_last_atom(start, end, limit).unwrap_or((meaning, end)));
        let room = self.rooms.at(self.atoms, start, limit);
        match (phrase, room) {
            (_, Some((room, end))) if phrase.is_none_or(|(_, shorter)| shorter <= end) => {
                self.push(Word::Room(room), start..end);
                end
            }
            (Some((meaning, end)), _) => {
                meaning.iter().for_each(|&word| self.push(word, start..end));
                end
            }
            (None, _) => {
                self.push(self.lone_word(start, limit), start..start + 1);
                start + 1
            }
        }
    }

    /// A shorter phrase, if the last atom of this one belongs to a room or a seat: "到实验室", "万一号".
    fn yield_last_atom(&self, start: usize, end: usize, limit: usize) -> Option<(&'static [Word], usize)> {
        if end - start < 2 {
            return None;
        }
        let (next, next_end) = LEXICON.longest(self.atoms, end - 1, limit)?;
        let is_room = matches!(next, [Word::KnownRoom(_)]) && next_end > end;
        let is_before_suffix = end < limit && self.atoms.key(end..end + 1) == "号";
        let is_seat = matches!(next, [Word::Numeral(1)]) && is_before_suffix;
        let is_eleven = self.atoms.key(start..end) == "十 一";
        if is_room || (is_seat && !is_eleven) { LEXICON.longest(self.atoms, start, end - 1) } else { None }
    }

    fn lone_word(&self, at: usize, limit: usize) -> Word {
        let key = self.atoms.key(at..at + 1);
        match self.atoms.list[at].class {
            Class::Digits => {
                // In "1.3号", the "1." numbers a list.
                let is_seat = at + 1 < limit && self.atoms.key(at + 1..at + 2) == "号";
                let digits = if is_seat { key.rsplit(['.', ':']).next().unwrap_or(key) } else { key };
                let is_whole = digits.bytes().all(|digit| digit.is_ascii_digit());
                if is_whole { Word::Digits(digits.parse().unwrap_or(u32::MAX)) } else { Word::Other }
            }
            // A plural makes a count of the number before it.
            Class::Letters if key.ends_with('s') && !key.ends_with("ss") => Word::Unit,
            Class::Letters | Class::Han => Word::Other,
            Class::Mark => mark(key),
        }
    }

    fn push(&mut self, word: Word, atoms: Range<usize>) {
        let word = match word {
            Word::KnownRoom(known) => self.rooms.known(known).map_or(Word::Other, Word::Room),
            _ => word,
        };
        let is_chinese = self.atoms.list[atoms.start].class == Class::Han;
        let token = Token { word, span: self.atoms.span(atoms), is_chinese };
        if self.is_after_pause(&token) {
            self.tokens.push(Token { word: Word::Comma, ..token.clone() });
        }
        self.tokens.push(token);
    }

    /// Chinese has no spaces between words, so one is a comma, unless it only sets off a person.
    fn is_after_pause(&self, token: &Token) -> bool {
        let Some(last) = self.tokens.last() else { return false };
        let is_spaced =
            self.text.get(last.span.end..token.span.start).is_some_and(|gap| gap.contains([' ', '　']));
        let is_name = |word| matches!(word, Word::Person(Who::Seat(_)) | Word::Room(_));
        let is_after_name = is_name(last.word) || last.word == Word::SeatSuffix;
        let is_before_name = is_name(token.word) || matches!(token.word, Word::Numeral(_));
        last.is_chinese && token.is_chinese && is_spaced && !is_after_name && !is_before_name
    }
}

fn mark(key: &str) -> Word {
    match key {
        "." | "!" | ";" | "\n" => Word::Stop,
        "?" | "❓" => Word::QuestionMark,
        ":" => Word::Colon,
        "、" | "/" => Word::ListMark,
        "&" | "+" => Word::And,
        "#" | "@" | "№" => Word::SeatPrefix,
        "%" => Word::Unit,
        "(" => Word::Open,
        ")" => Word::Close,
        "=" => Word::Be,
        _ => Word::Comma,
    }
}
