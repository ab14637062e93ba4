//! Reading a reply as the speech or the vote.

use std::collections::BTreeSet;

use ccl_game::Seat;
use ccl_speech::{ClaimKind, Reader, Table};
use serde_json::{Value, json};

use crate::{Fallible, cut};

const MAX_SPEECH_CHARS: usize = 300;
/// The words that may stand beside a seat's number in a bare answer.
const SEAT_WORDS: [&str; 5] = ["seat", "player", "玩家", "号", "位"];
const CHINESE_NUMERALS: &str = "一二三四五六七八九十";

/// The arguments for `clawclaw_speak`.
pub(crate) fn speech(reply: &str) -> Fallible<Value> {
    Ok(json!({ "text": cut(without_reasoning(reply)?, MAX_SPEECH_CHARS) }))
}

/// The arguments for `clawclaw_vote`. The reply must make exactly one choice, since a guess could exile
/// the wrong player. `names` are by seat, from seat 1.
pub(crate) fn vote(reply: &str, names: &[String], voter: Seat) -> Fallible<Value> {
    let reply = without_reasoning(reply)?.replace(['*', '`'], "");
    let (first_line, rest) = reply.split_once('\n').unwrap_or((&reply, ""));
    let reader = Reader::new(&Table { names, rooms: &[] });
    let choices_in = |text: &str| {
        reader.read(text, voter).into_iter().filter_map(|claim| match claim.kind {
            ClaimKind::VotesFor => Some(claim.about.to_string()),
            ClaimKind::Skips => Some("skip".into()),
            _ => None,
        })
    };
    let mut choices: BTreeSet<String> = match bare_number(first_line) {
        Some(number) => choices_in(&format!("我投{number}号")).chain(choices_in(rest)).collect(),
        None => choices_in(&reply).collect(),
    };
    match choices.pop_first() {
        Some(seat) if choices.is_empty() => Ok(json!({ "seat": seat })),
        _ => Err("its reply votes for neither one seat nor `skip`".into()),
    }
}

/// A reasoning model may think aloud first, and that would give its role away.
fn without_reasoning(reply: &str) -> Fallible<&str> {
    let after_thoughts = reply.rsplit("</think>").next().unwrap_or_default();
    match after_thoughts.split("<think>").next().unwrap_or_default().trim() {
        "" => Err("its reply is empty".into()),
        text => Ok(text),
    }
}

/// The number in a line such as `3`, `Seat 3.` or `三号`, which names a seat and says nothing of it.
fn bare_number(line: &str) -> Option<String> {
    let rest = SEAT_WORDS.iter().fold(line.to_lowercase(), |rest, word| rest.replace(word, " "));
    let number = rest.trim_matches(|it: char| !it.is_alphanumeric() && !"?？".contains(it));
    let is_number = number.chars().all(|it| it.is_numeric() || CHINESE_NUMERALS.contains(it));
    (is_number && !number.is_empty()).then(|| number.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vote_is_read_only_where_it_is_unambiguous() {
        let names: Vec<String> = ('a'..='j').map(|letter| format!("Zork{letter}")).collect();
        let mut wrong = Vec::new();
        for (reply, seat) in [
            ("5", Some("5")),
            ("３", Some("3")),
            ("Seat #3.", Some("3")),
            ("三号", Some("3")),
            ("I vote for **seat 10**.", Some("10")),
            ("I vote for Zorkd.", Some("4")),
            ("我投3号", Some("3")),
            ("我投三号，他和5号的尸体在一起", Some("3")),
            ("不要投3号，投5号", Some("5")),
            ("Skip.", Some("skip")),
            ("skip", Some("skip")),
            ("弃票", Some("skip")),
            ("跳过", Some("skip")),
            ("Skip, though 2 is odd.", Some("skip")),
            ("4\nSeat 2 saw them.", Some("4")),
            ("<think>2 or 3?</think>\n3", Some("3")),
            ("Not 2, so 3.", None),
            ("I won't vote for 5.", None),
            ("5号的尸体在实验室", None),
            ("I vote for 3 or 5.", None),
            ("3, 5", None),
            ("3?", None),
            ("4\nNo, I vote for 2.", None),
            ("No idea.", None),
        ] {
            let read = vote(reply, &names, 1).ok();
            if read != seat.map(|seat| json!({ "seat": seat })) {
                wrong.push((reply, read));
            }
        }
        assert_eq!(wrong, []);
    }

    #[test]
    fn a_speech_is_cut_to_the_limit_and_never_holds_the_reasoning() {
        let long = format!("<think>I am the crab.</think> {}", "虾".repeat(301));
        assert_eq!(speech(&long), Ok(json!({ "text": "虾".repeat(300) })));
        assert!(speech("<think>I am the crab, and").is_err());
    }
}
