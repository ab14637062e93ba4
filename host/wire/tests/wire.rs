#![allow(clippy::unwrap_used, reason = "the tests' own helpers fail as the tests do")]

use std::sync::Arc;

use ccl_game::{Action, Point, Request, Setup, State};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

fn setup() -> Setup {
    let tasks =
        ["task", "sabotage", "emergency"].map(|kind| json!({ "name": kind, "at": [5, 5], "kind": kind }));
    let plan =
        json!({ "rooms": [{ "id": "galley", "polygon": [[0, 0], [99, 0], [0, 99]], "tasks": tasks }] });
    let ranges = json!({ "tick_ms": 1, "speed": 2, "vision_radius": 3, "audio_radius": 4, "kill_range": 5,
        "task_range": 6, "kill_cooldown_secs": 7 });
    Setup {
        map: Arc::new(ccl_game::Map::new(ccl_wire::from_value(plan).unwrap()).unwrap()),
        ranges: ccl_wire::from_value(ranges).unwrap(),
        names: vec!["ann".into(), "小虾".into()],
    }
}

fn across<T: serde::Serialize + serde::de::DeserializeOwned>(sent: T) -> T {
    ccl_wire::from_value(ccl_wire::parse(&json!(sent).to_string()).unwrap()).unwrap()
}

#[test]
fn a_map_and_a_state_cross_the_wire_unchanged() {
    let setup = setup();
    let received = across(ccl_wire::GameMap::new(&setup, &[])).to_setup().unwrap();
    assert_eq!((received.map.plan(), received.ranges), (setup.map.plan(), setup.ranges));

    let seen = json!([{ "seat": 1, "x": 0.1, "y": 2, "room": "galley" }]);
    let state: State = serde_json::from_value(json!({
        "tick": 9, "phase": "meeting", "players": seen, "bodies": seen,
        "you": { "seat": 2, "role": "crab_generic", "faction": "crab", "alive": false, "x": 1, "y": 2, "room": "galley",
            "moving": true, "doing_task": true, "remaining_secs": 0.3, "kill_cooldown_secs": 4, "alarm_ready": true },
        "tasks": [{ "name": "sabotage", "x": 5, "y": 6, "room": "galley", "completed": true }],
        "emergency": { "task_name": "emergency", "remaining_secs": 3, "x": 7, "y": 8, "room": "galley" },
        "task_progress": { "completed": 1, "goal": 2 },
        "meeting": { "sub_phase": "speech", "speaker": 2, "alive": [1, 2], "remaining_secs": 44.9 },
    }))
    .unwrap();
    let received = across(ccl_wire::State::new(&state, &setup));
    assert_eq!((received.to_game(&setup), received.names()), (state, setup.names));
}

#[test]
fn every_action_crosses_the_wire_unchanged() {
    let setup = setup();
    let actions = [
        Action::Move { to: Point::new(0.1, 2.0), stop_on_player: true },
        Action::Stop,
        Action::Task { name: "task".into() },
        Action::Kill { seat: 2 },
        Action::Report,
        Action::TriggerAlarm,
        Action::Speech { text: "\"hi\"\n".into(), audio_url: Some("a.mp3".into()) },
        Action::Skip,
        Action::Vote { seat: Some(1) },
        Action::Vote { seat: None },
        Action::Think,
    ];
    for action in actions {
        let request = Request { action, thinking: Some("hm".into()) };
        let sent = ccl_wire::Action::new(&request, &setup, Point::default()).unwrap();
        assert_eq!(across(sent).into_request(&setup), Ok(request));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_utf16_text_costs_only_its_broken_characters(
        units in prop::collection::vec(prop::sample::select(&[0xd83e, 0xdd9e, 0x5c, 0x75, 0x867e_u16][..]), 0..12),
    ) {
        let escape = |unit: &u16| match unit {
            0x5c => r"\\".to_owned(),
            0xd800..=0xdfff => format!(r"\u{unit:04X}"),
            _ => String::from_utf16_lossy(&[*unit]),
        };
        let text = format!("\"{}\"", units.iter().map(escape).collect::<String>());
        prop_assert_eq!(ccl_wire::parse(&text).unwrap(), String::from_utf16_lossy(&units));
    }
}
