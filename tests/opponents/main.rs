//! The bot in whole games, against the 0.8.0 bot and the tricks. The seeds are fixed, so no test can flake.
//!
//! These games are few, so they notice only a large loss of strength. `measure.py` measures it.

use std::collections::BTreeSet;

use ccl_test_support::{home, repository};
use serde_json::{Value, json};

fn opponent(name: &str) -> String {
    repository().join(format!("tests/opponents/{name}.wasm")).display().to_string()
}

/// Plays games in which no module may fault.
#[track_caller]
fn play(games: u32, options: &[&str]) -> Value {
    let run = home!().json(&[&["arena", "run", "--json", "--games", &games.to_string()], options].concat());
    assert_eq!(run["fault_details"], json!([]));
    run
}

fn wins(run: &Value, winner: &str) -> u64 {
    run["wins"][winner].as_u64().unwrap_or(0)
}

fn digests(run: &Value) -> Vec<String> {
    run["games"].as_array().into_iter().flatten().map(|game| game["digest"].to_string()).collect()
}

#[test]
fn the_bot_beats_the_old_one_as_a_crab_at_a_table_of_old_bots() {
    let old = opponent("autoplay-0.8.0");
    let wins_of =
        |seat| wins(&play(80, &["--role", "crab_generic", "--opponents", &old, "--seat", seat]), "crab");
    let (before, now) = (wins_of(&old), wins_of("autoplay"));
    assert!(now > before, "{now} wins, against {before}");
}

#[test]
fn the_tricks_that_beat_the_old_bot_lose_to_this_one() {
    let tricks = opponent("tricks");
    for (role, winner, walk, talk) in [
        ("crab_generic", "crab", "walk=plain_view", "talk=stack_and_suspect_all"),
        ("neutral_paradise_fish", "neutral_paradise_fish", "walk=still", "talk=accuse_all"),
    ] {
        let honest = wins(&play(60, &["--role", role]), winner);
        let tricked =
            wins(&play(60, &["--role", role, "--seat", &tricks, "--set", walk, "--set", talk]), winner);
        assert!(tricked <= honest, "{talk} won {tricked}, and the bot {honest}");
    }
}

#[test]
fn with_no_trick_the_tricks_module_is_the_bot() {
    assert_eq!(digests(&play(3, &["--seat", &opponent("tricks")])), digests(&play(3, &[])));
}

#[test]
fn each_style_and_level_plays_its_own_game() {
    let choices = ["style=steady", "style=social", "style=curious", "style=bold", "level=easy"];
    let games = choices.map(|choice| digests(&play(3, &["--set", choice])));
    assert_eq!(BTreeSet::from(games).len(), choices.len());
}

#[test]
fn the_halves_play_a_seat_between_them_and_nothing_of_theirs_is_refused() {
    let run = play(10, &["--seat", "roam,debate", "--opponents", "roam,debate"]);
    for (id, sent) in [("ccl/roam", ["move", "kill"]), ("ccl/debate", ["speech", "vote"])] {
        let stats = &run["modules"][id];
        assert!(sent.iter().all(|action| stats["actions"][action].as_u64() > Some(0)), "{stats}");
        assert!(stats["refusals"].get("not_granted").is_none(), "{stats}");
    }
    assert_eq!(run["modules"]["ccl/debate"]["refusals"], json!({}));
}

#[test]
fn the_bot_plays_other_sizes_roles_and_maps() {
    let home = home!();
    let three_crabs = r#"roles = ["crab_generic", "crab_generic", "crab_generic", "shrimp_warrior", "shrimp_warrior",
        "shrimp_pistol", "shrimp_generic", "shrimp_generic", "shrimp_generic", "shrimp_generic"]"#;
    for rules in ["seats = 6", "seats = 8", "seats = 12", "kill_cooldown_secs = 5", three_crabs] {
        let file = home.write("rules.toml", rules).display().to_string();
        let run = play(8, &["--rules", &file, "--map", "random"]);
        assert_eq!(wins(&run, "draw"), 0, "{rules}");
        assert!(run["votes"]["by_lobsters"].as_u64() > Some(0), "{rules}");
    }
}
