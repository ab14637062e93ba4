//! The author's tools beside a running Owner.

use std::fs;

use ccl_test_support::guest::{Guest, forever, log, on_call};
use ccl_test_support::owner::{Running, parse};
use ccl_test_support::{eventually, home};
use serde_json::{Value, json};

use crate::support::{assert_has, author, new_project, text};

/// The player lives, and the game goes on, until the test ends it.
const ENDLESS: &str = "game_secs = 86400\nkill_cooldown_secs = 86400\ntask_goal = 999999\nopen_sabotages = 0";

#[test]
fn a_game_with_a_killed_owner_and_faulting_modules_replays_identically() {
    let home = home!();
    // With fuel to spare, only wall time ends the endless loop, and it makes the next watcher skip a frame.
    let limits = "[limits]\nbehavior_fuel = 1_000_000_000_000_000\nwatcher_fuel = 1_000_000_000_000_000";
    home.write(".clawclaw/config.toml", limits);
    let home = home.with_arena(5, ENDLESS);
    home.add_local_module(
        "slow",
        Guest::perception("slow", &["visual.x"]).call(on_call(3, forever(""))).build(),
    );
    home.add_local_module("waiting", Guest::perception("waiting", &["visual.x"]).build());
    let fragile =
        |words| Guest::behavior("fragile").call(on_call(1, log(words))).call(on_call(3, "unreachable"));
    let start_fragile = ["behavior", "start", "local/fragile", "--layer", "short", "--wait"];
    home.add_local_module("fragile", fragile("first \u{1b}[2J build").build());

    let mut owner = home.spawn(&["start", "match"]);
    home.stored("game_started");
    assert_eq!(home.run(&start_fragile).json()["status"], "faulted");
    let stats = eventually("a skipped frame", || {
        Some(home.json(&["module", "stats", "--json"]))
            .filter(|it| it["modules"]["local/waiting"]["skipped"].as_u64() > Some(0))
    });
    assert_eq!(
        (&stats["in_game"], &stats["modules"]["local/fragile"]["faults"]),
        (&json!(true), &json!({"trap": 1}))
    );
    home.json(&["behavior", "start", "ccl/patrol", "--layer", "long"]);
    owner.kill();

    home.add_local_module("fragile", fragile("second build").build());
    let mut owner = home.spawn(&["join"]);
    eventually("the new Owner's first frame", || {
        home.run(&["behavior", "cancel"]).status.filter(|&status| status == 0)
    });
    home.json(&["perception", "disable", "ccl/tailing"]);
    home.json(&["behavior", "idle", "100"]);
    assert_eq!(home.run(&start_fragile).json()["status"], "faulted");
    home.json(&["game", "quit"]);
    assert_eq!(owner.exit(), Some(0));

    let logged = home.run(&["module", "logs", "fragile"]).stdout;
    let told: Vec<_> = logged.lines().filter_map(|line| Some(line.split_once("  ")?.1)).collect();
    assert_eq!([told[0], told[2]], ["info: first \\u{1b}[2J build", "info: second build"]);
    assert!(told[1].starts_with("fault: trap"), "{logged}");
    let stats = home.json(&["module", "stats", "--json"]);
    assert!(
        stats["in_game"] == false && stats["modules"]["local/fragile"]["calls"].as_u64() > Some(0),
        "{stats}"
    );

    fs::remove_dir_all(home.workspace().join("user-data/modules")).expect("they were there");
    let mut recordings =
        fs::read_dir(text(&home.json(&["data", "path"])["recordings"])).expect("there is one");
    let recording = recordings.next().expect("there is one").expect("it can be listed").path();
    let replayed = home.json(&["replay", &recording.to_string_lossy(), "--verify", "--json"]);
    assert_eq!((&replayed["identical"], &replayed["truncated"]), (&json!(true), &json!(false)));
    let seat = replayed["seats"].as_object().and_then(|seats| seats.values().next()).expect("it has a seat");
    assert_eq!((&seat["restarts"], &seat["modules"]["local/fragile"]["faults"]), (&json!(1), &json!(2)));
    assert_has(&replayed["faults"], r#""module":"local/slow","kind":"time""#);
}

#[track_caller]
fn printed(dev: &Running, what: &str, is_it: impl Fn(&Value) -> bool) -> Value {
    eventually(what, || dev.lines().iter().map(|line| parse(line)).find(&is_it))
}

#[test]
fn dev_swaps_a_saved_change_into_the_game_and_keeps_the_old_build_after_a_broken_one() {
    let home = author().with_arena(1, ENDLESS);
    new_project(&home, "parrot", "behavior", "ts");
    let save_words =
        |words: &str| home.write("parrot/src/lib/words.ts", format!("export const words = {words};"));
    save_words("'first'");
    let source = "import { ClawclawBehavior } from 'ccl-sdk/behavior-plugin';
        import { words } from './lib/words.ts';
        export default class extends ClawclawBehavior {
          decide() { console.log(words); return { sleep: { until_ms: Date.now() + 500 } }; }
        }";
    home.write("parrot/src/index.ts", source);
    let _owner = home.spawn(&["start", "match"]);
    home.stored("game_started");

    let dev = home.spawn(&["module", "dev", "parrot", "--json"]);
    assert_eq!(printed(&dev, "the first build", |line| line["status"] == "installed")["in_game"], true);
    home.json(&["behavior", "start", "local/parrot", "--layer", "long"]);
    printed(&dev, "the first words", |line| line["line"]["message"] == "first");

    save_words("'unfinished");
    assert_has(&printed(&dev, "the failure", |line| line["status"] == "failed"), "src/lib/words.ts:1:");
    let broken_at =
        home.json(&["module", "logs", "parrot", "--last", "1", "--json"])["lines"][0]["tick"].as_u64();
    printed(&dev, "the old words again", |it| {
        it["line"]["message"] == "first" && it["line"]["tick"].as_u64() > broken_at
    });

    save_words("'second'");
    printed(&dev, "the new words", |line| line["line"]["message"] == "second");
    let builds = dev.lines().iter().filter(|line| parse(line)["status"] == "installed").count();
    assert_eq!(builds, 2, "a build's own files must not count as a save");
    assert_has(&home.json(&["doctor", "--json"])["findings"], "answers");
}
