use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::{arena, assert_fails, lab, printed, sum_over_roles};

/// A lone crab that never kills cannot win, so few games are needed.
const AS_THE_CRAB: &str = "--rules small.toml --role crab_generic";

#[test]
fn the_bot_beats_standing_still_on_either_side_and_with_any_jobs() {
    let home = lab();
    home.write("inputs.json", "\u{feff}{\"secs\": 3600}\r\n");
    let compare = |line: &str| home.json(&arena(&format!("compare {line} {AS_THE_CRAB} --json")));
    let first = compare("autoplay wait --set-b secs=3600 --jobs 1");
    assert_eq!(first["verdict"], "a");
    assert!(
        first["interval"][1].as_f64().unwrap() < 0.0 && first["games"].as_u64().unwrap() < 4000,
        "{first}"
    );
    assert_eq!(Vec::from_iter(first["roles"].as_object().unwrap().keys()), ["crab_generic"]);
    assert_eq!(first, compare("autoplay wait --input-b {\"secs\":3600} --jobs 3"));

    let second = compare("wait autoplay --input-file-a inputs.json");
    assert_eq!(second["verdict"], "b");
    assert_eq!([&first["a"], &first["b"], &first["games"]], [&second["b"], &second["a"], &second["games"]]);

    let one_pair_fewer = first["games"].as_u64().unwrap() - 1;
    let cut_short = compare(&format!("autoplay wait --set-b secs=3600 --games {one_pair_fewer}"));
    assert_eq!(
        (&cut_short["verdict"], &cut_short["games"]),
        (&json!("undecided"), &json!(one_pair_fewer - 1))
    );
}

#[test]
fn equals_play_the_same_games_and_are_undecided_when_the_budget_runs_out() {
    let home = lab();
    let result = home.json(&arena("compare autoplay ccl/autoplay --games 20 --rules small.toml --json"));
    assert_eq!((&result["verdict"], &result["games"]), (&json!("undecided"), &json!(20)));
    assert_eq!(result["pairs"], json!({"only_a": 0, "only_b": 0, "tied": 10}));
    assert_eq!(result["identical_pairs"], 10);
    assert_eq!(sum_over_roles(&result, "/games"), 20);
    assert_eq!(result["a"]["wins"], sum_over_roles(&result, "/b/wins"));

    let text = printed(&home, "compare autoplay autoplay --games 6 --rules instant.toml --confidence 0.99");
    for words in
        ["Undecided: the budget ran out after 6 games", "with 99% confidence", "acted alike", "interval"]
    {
        assert!(text.contains(words), "no {words:?} in:\n{text}");
    }
}

#[test]
fn both_games_of_a_pair_use_one_seat_and_the_pairs_go_through_every_seat_and_role() {
    let result =
        lab().json(&arena("compare broken.wasm broken.wasm --games 160 --rules instant.toml --json"));
    assert_eq!(result["a"], result["b"]);
    assert_eq!([&result["a"]["draws"], &result["a"]["faulted_games"]], [80, 80]);
    let faults = result["a"]["fault_details"].as_array().unwrap();
    let seats = BTreeSet::from_iter(faults.iter().map(|fault| fault["seat"].as_u64().unwrap()));
    assert!(seats.into_iter().eq(1..=6));
    assert!(["crab_generic", "shrimp_generic"].iter().all(|role| result["roles"][role].is_object()));
}

#[test]
fn a_loss_after_a_fault_is_counted_apart() {
    let home = lab();
    let line = format!("compare wait broken.wasm --set-a secs=3600 --games 12 {AS_THE_CRAB}");
    let result = home.json(&arena(&format!("{line} --json")));
    let (still, broken) = (&result["a"], &result["b"]);
    assert_eq!([&still["faults"], &still["faulted_losses"], &broken["losses"]], [0, 0, 0]);
    assert!(still["losses"] != 0 && broken["faulted_losses"] != 0, "{result}");
    assert_eq!((&broken["faulted_games"], &broken["fault_details"][0]["kind"]), (&json!(6), &json!("trap")));
    let text = printed(&home, &line);
    assert!(text.contains("B faulted in 6 games") && !text.contains("A faulted"), "{text}");
}

#[test]
fn both_sides_of_each_pair_can_be_recorded_and_replayed() {
    let home = lab();
    printed(&home, "compare autoplay patrol --seed 9 --games 4 --rules instant.toml --record games");
    let paths = fs::read_dir(home.path().join("games")).unwrap().map(|entry| entry.unwrap().path());
    let paths = BTreeSet::from_iter(paths);
    assert_eq!(paths.len(), 4);
    for (path, name) in paths.iter().zip(["seed-10-a", "seed-10-b", "seed-9-a", "seed-9-b"]) {
        let path = path.to_str().unwrap();
        assert!(path.contains(name), "{path}");
        assert_eq!(home.json(&["replay", path, "--verify", "--json"])["identical"], true);
    }
}

#[test]
fn a_mistake_names_its_side_and_its_remedy() {
    let home = lab();
    assert_fails(&home, "compare autoplay wait", "INPUT_INVALID", &["B: ", "secs", "--set-b"]);
    assert_fails(&home, "compare wait autoplay --input-a {secs", "JSON_INVALID", &["A: ", "--set-a"]);
    assert_fails(&home, "compare nobody autoplay", "MODULE_NOT_FOUND", &["A: ", "nobody"]);
    for option in ["--games 1", "--confidence 95", "--confidence 1", "--confidence NaN", "--role king"] {
        assert_fails(&home, &format!("compare autoplay autoplay {option}"), "USAGE", &[&option[..6]]);
    }
}
