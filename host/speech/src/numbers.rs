//! Tells seats from counts, and drops the words that only served to do so.

use crate::few::MAX_LISTED;
use crate::word::Word::*;
use crate::word::{Seat, Token, Who, Word, word_at, word_before};

pub fn read_seats(text: &str, tokens: &[Token], seats: u32) -> Vec<Token> {
    let mut read = Vec::<Token>::with_capacity(tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        let next = word_at(tokens, at + 1);
        let mut token = token.clone();
        token.word = match token.word {
            Digits(_) if numbers_a_list(text, tokens, at) => continue,
            Digits(number) | Numeral(number) if is_seat(tokens, at) => {
                if word_before(tokens, at) == SeatPrefix {
                    token.span.start = tokens[at - 1].span.start;
                }
                if next == SeatSuffix {
                    token.span.end = tokens[at + 1].span.end;
                    token.is_chinese = true;
                }
                let seat = Seat::try_from(number).ok().filter(|_| (1..=seats).contains(&number));
                Person(seat.map_or(Who::Someone, Who::Seat))
            }
            Like if (2..=3).any(|steps| word_at(tokens, at + steps) == Say) => As,
            Filler | Like | Measure | SeatPrefix | SeatSuffix => {
                // The words stay in the quote of the claim that they belong to.
                if let Some(last) = read.last_mut().filter(|last| !last.word.ends_clause()) {
                    last.span.end = token.span.end;
                }
                continue;
            }
            No if matches!(next, Person(_) | It | ItWas | Comma | Stop | Digits(_) | SeatPrefix) => Comma,
            No => Not,
            // "Not Nova either" offers no choice.
            Or if next.ends_clause() => continue,
            // "Two tasks in the lab and one in sonar" keeps its subject.
            Numeral(_) if next == At && word_before(tokens, at) == And => Task,
            // What is said of "2 crabs" is not said of the speaker.
            Digits(_) | Numeral(_) if !token.is_chinese && word_before(tokens, at).ends_statement() => Thing,
            Digits(_) | Numeral(_) | Unit | Counter => Other,
            word => word,
        };
        read.push(token);
    }
    read
}

/// The "1." that begins a line with more on it.
fn numbers_a_list(text: &str, tokens: &[Token], at: usize) -> bool {
    let written = |at: usize| tokens.get(at).map_or("\n", |token| &text[token.span.clone()]);
    let is_bullet = match written(at + 1) {
        "." | ")" | "）" | "．" => written(at + 2) != "\n",
        "、" => !matches!(word_at(tokens, at + 2), Digits(_)),
        _ => false,
    };
    is_bullet && written(at.wrapping_sub(1)) == "\n"
}

fn is_seat(tokens: &[Token], at: usize) -> bool {
    let (before, next) = (word_before(tokens, at), word_at(tokens, at + 1));
    let is_two_numerals = matches!((before, tokens[at].word), (Numeral(10), Numeral(_)));
    if is_two_numerals {
        return false;
    }
    if before == SeatPrefix || next == SeatSuffix {
        return true;
    }
    let is_glued =
        before == Other && !tokens[at - 1].is_chinese && tokens[at - 1].span.end == tokens[at].span.start;
    if before == Counter || is_glued {
        return false;
    }
    // The last number of a list says what all are: "3、5号", "10 or 15 seconds".
    let last = end_of_list(tokens, at);
    match word_at(tokens, last + 1) {
        SeatSuffix => return true,
        Unit | Measure | Task | Person(Who::Someone) if last == at || next != Comma && next != And => {
            return false;
        }
        _ => {}
    }
    match tokens[at].word {
        Numeral(_) if tokens[at].is_chinese => before == Vote && (next.ends_statement() || next == Filler),
        Numeral(number) => is_spelled_seat(tokens, at, number),
        _ => true,
    }
}

fn end_of_list(tokens: &[Token], mut at: usize) -> usize {
    let is_number = |word: Word| matches!(word, Digits(_) | Numeral(_));
    for _ in 0..MAX_LISTED {
        let next = word_at(tokens, at + 1);
        if is_number(next) {
            at += 1;
        } else if matches!(next, ListMark | AndWith | Or) && is_number(word_at(tokens, at + 2)) {
            at += 2;
        } else {
            break;
        }
    }
    at
}

/// "Three killed five" names seats, and "one more thing" does not.
fn is_spelled_seat(tokens: &[Token], at: usize, number: u32) -> bool {
    let (before, next) = (word_before(tokens, at), word_at(tokens, at + 1));
    let is_object =
        matches!(before, Vote | With | Killed | Kill | Trusts | Vouches | Suspects | Towards | And);
    let is_subject =
        next.is_predicate() && !matches!(next, Role(_) | Killer | Vote | Lie | Good | Bad | Kill);
    let stands_alone = next.ends_statement() || matches!(next, Possessive | Filler | Out);
    let is_placed = matches!(next, At | Near | With) && (is_object || before == See);
    match number {
        1 => is_object && next.ends_clause(),
        _ => is_subject || is_placed || stands_alone && (is_object || before != Filler),
    }
}
