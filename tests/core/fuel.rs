//! Fuel is the same on every machine, so a slowdown shows here without a timer.

use ccl_test_support::{home, repository};

use crate::trial::{number, text};

const MAX_DRIFT: f64 = 0.03;

/// Each starter with its fuel in two games, and their digest. Tuning must leave the digest as it is.
const PINNED: [(&str, u64, &str); 19] = [
    ("alarm", 10_148, "7d9ecaa74aa9"),
    ("autoplay", 25_329_392, "4febc814e069"),
    ("body-seen", 270_463, "4febc814e069"),
    ("body-witness", 294_623, "aa3b1e2f7c94"),
    ("cornered", 176_404, "4febc814e069"),
    ("debate", 13_415_293, "3241f3a24818"),
    ("do-tasks", 1_771_190, "695eb41a302b"),
    ("fake-task", 191_928, "5d7b3ebee011"),
    ("flee", 3_173_107, "623deed38963"),
    ("follow --set seat=2", 3_853_020, "5d6a6fff4f29"),
    ("goto --set room=lab", 127_952, "95b530d21415"),
    ("hunt", 224_121, "6b70b4793cd2"),
    ("patrol", 222_762, "3cbeaeca5ba1"),
    ("report-body", 8_718, "7d9ecaa74aa9"),
    ("roam", 21_946_837, "50d8ac935f66"),
    ("sabotage", 9_372, "7d9ecaa74aa9"),
    ("sightings", 1_996_078, "1cfb36bb81d9"),
    ("tailing", 448_099, "f187c11f640e"),
    ("wait --set secs=5", 9_226, "b0f843d652d1"),
];

#[test]
fn the_starters_play_the_same_games_for_the_same_fuel() {
    let (home, mut drifted) = (home!(), Vec::new());
    for (starter, pinned_fuel, pinned_digest) in PINNED {
        let command = format!("module test {starter} --games 2 --json");
        let tested = home.json(&Vec::from_iter(command.split(' ')));
        let (fuel, digest) = (number(&tested["fuel"]), text(&tested["digest"])[..12].to_owned());
        if (fuel as f64 / pinned_fuel as f64 - 1.0).abs() > MAX_DRIFT || digest != pinned_digest {
            drifted.push((starter, fuel, digest));
        }
    }
    assert!(drifted.is_empty(), "if this is meant, pin them anew: {drifted:?}");
    let built =
        std::fs::read_dir(repository().join("examples-modules/built")).unwrap().map(|it| it.unwrap().path());
    assert_eq!(built.filter(|path| path.extension().is_some_and(|it| it == "wasm")).count(), PINNED.len());
}
