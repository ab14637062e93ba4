//! Fuel is the same on every machine, so a slowdown shows here without a timer.

use ccl_test_support::{home, repository};

use crate::trial::{number, text};

const MAX_DRIFT: f64 = 0.03;

/// Each starter with its fuel in two games, and their digest. Tuning must leave the digest as it is.
const PINNED: [(&str, u64, &str); 19] = [
    ("alarm", 10_146, "5df588cace5f"),
    ("autoplay", 17_415_629, "d29d79f08091"),
    ("body-seen", 250_107, "d29d79f08091"),
    ("body-witness", 165_313, "d29d79f08091"),
    ("cornered", 102_858, "d29d79f08091"),
    ("debate", 364_343, "c66b953a5345"),
    ("do-tasks", 3_195_566, "a3e4106c2a60"),
    ("fake-task", 191_926, "381dd62e7dc5"),
    ("flee", 3_174_215, "aec6480753f8"),
    ("follow --set seat=2", 4_537_126, "88054aaa44ad"),
    ("goto --set room=lab", 128_044, "279024ed1030"),
    ("hunt", 858_304, "d3b14bb0c976"),
    ("patrol", 269_351, "8be86e8d43d3"),
    ("report-body", 8_716, "5df588cace5f"),
    ("roam", 10_514_876, "71b843a075dd"),
    ("sabotage", 9_370, "5df588cace5f"),
    ("sightings", 1_644_072, "0a8a953e1c2f"),
    ("tailing", 343_824, "d29d79f08091"),
    ("wait --set secs=5", 9_224, "e21f896de757"),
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
