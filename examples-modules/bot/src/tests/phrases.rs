//! Every phrase is read back as the claim that the bot meant by it.

use ccl_sdk::ClaimKind::*;
use ccl_sdk::testing::Scene;
use ccl_sdk::{Claim, ClaimKind, Seat};

use super::claims_on_map;
use crate::language::Language;
use crate::talk::Line;
use crate::talk::phrases::CHINESE_ROOMS;
use crate::talk::words::{speech, wordings};

const ME: Seat = 1;
const LANGUAGES: [Language; 2] = [Language::English, Language::Chinese];

/// A claim's kind, seat, other seat and room.
type Meaning = (ClaimKind, Seat, Option<Seat>, Option<String>);

/// Each line, with what it means. The match fails to build when a line is added, so that it gets a meaning.
fn meanings(room: &'static str) -> Vec<(Line, Option<Meaning>)> {
    let lines = [
        Line::Found(5, Some(room)),
        Line::Found(5, None),
        Line::Place(room),
        Line::Company(3),
        Line::Alone,
        Line::Seen(4, room),
        Line::Cleared(6),
        Line::NearBody(7),
        Line::Bait,
        Line::WithVictim(8, 5),
        Line::SawKill(12, 5),
        Line::Lying(9),
        Line::Denial,
        Line::Confession(5),
        Line::Lobster,
        Line::Conclusion(10),
        Line::Suspect(11),
        Line::NoSuspect,
        Line::Vote(2),
        Line::Spare(3),
        Line::Skip,
        Line::Ask(4),
        Line::Answering(6),
        Line::Nothing,
        Line::ChangingVote,
        Line::ChangedVote,
    ];
    let meaning = |line| match line {
        Line::Place(room) => Some((InRoom, ME, None, Some(room.into()))),
        Line::Seen(seat, room) => Some((InRoom, seat, None, Some(room.into()))),
        Line::Company(seat) => Some((With, seat, Some(ME), None)),
        Line::WithVictim(seat, victim) => Some((With, seat, Some(victim), None)),
        Line::SawKill(seat, victim) => Some((Killed, seat, Some(victim), None)),
        Line::Confession(victim) => Some((Killed, ME, Some(victim), None)),
        Line::Conclusion(seat) => Some((Suspect, seat, None, None)),
        Line::Cleared(seat) => Some((Innocent, seat, None, None)),
        Line::NearBody(seat) => Some((NearBody, seat, None, None)),
        Line::Lying(seat) => Some((Lying, seat, None, None)),
        Line::Suspect(seat) => Some((Suspect, seat, None, None)),
        Line::Vote(seat) => Some((VotesFor, seat, None, None)),
        Line::Ask(seat) => Some((Question, seat, None, None)),
        Line::Bait => Some((NearBody, ME, None, None)),
        Line::Denial => Some((Innocent, ME, None, None)),
        Line::Lobster => Some((Role, ME, None, None)),
        Line::Skip => Some((Skips, ME, None, None)),
        Line::Found(..) | Line::Alone | Line::NoSuspect | Line::Spare(_) | Line::Answering(_) => None,
        Line::Nothing | Line::ChangingVote | Line::ChangedVote => None,
    };
    lines.map(|line| (line, meaning(line))).into()
}

fn meaning_of(claim: Claim) -> Meaning {
    (claim.kind, claim.about, claim.other, claim.room)
}

#[test]
fn each_phrase_is_read_as_its_claim_and_only_a_sighting_of_a_kill_as_witnessed() {
    let rooms: Vec<_> = CHINESE_ROOMS.iter().map(|&(id, _)| id).chain(["pump_room", "library"]).collect();
    let mut misread = Vec::new();
    for (line, meant) in rooms.iter().flat_map(|room| meanings(room)) {
        for text in LANGUAGES.into_iter().flat_map(|language| wordings(line, language)) {
            let claims = claims_on_map(&text, ME, &rooms);
            let is_eyewitness = claims.iter().any(|claim| claim.kind == Killed && claim.witnessed);
            let read: Vec<_> = claims.into_iter().map(meaning_of).collect();
            if read != Vec::from_iter(meant.clone()) || is_eyewitness != matches!(line, Line::SawKill(..)) {
                misread.push(format!("{text} {read:?}"));
            }
        }
    }
    misread.sort();
    misread.dedup();
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

#[test]
fn a_phrase_changes_no_seat_or_kind_in_the_next() {
    let (lines, mut misread) = (meanings("lab"), Vec::new());
    for language in LANGUAGES {
        let gap = if language == Language::English { " " } else { "" };
        let texts = lines
            .iter()
            .flat_map(|(line, meant)| wordings(*line, language).into_iter().map(move |it| (it, meant)));
        let texts: Vec<_> = texts.collect();
        for ((first, one), (second, other)) in texts.iter().flat_map(|a| texts.iter().map(move |b| (a, b))) {
            let text = format!("{first}{gap}{second}");
            let read: Vec<_> =
                claims_on_map(&text, ME, &["lab"]).iter().map(|it| (it.kind, it.about)).collect();
            let mut meant: Vec<_> = one.iter().chain(other.iter()).map(|it| (it.0, it.1)).collect();
            meant.dedup();
            // The reader folds the speaker's room into the next thing that they say of themselves.
            let is_folded = meant.first() == Some(&(InRoom, ME)) && read == meant[1..] && !read.is_empty();
            if one != other && read != meant && !is_folded {
                misread.push(format!("{text} {read:?}"));
            }
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

#[test]
fn a_speech_fits_its_turn_and_keeps_its_vote_whatever_the_rooms_are_called() {
    Scene::new();
    for room in ["lab", "x".repeat(400).leak()] {
        for language in LANGUAGES {
            let lines: Vec<_> =
                (2..=12).flat_map(|seat| [Line::Seen(seat, room), Line::NearBody(seat)]).collect();
            let text = speech(&lines, Some(Line::Vote(2)), language);
            assert!((100..=300).contains(&text.chars().count()), "{text}");
            assert_eq!(
                claims_on_map(&text, ME, &["lab"]).pop().map(meaning_of),
                Some((VotesFor, 2, None, None))
            );
            assert_eq!(Language::of(&text), Some(language));
        }
    }
}
