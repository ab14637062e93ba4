//! The Owner is killed in most games.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use ccl_test_support::guest::{Guest, fire, on_event};
use ccl_test_support::owner::{Running, told_in};
use ccl_test_support::{Home, eventually, home};
use serde_json::Value;

use crate::{ENDLESS, in_training, layers, of_type};

const SEED: u64 = 2026;

/// An agent that says numbered things, each until it is told that the thing was said.
#[derive(Default)]
pub struct Speaker {
    pub accepted: Vec<String>,
}

impl Speaker {
    pub fn try_next(&mut self, home: &Home) -> bool {
        let text = format!("第 {} 句 🦞", self.accepted.len());
        let is_accepted = home.run(&["speak", &text]).status == Some(0);
        self.accepted.extend(is_accepted.then_some(text));
        is_accepted
    }

    /// Settles what is in doubt, then checks that each thing was said exactly once.
    pub fn check(mut self, home: &Home) {
        eventually("the last speech", || self.try_next(home).then_some(()));
        let seat = home.json(&["peek"])["you"]["seat"].take();
        let said = eventually("its echo", || {
            let events = home.all_events();
            let own =
                of_type(&events, "wandering_speech").into_iter().filter(|it| it["speaker_seat"] == seat);
            let said: Vec<_> = own.map(|speech| speech["text"].as_str().unwrap().to_owned()).collect();
            (said.last() == self.accepted.last()).then_some(said)
        });
        assert_eq!(said, self.accepted);
    }
}

/// Ends at once, with its inputs as its reason, which makes a line like no other.
fn echo() -> Vec<u8> {
    let echo = Guest::behavior("echo").manifest("inputs.additionalProperties = true");
    (echo.define("(global $length (mut i32) (i32.const 0))"))
        .start(
            "(memory.copy (i32.const 6000) (local.get 0) (local.get 1)) (global.set $length (local.get 1))",
        )
        .call("(call $end `completed` (i32.const 6000) (global.get $length) ``)")
        .build()
}

fn rejoin(home: &Home) -> Running {
    let owner = home.spawn(&["join"]);
    eventually("the game", || (home.run(&["behavior", "status"]).status == Some(0)).then_some(()));
    owner
}

/// Kills the Owner at random points of its start-up and of its commands, and checks what comes back.
fn survives_kills(home: &Home, mut owner: Running, kills: usize) {
    let mut random = fastrand::Rng::with_seed(SEED);
    let (mut speaker, mut committed) = (Speaker::default(), Vec::<Value>::new());
    let (mut outputs, mut errands, mut has_short) = (Vec::new(), 0, false);
    home.add_local_module("echo", echo());
    home.json(&["behavior", "start", "patrol", "--layer", "long"]);
    for kill in 0..kills {
        let is_in_start_up = kill % 5 == 4;
        if kill > 0 {
            owner = if is_in_start_up { home.spawn(&["join"]) } else { rejoin(home) };
        }
        if !is_in_start_up {
            let layers = layers(home);
            assert_eq!(layers.last().unwrap(), "long ccl/patrol", "kill {kill}");
            assert!(!has_short || layers[0] == "short ccl/wait", "kill {kill}: {layers:?}");
            has_short = kill % 2 == 0;
            if has_short {
                home.json(&[
                    "behavior",
                    "start",
                    "wait",
                    "--layer=short",
                    "--set=secs=3600",
                    "--timeout=3600",
                ]);
            }
        }
        let is_killed = AtomicBool::new(false);
        thread::scope(|scope| {
            scope.spawn(|| {
                while !is_killed.load(Ordering::Relaxed) && !is_in_start_up {
                    speaker.try_next(home);
                    if !has_short {
                        errands += 1;
                        home.run(&[
                            "behavior",
                            "start",
                            "echo",
                            "--layer=short",
                            &format!("--set=say=errand{errands}."),
                        ]);
                    }
                }
            });
            thread::sleep(Duration::from_micros(random.u64(..300_000)));
            owner.kill();
            is_killed.store(true, Ordering::Relaxed);
        });
        outputs.push(owner.lines());
        let now = home.all_events();
        assert!(now.starts_with(&committed), "kill {kill} lost or changed a committed event");
        committed = now;
    }

    let mut owner = rejoin(home);
    speaker.check(home);
    home.json(&["game", "quit"]);
    assert_eq!(owner.exit(), Some(0));
    outputs.push(owner.lines());
    let events = home.all_events();
    for once in ["role_assigned", "game_started"] {
        assert_eq!(of_type(&events, once).len(), 1, "{once}");
    }
    check_lines(home, &outputs, &events);
}

