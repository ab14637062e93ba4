//! No played game is lost.

use std::fs;
use std::process::{Command, Stdio};

use ccl_test_support::guest::Guest;
use ccl_test_support::{Home, eventually};
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

use crate::{arena, assert_fails, killer, lab, printed};

const STORE: &str = "ccl/results.db";

fn remembered(home: &Home) -> i64 {
    let db = Connection::open_with_flags(home.workspace().join(STORE), OpenFlags::SQLITE_OPEN_READ_ONLY);
    db.and_then(|db| db.query_row("SELECT count(*) FROM results_1", [], |row| row.get(0))).unwrap_or(0)
}

fn without_times(mut result: Value) -> Value {
    result.as_object_mut().unwrap().remove("wall_secs");
    result
}

/// Sends Ctrl-C's signal once a game has been played, and gives what was printed.
fn interrupt(home: &Home, line: &str) -> Value {
    let mut child = home.command(&arena(line)).stdout(Stdio::piped()).spawn().unwrap();
    eventually("a remembered game", || {
        assert_eq!(child.try_wait().unwrap(), None, "{line}");
        (remembered(home) > 1).then_some(())
    });
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130), "{line}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn each_long_command_gives_its_result_so_far_and_then_ends_as_an_unbroken_one_does() {
    for command in [
        "run --games 40 --seat idle.wasm",
        "compare idle.wasm autoplay --games 40 --precision 1",
        "explain idle.wasm --games 20",
        "tune wait --set secs=5 --param secs=1..300 --games 100",
        "league idle.wasm autoplay --games 40",
    ] {
        let (home, line) = (lab(), format!("{command} --rules small.toml --json"));
        let so_far = interrupt(&home, &format!("{line} --jobs 1"));
        assert_eq!(so_far["interrupted"], true, "{command}");
        if so_far["format"] == "ccl.run" {
            home.write("shard.json", so_far.to_string());
            assert_fails(&home, "report shard.json", "SHARD_INVALID", &["interrupted", "again"]);
        }
        let [resumed, unbroken] =
            ["", "--fresh --jobs 3"].map(|more| home.json(&arena(&format!("{line} {more}"))));
        assert_eq!(resumed["interrupted"], false);
        assert_eq!(without_times(resumed), without_times(unbroken), "{command}");
    }
}

#[test]
fn a_result_is_used_only_for_the_same_game() {
    let home = lab();
    let was_remembered =
        |options: &str| printed(&home, &format!("run --games 3 {options}")).contains("were remembered");
    let first = "--rules quick.toml --seat wait --set secs=1";
    assert!(!was_remembered(&format!("{first} --fresh")) && remembered(&home) == 0);
    assert!(!was_remembered(first) && was_remembered(first) && !was_remembered(&format!("{first} --fresh")));
    for other in [
        "--seed 4",
        "--set secs=2",
        "--role crab_generic",
        "--map random",
        "--opponents idle.wasm",
        "--seat idle.wasm",
    ] {
        assert!(!was_remembered(&format!("{first} {other}")), "{other}");
    }
    home.write("idle.wasm", Guest::behavior("idle").call("nop").build());
    assert!(!was_remembered(&format!("{first} --seat idle.wasm")));
    home.json(&["config", "set", "limits.memory_mib", "33", "--json"]);
    assert!(!was_remembered(first));
    home.write("quick.toml", "seats = 6\ngame_secs = 2");
    assert!(!was_remembered(first));
}

#[test]
fn recordings_and_facts_cover_remembered_games_and_a_damaged_store_costs_only_time() {
    let home = lab();
    let run = |options: &str| {
        without_times(home.json(&arena(&format!("run --games 3 --rules quick.toml {options} --json"))))
    };
    let read = |file: &str| fs::read(home.path().join(file)).unwrap();
    let first = run("--facts first.jsonl");
    run("--facts second.jsonl --record games");
    assert_eq!(read("first.jsonl"), read("second.jsonl"));
    let recording = read("games/seed-2.cclrec");
    fs::remove_file(home.path().join("games/seed-2.cclrec")).unwrap();
    run("--record games");
    assert_eq!(read("games/seed-2.cclrec"), recording);

    fs::write(home.workspace().join(STORE), [7; 8192]).unwrap();
    let damaged = run("");
    assert_eq!(damaged["games"], first["games"]);
    assert!(damaged["warnings"][0].as_str().unwrap().contains("safe to delete"), "{damaged}");
    fs::remove_file(home.workspace().join(STORE)).unwrap();
    assert_eq!(run(""), first);
}

#[test]
fn precision_goes_on_past_the_verdict_and_a_team_has_every_seat_of_its_faction() {
    let home = lab();
    home.write("killer.wasm", killer("killer", "(i32.const 1)").build());
    let compare = |options: &str| {
        home.json(&arena(&format!("compare {options} --rules quick.toml --opponents idle.wasm --json")))
    };
    let [verdict, precise] =
        ["", "--precision 20"].map(|more| compare(&format!("idle.wasm killer.wasm {more}")));
    let width =
        |result: &Value| result["interval"][1].as_f64().unwrap() - result["interval"][0].as_f64().unwrap();
    assert!(
        verdict["verdict"] == "b" && width(&verdict) > 0.2 && width(&precise) <= 0.2,
        "{verdict} {precise}"
    );
    assert_eq!(precise["precision_reached"], true);

    let team = compare("idle.wasm broken.wasm --role shrimp_generic --team --games 2");
    assert_eq!((&team["b"]["faults"], &team["warnings"]), (&json!(5), &json!([])));
    let text = printed(&home, "compare wait wait --set-a secs=1 --set-b secs=2 --games 2 --rules quick.toml");
    assert!(text.contains("A: wait (secs=1)") && text.contains("B: wait (secs=2)"), "{text}");
}
