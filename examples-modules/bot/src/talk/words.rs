//! Puts lines in words, within the length of a turn.

use ccl_sdk::read;

use super::{Line, phrases};
use crate::language::Language;
use crate::seats::NOBODY;

const MAX_SPEECH_CHARS: usize = 300;

/// As many of the lines as fit, each once, and then the closing one.
pub fn speech(lines: &[Line], closing: Option<Line>, language: Language) -> String {
    let gap = if language == Language::Chinese { "" } else { " " };
    let closing = closing.filter(|line| !lines.contains(line)).map(|line| sentence(line, language));
    let mut room_left = MAX_SPEECH_CHARS - closing.as_ref().map_or(0, |it| it.chars().count());
    let mut sentences = Vec::new();
    for (index, &line) in lines.iter().enumerate() {
        let sentence = sentence(line, language);
        let length = sentence.chars().count() + gap.len();
        if length <= room_left && !lines[..index].contains(&line) {
            room_left -= length;
            sentences.push(sentence);
        }
    }
    sentences.extend(closing);
    if sentences.is_empty() { sentence(Line::Nothing, language) } else { sentences.join(gap) }
}

/// Every way to say a line.
#[cfg(test)]
pub fn wordings(line: Line, language: Language) -> Vec<String> {
    phrases_of(line, language).iter().map(|phrase| filled(phrase, line, language)).collect()
}

fn sentence(line: Line, language: Language) -> String {
    filled(read::choose(phrases_of(line, language)).unwrap_or(&""), line, language)
}

fn phrases_of(line: Line, language: Language) -> &'static [&'static str] {
    if language == Language::Chinese { phrases::chinese(line) } else { phrases::english(line) }
}

fn filled(phrase: &str, line: Line, language: Language) -> String {
    let (a, b, room) = match line {
        Line::Found(seat, room) => (seat, NOBODY, room.unwrap_or_default()),
        Line::Place(room) => (NOBODY, NOBODY, room),
        Line::Seen(seat, room) => (seat, NOBODY, room),
        Line::WithVictim(seat, victim) | Line::SawKill(seat, victim) => (seat, victim, ""),
        Line::Company(seat)
        | Line::Cleared(seat)
        | Line::NearBody(seat)
        | Line::Lying(seat)
        | Line::Confession(seat)
        | Line::Conclusion(seat)
        | Line::Suspect(seat)
        | Line::Vote(seat)
        | Line::Spare(seat)
        | Line::Ask(seat)
        | Line::Answering(seat) => (seat, NOBODY, ""),
        _ => (NOBODY, NOBODY, ""),
    };
    let with_seats = phrase.replace("{a}", &a.to_string()).replace("{b}", &b.to_string());
    with_seats.replace("{room}", &room_name(room, language))
}

fn room_name(id: &str, language: Language) -> String {
    if language != Language::Chinese {
        return id.replace('_', " ");
    }
    phrases::CHINESE_ROOMS.iter().find(|(known, _)| *known == id).map_or(id, |(_, name)| name).to_owned()
}
