//! Playing with a detached Owner and `ccl next`.

use std::fs::File;

use ccl_test_support::{Home, Ran, home};
use serde_json::{Value, json};

use crate::{ENDLESS, of_type};

/// The player, as the crab, can kill at once, and the bots stay where all begin.
const STANDING: &str = "seats = 8\nspeed = 1\nkill_cooldown_secs = 0\nkill_range = 300\n\
    speech_turn_secs = 1\nvote_secs = 1\ngame_secs = 80000\nroles = ['crab_generic', 'shrimp_generic', \
    'shrimp_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic']";

/// A detached Owner is no child of the test, so it is told to leave.
pub struct Detached(pub Home);

impl Drop for Detached {
    fn drop(&mut self) {
        self.0.run(&["game", "quit"]);
    }
}

#[track_caller]
pub fn next_until(home: &Home, due: &str) -> Value {
    for _ in 0..30 {
        let next = home.json(&["next"]);
        if next["due"] == due {
            return next;
        }
        assert!(next["due"] == "plan" || next["due"] == "nothing", "{next}");
    }
    panic!("{due} never came");
}

#[test]
fn a_script_plays_whole_matches_and_misses_no_turn() {
    let Detached(home) =
        &Detached(home!().with_arena(100, "seats = 8\nspeech_turn_secs = 9000\nvote_secs = 9000"));
    for _ in 0..3 {
        assert_eq!(home.json(&["start", "match", "--detach"])["status"], "started");
        let mut has_begun = false;
        loop {
            let next = home.json(&["next"]);
            match next["due"].as_str().unwrap() {
                "speech" => drop(home.json(&["speak", "I was doing tasks."])),
                "vote" => drop(home.json(&["vote", "skip"])),
                "plan" if !std::mem::replace(&mut has_begun, true) => {
                    drop(home.run(&["behavior", "start", "roam", "--layer", "long"]))
                }
                "game_over" => break,
                _ => {}
            }
            assert!(!next["events"].to_string().contains("\\\""), "{next}");
        }
        assert!(has_begun);
    }
    let events = home.all_events();
    let sent =
        |action: &str| of_type(&events, "action_sent").iter().filter(|it| it["action"] == action).count();
    assert!(sent("speech") > 0 && sent("speech") == of_type(&events, "speech_your_turn").len());
    assert_eq!((sent("vote"), of_type(&events, "game_over").len()), (sent("speech"), 3));
    assert_eq!(home.json(&["review", "--all"])["games"], 3);
}

#[test]
fn next_says_nothing_in_one_line_and_a_failed_start_is_told_by_the_command_that_detaches() {
    let Detached(home) = &Detached(home!().with_arena(1, ENDLESS));
    assert!(home.error(&["next"])["hint"].as_str().unwrap().contains("--detach"));
    assert_eq!(home.error(&["join", "room", "NOSUCH", "--detach"])["code"], "ROOM_NOT_FOUND");
    home.json(&["start", "training", "dummy", "--detach", "--role", "neutral_octopus"]);
    assert_eq!(next_until(home, "plan")["you"]["role"], "neutral_octopus");
    assert_eq!(home.run(&["next", "--timeout", "0.1"]).stdout, "{\"due\":\"nothing\"}\n");
    assert_eq!(home.error(&["start", "match", "--detach"])["code"], "OWNER_ALREADY_RUNNING");
    assert_eq!(home.error(&["game", "fast-forward"])["code"], "PLAYER_ALIVE");
}

#[test]
fn a_patient_turn_stays_due_through_slips_and_what_was_meant_is_done() {
    let Detached(home) = &Detached(home!().with_arena(50, STANDING));
    home.json(&["start", "training", "easy", "--detach", "--patient", "--role", "crab_generic"]);
    let own_seat = next_until(home, "plan")["you"]["seat"].as_u64().unwrap();
    home.run(&["behavior", "start", "hunt", "--layer", "short", "--set", "max_witnesses=9"]);
    let speech = next_until(home, "speech");
    assert_eq!(speech["brief"], home.json(&["brief"]));

    // A turn lasts 20 ms here, which each of these commands outlasts.
    for slip in [&["speak", "--file"][..], &["speak", "--text=hello"], &["speak", "-"], &["speak", "--stdin"]]
    {
        home.error(slip);
        assert_eq!(home.json(&["next"])["due"], "speech", "{slip:?}");
    }
    let piped = File::open(home.write("piped.txt", "- I was in the lab\n")).unwrap();
    assert_eq!(Ran::of(home.command(&["speak", "-"]).stdin(piped)).json()["status"], "accepted");

    let vote = next_until(home, "vote");
    let speeches = vote["brief"]["meetings"][0]["speeches"].as_array().unwrap();
    assert!(speeches.iter().any(|it| it["text"] == "- I was in the lab"), "{vote}");
    home.error(&["vote", "not 3"]);
    assert_eq!(home.json(&["next"])["due"], "vote");
    let full_width = char::from_u32(u32::from('０') + own_seat as u32).unwrap();
    home.json(&["vote", &format!("{full_width}号")]);
    assert_eq!(home.stored("action_sent")["seat"], json!(own_seat));
    next_until(home, "game_over");
}

#[test]
fn speech_comes_from_a_pipe_in_each_spelling_and_may_begin_with_a_dash() {
    let (home, _owner) = crate::training();
    for (arguments, said) in [
        (&["--stdin"][..], "piped"),
        (&["--text-file", "-"], "piped"),
        (&["-3 is lying"], "-3 is lying"),
        (&["--- no idea"], "--- no idea"),
        (&["--", "--stdin"], "--stdin"),
    ] {
        let piped = File::open(home.write("piped.txt", "piped\r\n")).unwrap();
        let ran = Ran::of(home.command(&[&["speak"], arguments].concat()).stdin(piped));
        assert_eq!(ran.json()["status"], "accepted", "{ran:?}");
        assert_eq!(home.stored("action_sent")["text"], said);
    }
}
