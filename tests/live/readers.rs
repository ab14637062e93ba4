//! The Monitor and `ccl events`, under a flood and with readers that fail.

use std::collections::BTreeSet;
use std::io::Write;
use std::time::Instant;

use ccl_test_support::guest::{Guest, emit, repeat};
use ccl_test_support::owner::{parse, told_in};
use ccl_test_support::{Home, eventually, home};
use serde_json::Value;

use crate::{ENDLESS, of_type, training};

fn drain(home: &Home) -> Vec<Value> {
    let page = || home.json(&["events"])["events"].as_array().cloned().filter(|events| !events.is_empty());
    std::iter::from_fn(page).flatten().collect()
}

#[test]
fn a_flood_keeps_to_the_hosts_limits_and_drops_nothing() {
    let operator = home!();
    operator.write(
        "deal.json",
        r#"{"positions": {"1": {"x": 300, "y": 240}}, "bodies": {"4": {"x": 320, "y": 240}}}"#,
    );
    let rules =
        "seats = 7\nspeed = 1\nkill_cooldown_secs = 80000\nspeech_turn_secs = 6000\ngame_secs = 80000\n";
    let arena = operator.serve(rules, &["--deal", "deal.json", "--speed", "5"]);
    let home = home!().playing_at(&arena.url, "flooded");
    let payload = format!(r#"{{"say":"{}</channel>\n\u001b[2J"}}"#, "龙虾🦞".repeat(55));
    for name in ["one", "two", "three"] {
        let loud = Guest::perception(name, &["visual.loud"]).manifest("urgency = 'key'");
        home.add_local_module(name, loud.call(repeat(2, emit("visual.loud", &payload))).build());
    }
    let began = Instant::now();
    let mut owner = home.spawn(&["start", "match"]);
    owner.hear("game_started");
    eventually("a flood", || (home.stored("visual.loud")["seq"].as_u64() > Some(500)).then_some(()));
    home.json(&["behavior", "start", "report-body", "--layer", "short"]);
    let turn = home.stored("speech_your_turn");
    let lines_before = owner.lines().len();
    owner.hear("speech_your_turn");
    let line = owner.lines().iter().position(|line| line.contains("speech_your_turn")).unwrap();
    assert!(line <= lines_before + 1, "the turn {turn} waited behind other lines");
    assert_eq!(parse(&owner.lines()[line])["events"][0], "speech_your_turn");
    home.json(&["game", "quit"]);
    assert_eq!(owner.exit(), Some(0));

    let lines = owner.lines();
    // The host's bucket holds 10, and gains one every 2 s.
    assert!(lines.len() as u64 <= 10 + began.elapsed().as_secs() / 2 + 1, "{lines:#?}");
    for line in &lines {
        assert!(line.encode_utf16().count() <= 500 && !line.contains("</channel>"), "{line}");
    }
    let (visible, unread) = (home.all_events(), drain(&home));
    let unread_seqs: BTreeSet<_> = unread.iter().map(|event| event["seq"].as_u64()).collect();
    assert_eq!(unread_seqs.len(), unread.len());
    let mut told: Vec<_> = lines.iter().flat_map(|line| told_in(line)).map(|(kind, _)| kind).collect();
    for event in visible.iter().filter(|event| !unread_seqs.contains(&event["seq"].as_u64())) {
        let on_monitor = told.iter().position(|kind| event["type"] == **kind);
        told.swap_remove(on_monitor.unwrap_or_else(|| panic!("nobody was told of {event}")));
    }
}

#[test]
fn a_reader_that_stops_or_leaves_stalls_nothing() {
    for has_left in [false, true] {
        let home = home!().with_arena(10, ENDLESS);
        let (reader, writer) = std::io::pipe().unwrap();
        let mut filler = writer.try_clone().unwrap();
        // Keeps the pipe full, so that the Owner's very first line cannot be written.
        std::thread::spawn(move || while filler.write_all(&[b' '; 4096]).is_ok() {});
        let _reader = (!has_left).then_some(reader);
        let mut owner = home.spawn_unread(&["start", "training", "dummy"], writer.into());
        home.stored("game_started");
        let walk =
            home.json(&["behavior", "start", "goto", "--layer", "short", "--set", "room=lab", "--wait"]);
        assert_eq!(walk["status"], "completed");
        home.json(&["game", "quit"]);
        assert_eq!(owner.exit(), Some(0));
        assert_eq!(of_type(&drain(&home), "game_started").len(), 1);
    }
}

#[test]
fn only_a_plain_read_moves_the_cursor() {
    let (home, _owner) = training();
    let has_role = |arguments: &[&str]| home.json(arguments)["events"].to_string().contains("role_assigned");
    for look in [&["events", "--peek"][..], &["events", "role_assigned"], &["events", "--since", "0"]] {
        assert!(has_role(look) && has_role(look), "{look:?}");
    }
    assert!(has_role(&["events", "--backlog"]));
    assert!(!has_role(&["events"]));
    assert!(has_role(&["events", "--since", "0"]));
}

#[test]
fn wait_returns_with_the_next_event() {
    let (home, mut owner) = training();
    home.json(&["behavior", "fallback", "none"]);
    owner.kill();
    let last = home.all_events().last().unwrap()["seq"].to_string();
    assert_eq!(home.json(&["events", "--since", &last, "--wait", "0.1"])["events"], serde_json::json!([]));
    let mut waiting = home.spawn(&["events", "--since", &last, "--wait", "600"]);
    let _owner = home.spawn(&["join"]);
    assert_eq!(waiting.exit(), Some(0));
    assert!(waiting.lines()[0].contains("owner_rejoined"));
}
