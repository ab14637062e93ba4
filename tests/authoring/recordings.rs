//! Recordings of headless games, and `replay`.

use std::fs;
use std::io::{Read, Write};

use ccl_test_support::guest::{Guest, log, on_call, walk_to};
use ccl_test_support::{Home, home, repository};
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::support::{assert_has, failing, text};

const RECORDING: &str = "out/seed-1.cclrec";

/// It walks on its tenth frame, which is tick 9.
fn walker(name: &str, x: f64) -> Guest {
    Guest::behavior(name).actions(&["move"]).call(on_call(10, walk_to(x, 750.0)))
}

fn record_walker() -> Home {
    let home = home!();
    home.write("walker.wasm", walker("walker", 1000.0).build());
    home.write("rules.toml", "game_secs = 20");
    home.json(&[
        "arena",
        "run",
        "--seat",
        "walker.wasm",
        "--rules",
        "rules.toml",
        "--record",
        "out",
        "--json",
    ]);
    fs::remove_file(home.path().join("walker.wasm")).expect("it was there");
    home
}

fn rewrite(home: &Home, old: &str, new: &str) {
    let (mut lines, file) = (String::new(), fs::read(home.path().join(RECORDING)).expect("it is there"));
    GzDecoder::new(&file[..]).read_to_string(&mut lines).expect("a recording is gzipped text");
    assert!(lines.contains(old), "there is no {old:?}");
    let mut file = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    file.write_all(lines.replacen(old, new, 1).as_bytes()).expect("it is in memory");
    home.write("changed.cclrec", file.finish().expect("it is in memory"));
}

#[test]
fn the_demo_leaves_a_recording_that_verifies() {
    let home = home!();
    let demo = home.json(&["demo", "--json"]);
    let replayed = home.json(&["replay", text(&demo["recording"]), "--verify", "--json"]);
    assert_eq!((&replayed["identical"], &replayed["truncated"]), (&json!(true), &json!(false)));
    assert_eq!(replayed["winner"], demo["winner"]);
    let seats = replayed["seats"].as_object().expect("they are by seat").values();
    let fuel = seats.filter_map(|seat| seat["modules"]["ccl/autoplay"]["fuel"].as_u64()).sum::<u64>();
    assert_eq!(demo["modules"]["ccl/autoplay"]["fuel"], fuel);
}

#[test]
fn recording_changes_no_game_and_ten_minutes_of_ten_seats_fit_in_a_megabyte() {
    let home = home!();
    // Nobody can die or win, so all ten play to the end.
    home.write(
        "rules.toml",
        "game_secs = 600\nkill_cooldown_secs = 9999\ntask_goal = 9999\nopen_sabotages = 0",
    );
    let mut run = vec!["arena", "run", "--seed", "7", "--rules", "rules.toml", "--json"];
    run.extend([["--seat", "sightings,tailing,body-witness"]; 10].concat());
    let plain = home.json(&run)["games"][0].take();
    let recorded = home.json(&[&run[..], &["--record", "out"]].concat())["games"][0].take();
    assert_eq!((&recorded["digest"], &recorded["ticks"]), (&plain["digest"], &json!(6000)));
    let bytes = fs::metadata(home.path().join("out/seed-7.cclrec")).expect("it is named by its seed").len();
    assert!(bytes < 1_000_000, "{bytes} bytes");
}

#[test]
fn another_build_is_shown_at_its_first_different_decision() {
    let home = record_walker();
    home.write("chatty.wasm", walker("walker", 1000.0).call(log("the same, at more cost")).build());
    assert_eq!(home.json(&["replay", RECORDING, "--with", "chatty.wasm", "--json"])["identical"], true);

    for name in ["walker", "rival"] {
        home.write("other.wasm", walker(name, 1400.0).build());
        let replayed = home.json(&["replay", RECORDING, "--with", "other.wasm", "--json"]);
        assert_eq!((&replayed["identical"], &replayed["replaced"]), (&json!(false), &json!("local/walker")));
        let difference = &replayed["difference"];
        assert_eq!((&difference["seat"], &difference["tick"]), (&json!(1), &json!(9)));
        let goals =
            ["recorded", "replayed"].map(|side| &difference[side]["decided"]["actions"][0]["request"]["x"]);
        assert_eq!(goals, [1000.0, 1400.0]);
    }
    let shown = home.run(&["replay", RECORDING, "--with", "other.wasm"]).stdout;
    assert!(
        shown.contains("Recorded:\n  action   move x=1000.0")
            && shown.contains("Now:\n  action   move x=1400.0"),
        "{shown}"
    );
    failing(&home, &["replay", RECORDING, "--with", "other.wasm", "--verify", "--json"]);

    let instead = home.json(&[
        "replay",
        RECORDING,
        "--with",
        "other.wasm",
        "--in-place-of",
        "autoplay",
        "--seat",
        "4",
        "--json",
    ]);
    assert_eq!(instead["difference"]["seat"], 4);
    assert_eq!(
        home.error(&["replay", RECORDING, "--with", "ccl/tailing", "--json"])["code"],
        "MODULE_NOT_RECORDED"
    );
}

