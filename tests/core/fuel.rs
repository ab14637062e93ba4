//! Fuel is the same on every machine, so a slowdown shows here without a timer.

use ccl_test_support::{home, repository};

use crate::trial::{number, text};

const MAX_DRIFT: f64 = 0.03;

/// Each starter with its fuel in two games, and their digest. Tuning must leave the digest as it is.
const PINNED: [(&str, u64, &str); 17] = [
    ("alarm", 10_148, "0d5d4e526a00"),
    ("autoplay", 8_363_274, "cb44d2a26180"),
    ("body-seen", 198_591, "cb44d2a26180"),
    ("body-witness", 191_540, "ad5a97978648"),
    ("cornered", 278_777, "cb44d2a26180"),
    ("do-tasks", 2_304_218, "7260bf6d8fa5"),
    ("fake-task", 188_363, "cc13ecfdc85a"),
    ("flee", 2_858_208, "f7a8c4753793"),
    ("follow --set seat=2", 4_579_979, "e844bdbcabaa"),
    ("goto --set room=lab", 127_852, "59345041ffde"),
    ("hunt", 453_110, "773b82c2a341"),
    ("patrol", 457_524, "3a31209e757e"),
    ("report-body", 8_738, "0d5d4e526a00"),
    ("sabotage", 9_372, "0d5d4e526a00"),
    ("sightings", 1_581_885, "8312a0797c1e"),
    ("tailing", 282_053, "ce20b597bc5c"),
    ("wait --set secs=5", 9_236, "10f80399f3e3"),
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
