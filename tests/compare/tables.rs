//! Seats put together from parts, other opponents, and other maps.

use std::collections::BTreeSet;
use std::fs;

use ccl_test_support::Home;
use ccl_test_support::guest::{Guest, act, fire, on_event};
use serde_json::{Value, json};

use crate::{arena, assert_fails, lab, printed};

/// With `talk.wasm` and `talk2.wasm`, which pass their turn and vote to skip.
fn lab_with_talkers() -> Home {
    let home = lab();
    for name in ["talk", "talk2"] {
        let code = on_event("speech_your_turn", act("skip", 0, ""))
            + &on_event("vote_phase_start", act("vote", 0, ""));
        let talker = Guest::behavior(name).actions(&["speech", "vote"]).call(code);
        let inputs = "inputs.properties.mood.type = 'string'\ninputs.properties.secs.type = 'integer'";
        home.write(format!("{name}.wasm"), talker.manifest(inputs).build());
    }
    home
}

fn run(home: &Home, line: &str) -> Value {
    home.json(&arena(&format!("run {line} --json")))
}

fn column<'json>(rows: &'json Value, key: &str) -> Vec<&'json Value> {
    rows.as_array().unwrap().iter().map(|row| &row[key]).collect()
}

fn standing<'json>(result: &'json Value, name: &str) -> &'json Value {
    let found = result["standings"].as_array().unwrap().iter().find(|row| row["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {}", result["standings"]))
}

#[test]
fn a_behavior_that_only_talks_takes_the_meetings_from_the_one_beside_it() {
    let home = lab_with_talkers();
    let games = "--games 4 --rules small.toml";
    let seats = "--seat autoplay,talk.wasm --opponents talk.wasm,autoplay";
    let result = run(&home, &format!("{games} {seats} --record games"));
    let actions = |id: &str| &result["modules"][id]["actions"];
    assert!(actions("local/talk")["vote"].as_u64() > Some(0) && actions("ccl/autoplay")["move"].is_u64());
    assert!(actions("ccl/autoplay")["vote"].is_null() && actions("ccl/autoplay")["speech"].is_null());
    assert_eq!(result["warnings"], json!([]));
    assert_eq!(home.json(&["replay", "games/seed-1.cclrec", "--verify", "--json"])["identical"], true);

    let tested = home.json(&["module", "test", "talk.wasm", "--with", "autoplay", "--json"]);
    assert_eq!((&tested["ok"], &tested["warnings"]), (&json!(true), &json!([])));
}

#[test]
fn a_lone_talker_stays_long_and_one_that_a_trigger_starts_stays_a_reflex() {
    let home = lab_with_talkers();
    home.write("prompt.wasm", Guest::trigger("prompt", "local/talk").call(fire("{}")).build());
    let seat =
        |modules: &str| run(&home, &format!("--rules instant.toml --seat {modules} --opponents patrol"));
    let lone = seat("talk.wasm,sightings");
    assert!(lone["modules"]["ccl/autoplay"].is_null() && lone["modules"]["local/talk"]["starts"] == 1);
    let bound = seat("autoplay,talk.wasm,prompt.wasm");
    let modules = &bound["modules"];
    assert_eq!([&modules["local/talk"]["starts"], &modules["local/prompt"]["reflexes"]], [1, 1]);
    assert_eq!([&lone["warnings"], &bound["warnings"]], [&json!([]); 2]);
}

#[test]
fn a_module_that_would_never_run_is_named_in_a_warning() {
    let home = lab_with_talkers();
    for (line, warning) in [
        ("arena run --rules instant.toml --seat autoplay,patrol", "ccl/patrol never runs"),
        ("arena run --rules instant.toml --opponents patrol,do-tasks", "ccl/do-tasks runs only if"),
        ("arena run --rules instant.toml --seat patrol,patrol", "ccl/patrol is listed twice"),
        (
            "arena compare autoplay talk.wasm,talk2.wasm --games 2 --rules instant.toml",
            "local/talk2 never runs",
        ),
        ("arena compare autoplay patrol --opponents broken.wasm --games 2 --rules instant.toml", "10 faults"),
        ("module test autoplay --with patrol --games 1", "ccl/patrol never runs"),
    ] {
        let words = Vec::from_iter(line.split(' '));
        let warnings = home.json(&[&words[..], &["--json"]].concat())["warnings"].take();
        let [only] = &warnings.as_array().unwrap()[..] else { panic!("{line}: {warnings}") };
        assert!(only.as_str().unwrap().contains(warning), "{line}: {only}");
        let ran = home.run(&words);
        assert_eq!((ran.status, ran.stderr), (Some(0), format!("warning: {}\n", only.as_str().unwrap())));
    }
}

#[test]
fn each_input_goes_to_the_module_that_takes_it_and_the_role_to_seat_one() {
    let home = lab_with_talkers();
    let inputs = "--set secs=5 --set mood=calm --set talk.secs=7";
    let seats = "--seat wait,talk.wasm --role neutral_octopus";
    let result = run(&home, &format!("--games 5 --rules instant.toml {seats} {inputs}"));
    let row = standing(&result, "ccl/wait(secs=5),local/talk(mood=calm secs=7)");
    assert_eq!(row["roles"]["neutral_octopus"]["games"], 5);
    assert_fails(&home, "run --seat wait", "INPUT_INVALID", &["secs", "--set "]);
    assert_fails(&home, "run --set mood=calm", "INPUT_INVALID", &["ccl/autoplay", "mood"]);
}

