//! Whole games of the starters. No test depends on how one game goes.

use std::collections::BTreeSet;

use ccl_test_support::home;
use serde_json::{Value, json};

use crate::trial::*;

#[test]
fn a_seed_gives_the_same_game_on_every_run_and_with_any_jobs() {
    let home = home!();
    let seat = "autoplay,sightings,tailing,body-witness,body-seen,cornered";
    let play = |seed, games, jobs| {
        let mut summary = home.json(&[
            "arena", "run", "--json", "--seat", seat, "--seed", seed, "--games", games, "--jobs", jobs,
        ]);
        summary["wall_secs"].take();
        summary
    };
    let first = play("40", "5", "1");
    assert_eq!(first, play("40", "5", "3"));
    assert_eq!(first["games"][3], play("43", "1", "1")["games"][0]);
    assert_eq!(BTreeSet::from_iter(list(&first["games"]).iter().map(|game| text(&game["digest"]))).len(), 5);
}

#[test]
fn over_500_seeds_the_game_is_balanced_and_lobsters_vote_on_evidence() {
    let summary = home!().json(&["arena", "run", "--json", "--games", "500"]);
    let (wins, votes) = (&summary["wins"], &summary["votes"]);
    for (winner, percent) in [
        ("lobster", 25.0..=65.0),
        ("crab", 25.0..=65.0),
        ("neutral_paradise_fish", 5.0..=50.0),
        ("neutral_octopus", 5.0..=50.0),
        ("draw", 0.0..=4.8),
    ] {
        assert!(percent.contains(&(wins[winner].as_f64().unwrap_or(0.0) / 5.0)), "{winner}: {wins}");
    }
    assert_eq!(summary["fault_details"], json!([]));
    assert!(number(&votes["by_lobsters"]) > 3000, "{votes}");
    assert!(number(&votes["at_crabs"]) * 100 >= number(&votes["by_lobsters"]) * 55, "{votes}");
    assert!(
        votes["at_crabs"].as_f64().unwrap() > 1.5 * votes["at_crabs_by_chance"].as_f64().unwrap(),
        "{votes}"
    );
}

#[test]
fn the_demo_and_its_review_are_told_in_the_locales_language_unless_a_setting_names_one() {
    let home = home!().with("LANG", "zh_CN.UTF-8");
    let demo = home.json(&["demo", "--json"]);
    let lessons = |seat: u32| {
        home.json(&["review", text(&demo["recording"]), "--seat", &seat.to_string()])["lessons"].take()
    };
    let told = Vec::from_iter([demo["story"].clone()].into_iter().chain((1..=10).map(lessons)));
    assert!(told.iter().all(|lines| !list(lines).is_empty()));
    for line in told.iter().flat_map(list).map(text).filter(|line| !line.contains("ccl/")) {
        let line = line.replace("ClawClaw", "");
        assert!(!line.contains(|c: char| c.is_ascii_alphabetic()), "{line}");
    }
    assert!(home.run(&["demo"]).stdout.contains("0 次故障"));

    home.json(&["config", "set", "language", "en"]);
    assert!(text(&lessons(1)[0]).starts_with("You "));
    assert_eq!(home.json(&["demo", "--json"])["digest"], home!().json(&["demo", "--json"])["digest"]);
}

#[test]
fn the_demo_needs_only_the_binary_and_tells_a_story_with_a_reflex_and_the_costs() {
    let home = uncached(home!());
    let ran = home.run(&["demo"]);
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
    for words in ["Crabs hide among", "Reflex: ccl/", "calls", "fuel", "memory", "with 0 faults"] {
        assert!(ran.stdout.contains(words), "no {words:?} in:\n{}", ran.stdout);
    }

    let demo = home.json(&["demo", "--json"]);
    assert!(ran.stdout.contains(text(&demo["digest"])));
    let story: Vec<_> = list(&demo["story"]).iter().map(text).collect();
    assert!(ran.stdout.starts_with(&story.join("\n")));
    assert!(story.last().is_some_and(|ending| ending.contains(" win") || ending.contains("draw")));

    let modules = demo["modules"].as_object().unwrap();
    for id in
        ["ccl/autoplay", "ccl/sightings", "ccl/tailing", "ccl/body-witness", "ccl/body-seen", "ccl/cornered"]
    {
        assert!(
            ["calls", "fuel", "peak_memory_bytes"].iter().all(|cost| number(&modules[id][cost]) > 0),
            "{id}"
        );
        assert!(ran.stdout.lines().any(|line| line.trim_start().starts_with(id)), "no row for {id}");
    }
    assert_ne!(modules["ccl/sightings"]["events"], json!({}));
    let reflex_actions = ["ccl/flee", "ccl/report-body"].map(|id| &modules[id]["actions"]);
    assert!(reflex_actions.into_iter().filter_map(Value::as_object).any(|sent| !sent.is_empty()));
}

#[test]
fn a_seat_is_named_by_id_and_a_mistake_in_it_is_explained() {
    let home = home!();
    for (seat, code) in
        [("nobody", "MODULE_NOT_FOUND"), ("absent.wasm", "MODULE_UNREADABLE"), ("follow", "INPUT_INVALID")]
    {
        assert_eq!(home.error(&["arena", "run", "--json", "--seat", seat])["code"], code);
    }
    let too_many = [&["arena", "run", "--json"][..], &["--seat", "do-tasks"].repeat(13)].concat();
    assert_eq!(home.error(&too_many)["code"], "USAGE");
}
