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
        let (mut right, mut read, mut made) = (0, 0, 0);
        for speech in speeches.iter().filter(|speech| lang == "both" || speech.lang == lang) {
            let claims = reader.read(&speech.text, speech.speaker);
            let mut missed = Vec::from_iter(&speech.claims);
            let mut wrong = Vec::new();
            // A label makes only one claim right.
            for claim in &claims {
                match missed.iter().position(|label| label.matches(claim)) {
                    Some(at) => drop(missed.remove(at)),
                    None => wrong.push(claim.clone()),
                }
            }
            right += claims.len() - wrong.len();
            read += claims.len();
            made += speech.claims.len();
            if shows_misses && lang == "both" && wrong.len() + missed.len() > 0 {
                let missed = Vec::from_iter(missed.iter().map(|it| format!("{} {}", it.kind.id(), it.about)));
                println!(
                    "{}: {:?}\n  wrong: {}\n  missed: {missed:?}",
                    speech.speaker,
                    speech.text,
                    brief(&wrong)
                );
            }
        }
        let [precision, recall] = [read, made].map(|whole| 100.0 * right as f64 / whole as f64);
        println!(
            "{name}, {lang}: {right} right, of {read} read ({precision:.1}%) and {made} made ({recall:.1}%)"
        );
        assert!(lang != "both" || precision >= 90.0 && recall >= 80.0);
    }
}

#[test]
fn the_tuning_speeches_are_read_well_enough() {
    score("tuning", include_str!("../speeches/tuning.jsonl"), true);
}
