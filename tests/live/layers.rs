//! The meeting layer, and a Trigger that fires without end.

use ccl_test_support::guest::{Guest, act, fire, on_event};
use ccl_test_support::{eventually, home};
use serde_json::json;

use crate::{in_training, layers, of_type};

#[test]
fn the_meeting_layer_outlasts_its_owner_and_speaks_and_votes_on_a_random_map() {
    let operator = home!();
    operator.write("deal.json", r#"{"roles": {"1": "crab_generic"}}"#);
    let rules = "seats = 8\nspeed = 1\nkill_cooldown_secs = 0\nkill_range = 300\ngame_secs = 80000\n\
        roles = ['crab_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic', \
        'shrimp_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic']\n";
    let arena = operator.serve(rules, &["--deal", "deal.json", "--speed", "5", "--map", "random"]);
    let home = home!().playing_at(&arena.url, "talker");
    let speech = on_event("speech_your_turn", act("speech", 0, "Not me."));
    let talker = Guest::behavior("talk").actions(&["speech", "vote"]);
    home.add_local_module(
        "talk",
        talker.call(speech + &on_event("vote_phase_start", act("vote", 0, ""))).build(),
    );

    let mut owner = home.spawn(&["start", "match"]);
    owner.hear("game_started");
    let mute = home.json(&["behavior", "start", "patrol", "--layer", "meeting"]);
    assert!(mute["warnings"][0].as_str().unwrap().contains("ccl/patrol"), "{mute}");
    assert_eq!(home.json(&["behavior", "start", "talk", "--layer", "meeting"])["layer"], "meeting");
    assert_eq!(home.error(&["behavior", "cancel"])["code"], "NOTHING_TO_CANCEL");
    owner.kill();
    let mut owner = home.spawn(&["join"]);
    owner.hear("owner_rejoined");
    assert_eq!(layers(&home), ["meeting local/talk", "fallback ccl/do-tasks"]);

    home.json(&["behavior", "start", "hunt", "--layer", "short", "--set", "max_witnesses=9"]);
    home.stored("meeting_ended");
    let events = home.all_events();
    let own = of_type(&events, "meeting_speech").into_iter().find(|speech| speech["speaker_seat"] == 1);
    assert_eq!(own.unwrap()["text"], "Not me.");
    assert!(of_type(&events, "vote_cast").iter().any(|vote| vote["voter_seat"] == 1));
}

#[test]
fn a_trigger_that_always_fires_yields_to_a_cancel_and_is_named() {
    let home = home!();
    home.add_local_module(
        "nag",
        Guest::trigger("nag", "ccl/patrol").manifest("timeout_ms = 120000").call(fire("{}")).build(),
    );
    let (home, mut owner) = in_training(home, 5);
    home.json(&["behavior", "start", "autoplay", "--layer", "meeting"]);
    home.json(&["trigger", "enable", "nag"]);
    eventually("the reflex", || (home.json(&["behavior", "status"])["in_control"] == "reflex").then_some(()));
    assert_eq!(home.json(&["behavior", "cancel"])["trigger"], "local/nag");
    let heard = owner.hear("trigger_paused");
    assert!(heard.contains("local/nag") && heard.contains("ccl trigger disable"), "{heard}");

    let ended = home.json(&["behavior", "start", "wait", "--layer", "short", "--set", "secs=6", "--wait"]);
    assert_eq!(ended["status"], "completed");
    let cancelled = home.json(&["behavior", "cancel", "--layer", "meeting"]);
    assert_eq!((&cancelled["behavior"], &cancelled["status"]), (&json!("ccl/autoplay"), &json!("cancelled")));
    let events = home.all_events();
    assert_eq!(of_type(&events, "behavior_started").iter().filter(|it| it["layer"] == "reflex").count(), 1);
}