/// Each errand's end is told: on the Monitor or by `ccl events`, and twice only across a kill.
fn check_lines(home: &Home, outputs: &[Vec<String>], events: &[Value]) {
    let mut told = String::new();
    let mut settled = BTreeSet::new();
    for lines in outputs {
        for (index, line) in lines.iter().enumerate() {
            for (_, message) in told_in(line).into_iter().filter(|(_, message)| message.contains("errand")) {
                assert!(!settled.contains(&message), "told twice: {message}");
                told += &message;
                settled.extend((index + 1 < lines.len()).then_some(message));
            }
        }
    }
    while let Some(unread) = Some(home.json(&["events"])["events"].take()).filter(|it| it[0].is_object()) {
        told += &unread.to_string();
    }
    let reasons = of_type(events, "behavior_ended").into_iter().filter_map(|ended| ended["reason"].as_str());
    let errands: Vec<_> =
        reasons.filter_map(|reason| reason.find("errand").map(|at| &reason[at..])).collect();
    assert!(!errands.is_empty());
    for errand in errands {
        assert!(told.contains(&errand[..=errand.find('.').unwrap()]), "never told: {errand}");
    }
}

#[test]
fn fifty_kills_of_an_owner_and_its_embedded_arena_lose_and_repeat_nothing() {
    let (home, owner) = in_training(home!(), 5);
    survives_kills(&home, owner, 50);
}

#[test]
fn kills_of_an_owner_whose_game_goes_on_without_it_lose_and_repeat_nothing() {
    let operator = home!();
    let arena = operator.serve(ENDLESS, &["--speed", "5"]);
    let home = home!().playing_at(&arena.url, "mortal");
    let mut owner = home.spawn(&["start", "training", "dummy"]);
    owner.hear("game_started");
    survives_kills(&home, owner, 15);
    assert_eq!(of_type(&home.all_events(), "event_gap").len(), 0);
}

#[test]
fn a_reflex_does_not_outlast_a_kill_and_what_was_missed_fires_no_trigger() {
    let operator = home!();
    let arena = operator.serve(&format!("{ENDLESS}audio_radius = 9000\n"), &[]);
    let (home, friend) = (home!().playing_at(&arena.url, "mortal"), home!().playing_at(&arena.url, "friend"));
    home.add_local_module("freeze", Guest::behavior("freeze").build());
    let trigger = Guest::trigger("startled", "local/freeze").manifest("timeout_ms = 120000");
    home.add_local_module("startled", trigger.call(on_event("wandering_speech", fire("{}"))).build());
    home.json(&["trigger", "enable", "startled"]);
    let mut owner = home.spawn(&["start", "room"]);
    let _friends = friend.spawn(&["join", "room", home.stored("room_joined")["code"].as_str().unwrap()]);
    home.stored("room_changed");
    home.json(&["game", "start-room"]);
    friend.stored("game_started");
    owner.hear("game_started");

    friend.json(&["speak", "Boo"]);
    eventually("the reflex", || layers(&home).contains(&"reflex local/freeze".into()).then_some(()));
    owner.kill();
    friend.json(&["speak", "Anyone?"]);
    eventually("the echo", || (friend.stored("wandering_speech")["text"] == "Anyone?").then_some(()));
    let _owner = rejoin(&home);
    assert_eq!(home.stored("wandering_speech")["text"], "Anyone?");
    let events = home.all_events();
    let reflexes =
        |kind| of_type(&events, kind).into_iter().filter(|it| it["layer"] == "reflex").collect::<Vec<_>>();
    assert_eq!(reflexes("behavior_started").len(), 1);
    assert_eq!(reflexes("behavior_ended")[0]["reason"], "owner_restarted");
}

#[test]
fn a_game_that_ended_with_no_owner_is_told_at_the_next_join() {
    let operator = home!();
    let arena = operator.serve("seats = 6\ngame_secs = 15\n", &[]);
    let home = home!().playing_at(&arena.url, "mortal");
    let mut owner = home.spawn(&["start", "match"]);
    owner.hear("game_started");
    owner.kill();
    eventually("the end", || (home.json(&["load"])["participation"]["status"] == "idle").then_some(()));
    let mut owner = home.spawn(&["join"]);
    owner.hear("game_over");
    owner.hear("game_settled");
    assert_eq!(owner.exit(), Some(0));
}
