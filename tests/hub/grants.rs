//! What runs is what was installed, on the terms that were stored.

use std::fs;

use ccl_test_support::guest::Guest;
use serde_json::json;

use crate::people::{Author, SCOUT, edit_json, release, scout, text};

#[test]
fn an_action_beyond_the_stored_grant_is_refused_whatever_the_manifest_says() {
    let author = Author::new();
    author.publish(scout("1.0.0", &["move", "think"]));
    let player = author.player();
    player.json(&["hub", "install", SCOUT]);
    edit_json(&player.account_folder().join("loadout.json"), |loadout| {
        loadout["modules"][SCOUT]["current"]["actions"] = json!(["move"]);
    });
    assert_eq!(
        player.json(&["module", "check", SCOUT, "--json"])["manifest"]["actions"],
        json!(["move", "think"])
    );
    assert_eq!(player.json(&["behavior", "info", SCOUT])["actions"], json!(["move"]));

    player.write("brief.toml", "game_secs = 10");
    let headless = player.json(&["arena", "run", "--seat", SCOUT, "--rules", "brief.toml", "--json"]);
    assert_eq!(headless["modules"][SCOUT]["refusals"], json!({"not_granted": 1}), "{headless}");
    let _owner = player.begin_game();
    assert_eq!(player.run_scout(), "refused");
}

#[test]
fn a_file_that_no_longer_matches_its_digest_does_not_run_until_it_is_installed_again() {
    let author = Author::new();
    author.publish(scout("1.0.0", &["think"]));
    let player = author.player();
    let sha256 = player.json(&["hub", "install", SCOUT])["sha256"].take();
    let file = player.account_folder().join(format!("installed/{}.wasm", text(&sha256)));
    let other_code = release(&Guest::behavior("idle").actions(&["think"]), SCOUT, "1.0.0", |_| ());
    fs::write(&file, &other_code).unwrap();
    assert_eq!(player.json(&["behavior", "list"])["unusable"][0]["code"], "MODULE_CHANGED");
    assert_eq!(player.error(&["arena", "run", "--seat", SCOUT, "--json"])["code"], "MODULE_CHANGED");

    player.json(&["hub", "install", SCOUT]);
    let _owner = player.begin_game();
    // Nor does it run when the Owner reloads in the middle of a game, whatever the loadout has by then.
    author.publish(scout("1.1.0", &["think"]));
    player.json(&["hub", "update"]);
    fs::write(&file, &other_code).unwrap();
    player.json(&["behavior", "idle", "100"]);
    assert_eq!(player.run_scout(), "1.0.0");
}

#[test]
fn a_reflex_gains_nothing_from_an_update_until_its_trigger_is_enabled_again() {
    let author = Author::new();
    let jumpy = |version, bound| release(&Guest::trigger("jumpy", bound), "alice/jumpy", version, |_| ());
    author.publish(scout("1.0.0", &["move"]));
    author.publish(jumpy("1.0.0", SCOUT));
    let player = author.player();
    player.json(&["hub", "install", "scout"]);
    player.json(&["hub", "install", "jumpy"]);
    player.json(&["trigger", "enable", "jumpy"]);

    author.publish(scout("2.0.0", &["move", "kill"]));
    player.json(&["hub", "update", "--allow", "kill"]);
    assert_eq!(player.json(&["trigger", "info", "jumpy"])["actions"], json!(["move"]));
    assert_eq!(player.json(&["trigger", "enable", "jumpy"])["actions"], json!(["move", "kill"]));

    author.publish(jumpy("2.0.0", "ccl/hunt"));
    let error = player.error(&["hub", "update"]);
    assert!(error["code"] == "CONSENT_REQUIRED" && text(&error["message"]).ends_with("ccl/hunt"), "{error}");
    assert_eq!(player.json(&["hub", "update", "--allow", "ccl/hunt"])["updated"][0]["enabled"], false);
}
