//! Whatever the text and the names, reading ends and gives sound claims.

use ccl_speech::{Claim, ClaimKind, MAX_CLAIMS, Reader, Table};
use fastrand::Rng;

use crate::{ROOMS, reader};

const SENTENCES: [&str; 2] = [include_str!("english.txt"), include_str!("chinese.txt")];

/// Joins scraps of real sentences, which reach far more rules than random characters do.
fn scraps(rng: &mut Rng, letters: &[char], count: usize) -> String {
    let mut text = String::new();
    for _ in 0..count {
        let start = rng.usize(..letters.len());
        text.extend(letters[start..].iter().take(rng.usize(1..20)));
        text.extend((rng.u8(..8) == 0).then(|| rng.char(..)));
    }
    text
}

fn assert_sound(claim: &Claim, text: &str, seats: u32) {
    use ClaimKind::*;
    let named = [Some(claim.about), claim.other, claim.source];
    let is_sound = named.iter().flatten().all(|seat| (1..=seats).contains(seat))
        && claim.other != Some(claim.about)
        && text.get(claim.span.clone()).is_some_and(|quote| !quote.is_empty())
        && claim.room.as_deref().is_none_or(|room| ROOMS.contains(&room))
        && match claim.kind {
            With | NotWith => claim.other.is_some(),
            InRoom | NotInRoom => claim.room.is_some(),
            Role => claim.role.is_some(),
            Hearsay => claim.topic.is_some(),
            _ => true,
        };
    assert!(is_sound, "{claim:?} in {text:?}");
}

#[test]
fn any_speech_at_any_table_gives_sound_claims() {
    let letters = Vec::from_iter(SENTENCES.concat().chars());
    let mut claims = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let seats = rng.u32(0..=14);
        let names = Vec::from_iter((0..seats).map(|_| scraps(&mut rng, &letters, 1)));
        let reader = Reader::new(&Table { names: &names, rooms: &ROOMS });
        for count in 0..30 {
            let text = scraps(&mut rng, &letters, count);
            let read = reader.read(&text, rng.u32(0..=seats + 1));
            read.iter().for_each(|claim| assert_sound(claim, &text, seats));
            claims += read.len();
        }
    }
    assert!(claims > 1000, "only {claims} claims were checked");
}

/// A scan that grew with the square of these texts would take hours.
#[test]
fn a_very_long_speech_is_read_to_its_end() {
    let names = ["a ".repeat(79) + "b", "3 ".repeat(70) + "z", "龙".repeat(39) + "虾", "Di".into()];
    let reader = Reader::new(&Table { names: &names, rooms: &ROOMS });
    for piece in [
        "a ",
        "z",
        "7",
        "3 ",
        "3, ",
        "3 and ",
        "3、",
        "龙",
        "not ",
        "3 says ",
        "我看到",
        "if ",
        "(",
        "3?",
        "lab ",
    ] {
        let text = piece.repeat(60_000 / piece.len()) + ". Vote 4";
        let last = reader.read(&text, 1).pop().map(|claim| (claim.kind, claim.about));
        assert_eq!(last, Some((ClaimKind::VotesFor, 4)), "{piece}");
    }
}

#[test]
fn claims_are_given_once_each_and_are_bounded() {
    assert_eq!(reader().read(&"3 killed 5. ".repeat(1000), 1).len(), 1);
    let everywhere = (1..=10).flat_map(|seat| ROOMS.map(|room| format!("{seat} was not in the {room}. ")));
    let liars = (2..=10).map(|seat| format!("{seat} lied. "));
    let sentences = Vec::from_iter(everywhere.chain(liars));
    assert_eq!(sentences.len(), MAX_CLAIMS + 1);
    assert_eq!(reader().read(&sentences[..MAX_CLAIMS].concat(), 1).len(), MAX_CLAIMS);
    assert_eq!(reader().read(&sentences.concat(), 1).len(), MAX_CLAIMS);
}
