//! Scores the reader on the labelled speeches.

use ccl_speech::{Claim, ClaimKind};
use serde::Deserialize;

use crate::{brief, reader};

#[derive(Deserialize)]
struct Speech {
    lang: String,
    speaker: u32,
    text: String,
    claims: Vec<Label>,
}

#[derive(Debug, Deserialize)]
struct Label {
    kind: ClaimKind,
    about: u32,
    other: Option<u32>,
    room: Option<String>,
}

impl Label {
    fn matches(&self, claim: &Claim) -> bool {
        fn agree<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
            one.is_none() || other.is_none() || one == other
        }
        let has_same_details = agree(&self.other, &claim.other) && agree(&self.room, &claim.room);
        (self.kind, self.about) == (claim.kind, claim.about) && has_same_details
    }
}

/// The place of each label's claim, with as many pairs as can be made. No claim or label counts twice.
fn pair(claims: &[Claim], labels: &[Label]) -> Vec<Option<usize>> {
    let mut pairs = vec![None; labels.len()];
    for claim in 0..claims.len() {
        find_label(claim, claims, labels, &mut pairs, &mut vec![false; labels.len()]);
    }
    pairs
}

/// Gives a claim a free label, or one whose claim can move to another.
fn find_label(
    claim: usize,
    claims: &[Claim],
    labels: &[Label],
    pairs: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for (at, label) in labels.iter().enumerate() {
        if !label.matches(&claims[claim]) || std::mem::replace(&mut tried[at], true) {
            continue;
        }
        if pairs[at].is_none_or(|holder| find_label(holder, claims, labels, pairs, tried)) {
            pairs[at] = Some(claim);
            return true;
        }
    }
    false
}

/// Prints the totals of each language and of both, and asserts the targets for both.
#[expect(clippy::print_stdout, reason = "the totals are the figures of docs/speech.md")]
fn score(name: &str, lines: &str, shows_misses: bool) {
    let reader = reader();
    let speeches =
        Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Speech>(line).expect("JSON")));
    for lang in ["en", "zh", "both"] {
        let (mut right, mut read, mut found, mut made) = (0, 0, 0, 0);
        for speech in speeches.iter().filter(|speech| lang == "both" || speech.lang == lang) {
            let claims = reader.read(&speech.text, speech.speaker);
            let pairs = pair(&claims, &speech.claims);
            let wrong = (0..claims.len()).filter(|&at| !pairs.contains(&Some(at)));
            let wrong = Vec::from_iter(wrong.map(|at| claims[at].clone()));
            let missed = speech.claims.iter().zip(&pairs).filter(|(_, claim)| claim.is_none());
            let missed = Vec::from_iter(missed.map(|(label, _)| label));
            right += claims.len() - wrong.len();
            read += claims.len();
            found += speech.claims.len() - missed.len();
            made += speech.claims.len();
            if shows_misses && lang == "both" && wrong.len() + missed.len() > 0 {
                println!("{:?}\n  wrong: {}\n  missed: {missed:?}", speech.text, brief(&wrong));
            }
        }
        let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
        let (precision, recall) = (percent(right, read), percent(found, made));
        println!(
            "{name}, {lang}: {right} of {read} right ({precision:.1}%), {found} of {made} read ({recall:.1}%)"
        );
        assert!(lang != "both" || precision >= 90.0 && recall >= 80.0);
    }
}

#[test]
fn the_tuning_speeches_are_read_well_enough() {
    score("tuning", include_str!("../speeches/tuning.jsonl"), true);
}

/// Its misses are never shown, so that nobody tunes on them.
#[test]
fn the_held_out_speeches_are_read_well_enough() {
    score("held out", include_str!("../speeches/held_out.jsonl"), false);
}

#[test]
fn a_label_makes_at_most_one_claim_right() {
    let claims = reader().read("3 killed 5 and 6", 1);
    let label = |other| Label { kind: ClaimKind::Killed, about: 3, other, room: None };
    assert_eq!(claims.len(), 2);
    assert_eq!(pair(&claims, &[label(None)]), [Some(0)]);
    assert_eq!(pair(&claims, &[label(None), label(Some(5))]), [Some(1), Some(0)]);
}
