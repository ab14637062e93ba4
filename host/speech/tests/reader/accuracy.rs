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
            let is_wrong = |claim: &&Claim| !speech.claims.iter().any(|label| label.matches(claim));
            let is_missed = |label: &&Label| !claims.iter().any(|claim| label.matches(claim));
            let wrong = Vec::from_iter(claims.iter().filter(is_wrong).cloned());
            let missed = Vec::from_iter(speech.claims.iter().filter(is_missed));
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