#[test]
fn the_hint_for_a_misspelt_input_of_a_file_works_as_printed() {
    let home = lab_with_talkers();
    for line in
        ["arena compare autoplay talk.wasm --set-b mod=calm", "arena run --seat talk.wasm --set mod=calm"]
    {
        let error = home.error(&Vec::from_iter(line.split(' ').chain(["--json"])));
        let mut quoted = error["hint"].as_str().unwrap().split('`');
        let command = quoted.find_map(|part| part.strip_prefix("ccl ")).unwrap();
        let ran = home.run(&Vec::from_iter(command.split(' ')));
        assert!(ran.status == Some(0) && ran.stdout.contains("mood"), "{command}: {}", ran.stderr);
    }
}

#[test]
fn opponents_are_drawn_by_seed_and_their_shards_add_up() {
    let home = lab();
    let line = "--games 12 --rules instant.toml --seat autoplay --opponents patrol --opponents broken.wasm --map random";
    let whole = run(&home, line);
    let drawn = column(&whole["games"], "opponents");
    assert!(BTreeSet::from_iter(drawn.iter().map(ToString::to_string)).len() > 6, "{drawn:?}");
    let broken_seats = drawn.iter().flat_map(|game| game.as_array().unwrap()).filter(|&it| it == 1).count();
    let broken = standing(&whole, "local/broken");
    assert_eq!([&broken["games"], &broken["faulted_games"], &whole["faults"]], [broken_seats; 3]);
    assert_eq!(standing(&whole, "ccl/patrol")["games"], 12 * 5 - broken_seats);
    assert_eq!(standing(&whole, "ccl/autoplay")["seats"], json!([1]));

    let shard = |line: &str, index: u32| printed(&home, &format!("run {line} --shard {index}/2"));
    home.write("1.json", shard(line, 1));
    home.write("2.json", shard(line, 2));
    let report = home.json(&arena("report 1.json 2.json --json"));
    assert_eq!([&report["standings"], &report["games"]], [&whole["standings"], &whole["games"]]);
    for (old, new, difference) in [
        (" --opponents broken.wasm", "", "1 --opponents in place of 2"),
        ("patrol", "do-tasks", "as an opponent ccl/do-tasks in place of ccl/patrol"),
        ("--map random", "", "one map in place of random maps"),
        ("--map", "--role crab_generic --map", "--role crab_generic in place of as dealt"),
    ] {
        home.write("2.json", shard(&line.replace(old, new), 2));
        assert_fails(&home, "report 1.json 2.json", "SHARD_MISMATCH", &[difference]);
    }
    home.write("2.json", shard(line, 2).replace("\"opponents\":[0", "\"opponents\":[9"));
    assert_fails(&home, "report 1.json 2.json", "SHARD_INVALID", &["2.json"]);
}

#[test]
fn both_sides_of_a_pair_meet_the_same_opponents_on_the_same_map() {
    let home = lab();
    home.write("short.toml", "seats = 6\ngame_secs = 20");
    let line =
        "compare autoplay autoplay --games 8 --rules short.toml --opponents patrol --opponents do-tasks";
    let result = home.json(&arena(&format!("{line} --map random --record games --json")));
    assert_eq!(
        (&result["identical_pairs"], &result["opponents"]),
        (&json!(4), &json!(["patrol", "do-tasks"]))
    );
    let replayed = home.json(&["replay", "games/seed-2-b.cclrec", "--verify", "--json"]);
    assert!(
        replayed["identical"] == true && replayed["seats"].to_string().contains("ccl/patrol"),
        "{replayed}"
    );
}

#[test]
fn a_random_map_changes_the_game_and_never_replaces_a_map_of_ones_own() {
    let home = lab();
    let digest =
        |flags: &str| run(&home, &format!("--rules small.toml {flags}"))["games"][0]["digest"].take();
    assert_eq!(digest("--map random"), digest("--map random --jobs 1"));
    assert_ne!(digest("--map random"), digest(""));
    let tested = |flags: &[&str]| {
        home.json(&[&["module", "test", "patrol", "--games", "1", "--json"], flags].concat())
    };
    assert_ne!(tested(&["--map", "random"])["digest"], tested(&[])["digest"]);

    home.write("own.toml", "start_room = 'lab'");
    for command in ["run", "compare autoplay patrol", "serve"] {
        assert_fails(&home, &format!("{command} --rules own.toml --map random"), "USAGE", &["start_room"]);
    }
}

#[test]
fn recording_other_games_into_a_folder_keeps_the_earlier_ones_and_says_so() {
    let home = lab();
    let record = |seat: &str| run(&home, &format!("--rules instant.toml --seat {seat} --record games"));
    let read = |path: &str| fs::read(home.path().join("games").join(path)).unwrap();
    assert_eq!([&record("patrol")["warnings"], &record("patrol")["warnings"]], [&json!([]); 2]);
    let first = read("seed-1.cclrec");
    assert!(record("autoplay")["warnings"][0].as_str().unwrap().contains("replaced-1"));
    let second = read("seed-1.cclrec");
    record("do-tasks");
    assert_eq!([read("replaced-1/seed-1.cclrec"), read("replaced-2/seed-1.cclrec")], [first, second]);
}
