//! Fuel is the same on every machine, so a slowdown shows here without a timer.

use ccl_test_support::{home, repository};

use crate::trial::{number, text};

const MAX_DRIFT: f64 = 0.03;

/// Each starter with its fuel in two games, and their digest. Tuning must leave the digest as it is.
const PINNED: [(&str, u64, &str); 19] = [
    ("alarm", 10_146, "73c778f1aaed"),
    ("autoplay", 16_377_268, "3466e30f1ed5"),
    ("body-seen", 307_719, "3466e30f1ed5"),
    ("body-witness", 215_969, "3466e30f1ed5"),
    ("cornered", 109_035, "3466e30f1ed5"),
    ("debate", 364_343, "a9d9efe4cdf1"),
    ("do-tasks", 3_437_926, "777378cdd2bc"),
    ("fake-task", 191_926, "0748996212fa"),
    ("flee", 3_174_215, "748153da9138"),
    ("follow --set seat=2", 5_091_011, "3c6b2be96c8b"),
    ("goto --set room=lab", 128_044, "20b9d11b5c41"),
    ("hunt", 1_389_384, "046645961219"),
    ("patrol", 268_394, "1d9a725b0a18"),
    ("report-body", 8_716, "73c778f1aaed"),
    ("roam", 14_538_798, "480d7177f424"),
    ("sabotage", 9_370, "73c778f1aaed"),
    ("sightings", 1_565_624, "54dd5d02180c"),
    ("tailing", 300_730, "3466e30f1ed5"),
    ("wait --set secs=5", 9_224, "2e296dc34fe0"),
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
