//! Fuel is the same on every machine, so a slowdown shows here without a timer.

use ccl_test_support::{home, repository};

use crate::trial::{number, text};

const MAX_DRIFT: f64 = 0.03;

/// Each starter with its fuel in two games, and their digest. Tuning must leave the digest as it is.
const PINNED: [(&str, u64, &str); 19] = [
    ("alarm", 10_146, "d9b06fe9523a"),
    ("autoplay", 16_384_811, "554995317319"),
    ("body-seen", 307_719, "554995317319"),
    ("body-witness", 215_969, "554995317319"),
    ("cornered", 109_035, "554995317319"),
    ("debate", 364_349, "cbfb3cfa7088"),
    ("do-tasks", 2_692_792, "e36e1dc4f20b"),
    ("fake-task", 191_926, "39b9e09002c9"),
    ("flee", 3_174_215, "6e5deebfec8f"),
    ("follow --set seat=2", 3_086_366, "944c17da983f"),
    ("goto --set room=lab", 128_044, "85d4007ed415"),
    ("hunt", 1_389_384, "a9a69645ac0c"),
    ("patrol", 268_394, "9b60bada5bff"),
    ("report-body", 8_716, "d9b06fe9523a"),
    ("roam", 11_418_415, "9310f493eba6"),
    ("sabotage", 9_370, "d9b06fe9523a"),
    ("sightings", 1_565_624, "9917cad92c5a"),
    ("tailing", 300_730, "554995317319"),
    ("wait --set secs=5", 9_224, "3f9bce715cef"),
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
