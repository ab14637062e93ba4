use ccl_test_support::{eventually, home};

use crate::kills::Speaker;
use crate::relay::{Fault, Relay};
use crate::{ENDLESS, layers, of_type};

#[test]
fn dropped_stalled_and_half_open_links_lose_and_repeat_nothing() {
    let operator = home!();
    let arena = operator.serve(ENDLESS, &["--speed", "2"]);
    let relay = Relay::to(&arena.url);
    let home = home!().playing_at(&relay.url, "unlucky");
    let mut owner = home.spawn(&["start", "training", "dummy"]);
    owner.hear("game_started");
    home.json(&["behavior", "start", "patrol", "--layer", "long"]);
    let mut speaker = Speaker::default();
    for (earlier, fault) in [Fault::Drop, Fault::LoseReplies, Fault::Stall].into_iter().enumerate() {
        relay.inflict(fault);
        eventually("a speech", || speaker.try_next(&home).then_some(()));
        eventually("the link", || {
            (of_type(&home.all_events(), "connection_restored").len() > earlier).then_some(())
        });
    }
    speaker.check(&home);
    assert_eq!(layers(&home), ["long ccl/patrol"]);
    assert_eq!(of_type(&home.all_events(), "event_gap").len(), 0);
    assert!(!owner.has_exited());
}

#[test]
fn a_speech_whose_answer_was_lost_with_its_owner_is_said_once() {
    let operator = home!();
    let arena = operator.serve(&format!("{ENDLESS}audio_radius = 9000\n"), &[]);
    let relay = Relay::to(&arena.url);
    let (home, friend) =
        (home!().playing_at(&relay.url, "unlucky"), home!().playing_at(&arena.url, "friend"));
    let mut owner = home.spawn(&["start", "room"]);
    let _friends = friend.spawn(&["join", "room", home.stored("room_joined")["code"].as_str().unwrap()]);
    home.stored("room_changed");
    home.json(&["game", "start-room"]);
    owner.hear("game_started");

    relay.inflict(Fault::LoseReplies);
    let mut speaking = home.spawn(&["speak", "Only once"]);
    friend.stored("wandering_speech");
    owner.kill();
    speaking.exit();
    let mut owner = home.spawn(&["join"]);
    owner.hear("owner_rejoined");
    // On a slow machine the first Owner may have reconnected, and had its answer, before the kill.
    if speaking.lines()[0].contains("ACTION_UNKNOWN") {
        assert_eq!(home.json(&["speak", "Only once"])["status"], "accepted");
    }
    home.json(&["speak", "And now this"]);
    eventually("the second", || (friend.stored("wandering_speech")["text"] == "And now this").then_some(()));
    assert_eq!(of_type(&friend.all_events(), "wandering_speech").len(), 2);
}

#[test]
fn a_game_goes_on_when_its_server_is_killed_and_comes_back() {
    let operator = home!();
    let mut arena = operator.serve(ENDLESS, &["--speed", "2"]);
    let home = home!().playing_at(&arena.url, "patient");
    let mut owner = home.spawn(&["start", "training", "dummy"]);
    owner.hear("game_started");
    home.json(&["behavior", "start", "patrol", "--layer", "long"]);
    let mut speaker = Speaker::default();
    for _ in 0..3 {
        std::thread::scope(|scope| {
            scope.spawn(|| (0..3).for_each(|_| _ = speaker.try_next(&home)));
            arena.process.kill();
            arena = operator.serve(ENDLESS, &["--speed", "2", "--listen", &arena.url.replace("http://", "")]);
        });
    }
    speaker.check(&home);
    let events = home.all_events();
    assert!(!of_type(&events, "connection_restored").is_empty());
    assert_eq!((of_type(&events, "role_assigned").len(), of_type(&events, "event_gap").len()), (1, 0));
    assert_eq!(layers(&home), ["long ccl/patrol"]);
}

#[test]
fn a_server_with_no_extensions_is_still_played() {
    let operator = home!();
    let rules =
        "seats = 6\nkill_cooldown_secs = 80000\nemergency_secs = 80000\ngame_secs = 100\ntask_goal = 9999\n";
    let arena = operator.serve(rules, &["--no-extensions", "--speed", "3"]);
    let home = home!().playing_at(&arena.url, "plain");
    for extension in [&["start", "room"][..], &["competition", "status"], &["account", "rename", "fancy"]] {
        assert_eq!(home.error(extension)["code"], "UNSUPPORTED_BY_SERVER");
    }
    let mut owner = home.spawn(&["start", "match"]);
    owner.hear("game_started");
    let walk =
        ["behavior", "start", "goto", "--layer", "short", "--set", "room=lab", "--wait", "--hold", "600"];
    assert_eq!(home.json(&walk)["status"], "completed");
    assert_eq!(home.json(&["peek"])["you"]["room"], "lab");
    assert!(home.error(&["game", "quit"])["message"].as_str().unwrap().contains("seat is held"));

    owner.kill();
    let mut owner = home.spawn(&["join"]);
    owner.hear("game_over");
    assert_eq!(owner.exit(), Some(0));
    let events = home.all_events();
    for once in ["role_assigned", "game_started", "event_gap", "game_settled"] {
        assert_eq!(of_type(&events, once).len(), 1, "{once}");
    }
}

#[test]
fn a_server_that_is_not_there_is_named_at_once() {
    let operator = home!();
    let mut arena = operator.serve("", &[]);
    let home = home!().playing_at(&arena.url, "early");
    arena.process.kill();
    assert_eq!(home.error(&["start", "match"])["code"], "SERVER_UNREACHABLE");
    assert_eq!(home.json(&["load"])["participation"]["status"], "unknown");
}
