use std::fs;

use ccl_test_support::guest::{Guest, act, on_event};
use serde_json::{Value, json};

use crate::{ONE_CRAB, arena, lab, printed};

/// The cause that it has most often beyond the bot.
#[track_caller]
fn assert_gap(result: &Value, cause: &str) -> Value {
    assert_eq!(result["largest_gap"]["cause"], cause, "{result}");
    result["largest_gap"].clone()
}

#[test]
fn a_crab_that_confesses_is_shot_and_the_command_opens_that_game() {
    let home = lab();
    let confession = on_event("speech_your_turn", act("speech", 0, "I killed them. I am the crab."));
    let talker = Guest::behavior("confess").actions(&["speech", "vote"]).call(confession);
    home.write("my talk.wasm", talker.call(on_event("vote_phase_start", act("vote", 0, ""))).build());
    let modules = ["arena", "explain", "roam,my talk.wasm", "--role", "crab_generic"];
    let gap = assert_gap(&home.json(&[&modules[..], &["--games", "80", "--json"]].concat()), "killed");
    // The bots dare not exile one who may be the fish, and killing it costs them nothing.
    assert!(gap["by"] == "shrimp_pistol" || gap["by"] == "shrimp_warrior", "{gap}");

    let command = gap["examples"][0]["command"].as_str().unwrap();
    let seed = gap["seeds"][0].to_string();
    assert_eq!(command, format!("ccl arena explain 'roam,my talk.wasm' --role crab_generic --open {seed}"));
    let game = home.json(&[&modules[..], &["--open", &seed, "--json"]].concat());
    assert_eq!((&game["cause"], &game["tick"]), (&gap["cause"], &gap["examples"][0]["tick"]));
    assert!(game["lessons"].to_string().contains("you were killed by"), "{game}");
    let recording = game["recording"].as_str().unwrap();
    assert_eq!(home.json(&["review", recording])["seat"], game["seat"]);
    assert_eq!(home.json(&["replay", recording, "--json"])["focus"], game["seat"]);
}

#[test]
fn a_team_that_ignores_emergencies_loses_to_them() {
    let home = lab();
    // The crab raises its alarm just before its kill is ready.
    home.write("alarms.toml", format!("seats = 6\nkill_cooldown_secs = 150\ngame_secs = 400\n{ONE_CRAB}"));
    let line = "explain patrol,debate --role shrimp_generic --team --rules alarms.toml --games 20";
    assert_gap(&home.json(&arena(&format!("{line} --json"))), "emergency");
    assert!(printed(&home, line).contains("an emergency ran out"));
}

#[test]
fn a_shrimp_that_walks_alone_is_killed_alone() {
    let line = "explain patrol,debate --role shrimp_generic --games 60 --json";
    let gap = assert_gap(&lab().json(&arena(line)), "killed");
    assert!(gap["alone"].as_u64().unwrap() * 2 > gap["games"].as_u64().unwrap(), "{gap}");
}

#[test]
fn a_fault_is_the_cause_of_a_game_that_is_lost_after_it() {
    let result = lab().json(&arena("explain broken.wasm --rules instant.toml --games 10 --json"));
    assert!(result["roles"].as_object().unwrap().values().all(|role| role["losses"][0]["cause"] == "fault"));
}

#[test]
fn facts_are_one_flat_line_for_each_seat_of_each_game() {
    let home = lab();
    let run =
        home.json(&arena("run --games 4 --rules small.toml --seat idle.wasm --facts out/facts.jsonl --json"));
    let text = fs::read_to_string(home.path().join("out/facts.jsonl")).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.len(), 24);
    for (index, line) in lines.iter().enumerate() {
        let (game, seat, fields) = (&run["games"][index / 6], index % 6, line.as_object().unwrap());
        assert_eq!(
            json!([line["seed"], line["seat"], line["role"]]),
            json!([game["seed"], seat + 1, game["roles"][seat]])
        );
        assert_eq!(line["modules"] == "local/idle", seat == 0);
        assert!(fields.keys().eq(lines[0].as_object().unwrap().keys()));
        assert!(fields.values().all(|value| !value.is_array() && !value.is_object()));
    }
    let kills: u64 = lines.iter().map(|line| line["kills"].as_u64().unwrap()).sum();
    assert!(kills > 0 && lines.iter().filter(|line| line["death"] == "killed").count() as u64 == kills);
}
