//! The reader of speech, which every player's text reaches.

use ccl_speech::{MAX_CLAIMS, Reader, Table};
use ccl_test_support::repository;

use crate::Rig;

const ROOMS: [&str; 4] = ["lab", "mess_hall", "engine_room", "medbay"];
const SEATS: u32 = 10;

/// The first line is a speech, and the others are players' names.
pub fn speech(_: &Rig, input: &[u8]) -> bool {
    let input = String::from_utf8_lossy(input);
    let (text, names) = input.split_once('\n').unwrap_or((&input, ""));
    let names = names.lines().map(str::to_owned).chain((1..).map(|seat| format!("bot-{seat}")));
    let names = Vec::from_iter(names.take(SEATS as usize));
    let claims =
        Reader::new(&Table { names: &names, rooms: &ROOMS }).read(text, text.len() as u32 % (SEATS + 2));
    assert!(claims.len() <= MAX_CLAIMS);
    for claim in &claims {
        let named = [Some(claim.about), claim.other, claim.source];
        assert!(named.iter().flatten().all(|seat| (1..=SEATS).contains(seat)), "{claim:?}");
        assert!(text.get(claim.span.clone()).is_some_and(|quote| !quote.is_empty()), "{claim:?}");
        assert!(claim.room.as_deref().is_none_or(|room| ROOMS.contains(&room)), "{claim:?}");
    }
    !claims.is_empty()
}

/// Those of the reader's own test speeches in which it finds a claim.
pub fn speeches(rig: &Rig) -> Vec<Vec<u8>> {
    let lines =
        std::fs::read_to_string(repository().join("host/speech/tests/speeches/tuning.jsonl")).unwrap();
    let sample = |line| {
        let labelled: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{}\nPinchy\n小龙虾", labelled["text"].as_str().unwrap()).into_bytes()
    };
    lines.lines().map(sample).filter(|sample| speech(rig, sample)).collect()
}
