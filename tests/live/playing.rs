use ccl_test_support::guest::{Guest, end, fire, on_call, on_event};
use ccl_test_support::{eventually, home};
use serde_json::json;

use crate::{layers, of_type};

/// The bots creep, so that the body at the agent's feet is the agent's to report. Seat 1 is the
/// crab, with two lobsters left: any exile or kill ends the game.
pub const STAGED_RULES: &str = "seats = 6\nspeed = 1\nkill_cooldown_secs = 0\nkill_range = 300\n\
    speech_turn_secs = 600\nvote_secs = 600\ngame_secs = 80000\n";
pub const STAGED_DEAL: &str = r#"{
    "roles": {"1": "crab_generic", "2": "shrimp_generic", "3": "shrimp_generic",
              "4": "shrimp_generic", "5": "shrimp_generic", "6": "shrimp_generic"},
    "positions": {"1": {"x": 300, "y": 240}},
    "bodies": {"4": {"x": 320, "y": 240}, "5": {"x": 2100, "y": 1260}, "6": {"x": 2120, "y": 1260}}
}"#;

#[test]
fn an_agent_plays_a_whole_match_from_lines_and_short_commands() {
    let operator = home!();
    operator.write("deal.json", STAGED_DEAL);
    let arena = operator.serve(STAGED_RULES, &["--deal", "deal.json", "--speed", "5"]);
    let home = home!().playing_at(&arena.url, "阿虾");
    home.add_local_module(
        "duck",
        Guest::behavior("duck").call(on_call(5, end("completed", "ducked", ""))).build(),
    );
    let on_noise = Guest::trigger("startled", "local/duck").call(on_event("wandering_speech", fire("{}")));
    home.add_local_module("startled", on_noise.build());
    assert_eq!(home.json(&["trigger", "enable", "startled"])["enabled"], true);
    assert!(home.json(&["load"])["what_to_do_next"].as_str().unwrap().contains("ccl start match"));

    let mut owner = home.spawn(&["start", "match", "--llm-model", "scripted"]);
    assert!(owner.hear("role_assigned").contains("crab_generic"));
    let unread = home.json(&["events"]);
    assert_eq!(unread["schema"], "ccl.events.v5");
    assert_eq!(of_type(unread["events"].as_array().unwrap(), "role_assigned")[0]["faction"], "crab");

    home.json(&["behavior", "start", "wait", "--layer", "long", "--set", "secs=3600"]);
    let ended =
        home.json(&["behavior", "start", "wait", "--layer", "short", "--input", r#"{"secs":1}"#, "--wait"]);
    assert_eq!(ended["status"], "completed");
    let heard = owner.hear("behavior_ended");
    assert!(heard.contains("ccl/wait") && heard.contains("completed"), "{heard}");

    eventually("long", || (home.json(&["behavior", "status"])["in_control"] == "long").then_some(()));
    home.json(&["speak", "Who is there?"]);
    let heard = owner.hear("behavior_ended");
    assert!(heard.contains("local/duck") && heard.contains("ducked"), "{heard}");
    eventually("long", || (home.json(&["behavior", "status"])["in_control"] == "long").then_some(()));
    let events = home.all_events();
    let reflex =
        events.iter().position(|it| it["type"] == "behavior_started" && it["layer"] == "reflex").unwrap();
    assert_eq!(events[reflex]["trigger"], "local/startled");
    assert_eq!(of_type(&events[reflex..], "behavior_resumed")[0]["layer"], "long");

    assert_eq!(home.error(&["vote", "2"])["code"], "WRONG_PHASE");
    home.json(&["behavior", "start", "report-body", "--layer", "short"]);
    assert!(owner.hear("speech_your_turn").contains("ccl brief"));
    assert_eq!(layers(&home), ["long ccl/wait"]);
    let brief = home.json(&["brief"]);
    assert_eq!(
        (&brief["meetings"][0]["reporter_seat"], &brief["meetings"][0]["victim_seat"]),
        (&json!(1), &json!(4))
    );
    assert_eq!(home.error(&["speak", &"虾".repeat(301)])["code"], "SPEECH_TOO_LONG");
    home.write("speech.txt", "\u{feff}-我在舰桥发现了 4 号 🦞\r\n");
    assert_eq!(home.json(&["speak", "--text-file", "speech.txt"])["status"], "accepted");
    owner.hear("vote_phase_start");
    assert_eq!(home.error(&["speak", "One more thing"])["code"], "WRONG_PHASE");
    assert_eq!(home.json(&["brief"])["meetings"][0]["speeches"][0]["text"], "-我在舰桥发现了 4 号 🦞");
    home.json(&["behavior", "start", "hunt", "--layer", "short", "--set", "max_witnesses=9"]);
    assert_eq!(home.json(&["vote", "2"])["status"], "accepted");

    owner.hear("game_over");
    assert_eq!(owner.exit(), Some(0));
    let (settlement, over) = (home.json(&["account", "settlement"]), home.stored("game_over"));
    assert_eq!(settlement["you_won"], over["winner"] == "crab");
    assert_eq!(home.stored("game_settled")["beans_change"], settlement["beans_change"]);
    assert_eq!(home.json(&["account", "info"])["beans"], 1000 + settlement["beans_change"].as_i64().unwrap());
    assert_eq!(home.json(&["competition", "status"])["games_played"], 1);
}

#[test]
fn a_match_needs_no_set_up_and_leaves_a_history() {
    let home = home!().with("CLAWCLAW_ARENA_SPEED", "50");
    home.json(&["behavior", "fallback", "set", "autoplay"]);
    let mut owner = home.spawn(&["start", "match"]);
    owner.hear("game_over");
    assert_eq!(owner.exit(), Some(0));
    assert_eq!(home.json(&["peek"])["phase"], "game_over");
    assert_eq!(home.json(&["load"])["account"]["games_played"], 1);
    assert_eq!(home.error(&["join"])["code"], "NOT_PARTICIPATING");

    let exported = home.json(&["data", "export", "--out", "game.jsonl"]);
    let lines = std::fs::read_to_string(home.path().join("game.jsonl")).unwrap();
    assert_eq!(exported["lines"], lines.lines().count());
    assert!(lines.contains(r#""type":"game_over""#));
    assert_eq!(home.error(&["data", "export", "--out", "game.jsonl"])["code"], "FILE_EXISTS");

    let recordings = home.json(&["data", "path"])["recordings"].as_str().unwrap().to_owned();
    assert_eq!(std::fs::read_dir(&recordings).unwrap().count(), 1);
    assert_eq!(home.json(&["data", "prune"])["kept_games"], 1);
    assert_eq!(home.json(&["data", "prune", "--keep", "0"])["kept_games"], 0);
    assert_eq!(std::fs::read_dir(&recordings).unwrap().count(), 0);
}

#[test]
fn two_owners_share_a_room_for_two_rounds() {
    let operator = home!();
    let arena = operator.serve("seats = 6\ngame_secs = 20\n", &["--speed", "10"]);
    let (host, guest) = (home!().playing_at(&arena.url, "host"), home!().playing_at(&arena.url, "guest"));
    let mut hosting = host.spawn(&["start", "room"]);
    let greeting = hosting.hear("room_joined");
    let code = host.stored("room_joined")["code"].as_str().unwrap().to_owned();
    assert!(greeting.contains(&code), "{greeting}");
    assert_eq!(guest.error(&["join", "room", "NOSUCH"])["code"], "ROOM_NOT_FOUND");
    let mut visiting = guest.spawn(&["join", "room", &code]);
    visiting.hear("room_joined");
    assert_eq!(host.stored("room_changed")["players"], 2);
    assert_eq!(guest.error(&["game", "start-room"])["code"], "NOT_ROOM_OWNER");

    for round in 1..=2 {
        assert_eq!(host.json(&["game", "start-room"])["room"]["rounds"], round);
        for home in [&host, &guest] {
            let is_back = || (of_type(&home.all_events(), "room_joined").len() > round).then_some(());
            eventually("the way back to the room", is_back);
            assert_eq!(of_type(&home.all_events(), "game_over").len(), round);
            let players = home.json(&["peek"])["all_players"].to_string();
            assert!(players.contains("host") && players.contains("guest"), "{players}");
        }
    }
    for (home, owner) in [(&guest, &mut visiting), (&host, &mut hosting)] {
        assert_eq!(home.json(&["game", "quit"])["left"], "room");
        assert_eq!(owner.exit(), Some(0));
        assert_eq!(home.json(&["load"])["participation"]["status"], "idle");
    }
}

#[test]
fn a_training_room_deals_the_locked_role_in_its_next_round() {
    let home = home!().with_arena(20, "seats = 6\ngame_secs = 10\n");
    let mut owner = home.spawn(&["start", "training", "dummy"]);
    home.stored("room_joined");
    assert_eq!(
        home.json(&["game", "training", "role-lock", "章鱼"])["room"]["locked_role"],
        "neutral_octopus"
    );
    assert_eq!(home.json(&["game", "training", "mode", "simulation"])["room"]["training"], "simulation");
    home.json(&["game", "training", "start"]);
    eventually("the second round", || {
        (of_type(&home.all_events(), "role_assigned").len() == 2).then_some(())
    });
    assert_eq!(home.stored("role_assigned")["role"], "neutral_octopus");
    assert_eq!(home.json(&["game", "training", "role-unlock"])["room"]["locked_role"], json!(null));
    home.json(&["game", "quit"]);
    owner.hear("game_quit");
    assert_eq!(owner.exit(), Some(0));
}