#[test]
fn verify_notices_a_changed_action_or_cost() {
    let home = record_walker();
    assert_eq!(home.json(&["replay", RECORDING, "--verify", "--json"])["identical"], true);
    for (old, new) in [
        (r#""x":1000.0,"y":750.0"#, r#""x":1000.1,"y":750.0"#),
        (r#""cost":{"fuel":"#, r#""cost":{"fuel":1"#),
    ] {
        rewrite(&home, old, new);
        assert_eq!(failing(&home, &["replay", "changed.cclrec", "--verify", "--json"])["identical"], false);
    }
}

#[test]
fn a_truncated_or_damaged_recording_plays_as_far_as_it_goes() {
    let home = record_walker();
    let whole = fs::read(home.path().join(RECORDING)).expect("it is there");
    let mut epochs = 0;
    for tenths in [6, 8, 9] {
        home.write("cut.cclrec", &whole[..whole.len() * tenths / 10]);
        let replayed = home.json(&["replay", "cut.cclrec", "--verify", "--json"]);
        assert_eq!((&replayed["identical"], &replayed["truncated"]), (&json!(true), &json!(true)));
        let before = std::mem::replace(&mut epochs, replayed["epochs"].as_u64().expect("it is a count"));
        assert!(before < epochs);
    }
    assert!(home.run(&["replay", "cut.cclrec"]).stdout.contains("is cut short: it ends at 0:1"));

    rewrite(&home, r#"{"world":{"overview":{"tick":1,"#, r#"{"world":{"overview":{"tock":1,"#);
    assert!(home.run(&["replay", "changed.cclrec"]).stdout.contains("is damaged after 0:00 (tick 1)"));
    assert_eq!(home.run(&["replay", "changed.cclrec", "--verify"]).status, Some(1));
}

#[test]
fn what_cannot_be_replayed_says_why() {
    let home = record_walker();
    assert_eq!(home.error(&["replay", "rules.toml", "--json"])["code"], "NOT_A_RECORDING");
    assert_eq!(home.error(&["replay", RECORDING, "--seat", "11", "--json"])["code"], "SEAT_NOT_FOUND");
    rewrite(&home, r#""version":1"#, r#""version":2"#);
    assert_eq!(home.error(&["replay", "changed.cclrec", "--json"])["code"], "FORMAT_TOO_NEW");

    let elsewhere = ["replay", RECORDING, "--workspace-dir", "elsewhere", "--json"];
    assert_eq!(home.json(&elsewhere)["seats"]["1"]["modules"]["local/walker"]["actions"], 1);
    let error = home.error(&[&elsewhere[..], &["--verify"]].concat());
    assert_eq!(error["code"], "RECORDED_MODULE_MISSING");
    assert_has(&error["message"], "local/walker");
}

#[test]
fn prune_keeps_the_modules_of_the_workspace_s_recordings_and_no_others() {
    let home = record_walker();
    let demo = home.json(&["demo", "--json"]);
    assert_eq!(home.json(&["data", "prune"])["deleted_module_files"], 1);
    assert_eq!(home.error(&["replay", RECORDING, "--verify", "--json"])["code"], "RECORDED_MODULE_MISSING");

    fs::remove_file(text(&demo["recording"])).expect("it was there");
    assert!(home.json(&["data", "prune"])["deleted_module_files"].as_u64() > Some(1));
}

#[test]
fn another_build_gets_its_own_defaults() {
    let home = home!();
    let goto = |room: &str| {
        let path = repository().join("examples-modules/built/goto.wasm");
        let manifest = format!(
            "id = 'local/goto'\nversion = '1.0.0'\nkind = 'behavior'\napi = 3\ndescription = 'Walks.'\n\
             actions = ['move']\ninputs.type = 'object'\ninputs.properties.room.default = '{room}'"
        );
        let manifest = ccl_manifest::Manifest::from_toml(&manifest).expect("it is valid");
        let module = ccl_manifest::embed(&fs::read(path).expect("it is there"), &manifest);
        home.write("goto.wasm", module.expect("it takes another manifest"))
    };
    goto("lab");
    home.json(&["arena", "run", "--seat", "goto.wasm", "--record", "out", "--json"]);
    goto("bridge");
    assert_eq!(home.json(&["replay", RECORDING, "--with", "goto.wasm", "--json"])["difference"]["tick"], 0);
}

/// The file must never be made again: it stands for what players have on their disks.
#[test]
fn a_recording_of_format_1_is_still_shown() {
    let file = repository().join("tests/authoring/format-1.cclrec");
    let shown = home!().json(&["replay", &file.to_string_lossy(), "--timeline", "--json"]);
    assert_eq!((&shown["truncated"], &shown["winner"]), (&json!(false), &json!("draw")));
    for what in ["command", "event", "action", "refused", "log", "fault", "install", "remove", "owner"] {
        assert_has(&shown["timeline"], &format!(r#""what":"{what}""#));
    }
}
