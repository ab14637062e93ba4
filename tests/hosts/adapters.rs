//! `_schema`, and the hidden commands that adapters run.

use serde_json::{Value, json};

use crate::*;

fn leaves(node: &Value) -> Vec<&Value> {
    let inner = list(&node["subcommands"]).iter().flat_map(leaves);
    inner.chain(Some(node).filter(|node| node["leaf"] == true)).collect()
}

#[test]
fn the_schema_lists_short_commands_that_exist_and_no_others() {
    let home = home!();
    let schema = home.json(&["_schema"]);
    let leaves = leaves(&schema);
    let mut groups = Vec::from_iter(leaves.iter().filter_map(|leaf| text(&leaf["path"]).split(' ').next()));
    groups.dedup();
    let expected = "load game events peek brief map speak vote aside review behavior perception trigger account \
        competition persona memory config";
    assert_eq!(groups.join(" "), expected);
    for leaf in &leaves {
        assert!(!["game start", "game training create", "config set"].contains(&text(&leaf["path"])));
        assert!(!text(&leaf["description"]).is_empty());
        assert!(list(&leaf["options"]).iter().all(|option| !text(&option["long"]).ends_with("-file")));
    }
    let register = leaves.iter().find(|leaf| leaf["path"] == "account register").unwrap();
    let invite_code = json!({
        "long": "--invite-code",
        "attributeName": "inviteCode",
        "flags": "--invite-code <CODE>",
        "description": "From the arena's operator",
        "takesValue": true,
        "mandatory": false,
        "defaultValue": null,
    });
    assert_eq!((&register["options"][2], &register["meta"]["sensitive"]), (&invite_code, &json!(true)));
    assert!(!home.workspace().exists());
}

#[test]
fn each_hidden_command_resumes_the_game_of_an_owner_that_crashed() {
    let home = quiet_home();
    let mut owner = home.spawn(&["game", "start"]);
    owner.hear("game_started");
    for command in ["start", "create-room", "join-room ABCD", "training create --mode dummy"] {
        owner.kill();
        let line = format!("game {command} --agent-type hermes --llm-model m");
        owner = home.spawn(&Vec::from_iter(line.split(' ')));
        owner.hear("owner_rejoined");
    }
    assert_eq!(count(&home.all_events(), "game_started"), 1);
}

#[test]
fn after_a_quit_only_hermes_is_kept_from_another_match() {
    let home = quiet_home();
    for has_owner in [false, true] {
        let mut owner = home.spawn(&["game", "create-room", "--agent-type", "other"]);
        owner.hear("room_joined");
        if !has_owner {
            owner.kill();
        }
        home.json(&["game", "quit"]);
        assert_eq!(home.json(&["game", "start", "--agent-type", "hermes"])["events"], json!(["notice"]));
    }
    home.spawn(&["game", "start", "--agent-type", "other"]).hear("game_started");
    home.spawn(&["game", "start", "--agent-type", "hermes"]).hear("owner_rejoined");
}
