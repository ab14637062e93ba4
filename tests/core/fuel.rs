//! Fuel is the same on every machine, so a slowdown shows here without a timer.

use ccl_test_support::{home, repository};

use crate::trial::{number, text};

const MAX_DRIFT: f64 = 0.03;

/// Each starter with its fuel in two games, and their digest. Tuning must leave the digest as it is.
const PINNED: [(&str, u64, &str); 19] = [
    ("alarm", 10_148, "019d013aa499"),
    ("autoplay", 19_005_647, "94d075ea4641"),
    ("body-seen", 196_378, "94d075ea4641"),
    ("body-witness", 119_408, "94d075ea4641"),
    ("cornered", 152_594, "94d075ea4641"),
    ("debate", 5_303_596, "2e7c631ebf36"),
    ("do-tasks", 2_367_906, "6e6deb187f87"),
    ("fake-task", 191_928, "0eaa718596c4"),
    ("flee", 3_173_107, "700edb9919b2"),
    ("follow --set seat=2", 5_174_454, "4cc1412926b9"),
    ("goto --set room=lab", 127_952, "3f5d9cad3277"),
    ("hunt", 683_075, "3b83712bd54c"),
    ("patrol", 494_777, "0faafd0dccb7"),
    ("report-body", 8_718, "019d013aa499"),
    ("roam", 12_927_704, "26162bfc75b1"),
    ("sabotage", 9_372, "019d013aa499"),
    ("sightings", 1_572_078, "56d40c24bb72"),
    ("tailing", 335_048, "94d075ea4641"),
    ("wait --set secs=5", 9_226, "258be9989906"),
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
