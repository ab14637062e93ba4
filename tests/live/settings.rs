//! Steering Behaviors, and settings that a running Owner takes up.

use ccl_test_support::guest::{Guest, act, fire};
use ccl_test_support::{eventually, home};
use serde_json::json;

use crate::{in_training, layers, of_type, training};

#[test]
fn a_short_times_out_or_is_cancelled_and_the_agent_is_told_which() {
    let (home, _owner) = training();
    let wait = ["behavior", "start", "wait", "--layer", "short", "--set", "secs=3600"];
    assert_eq!(home.json(&[&wait[..], &["--timeout", "1", "--wait"]].concat())["status"], "timed_out");
    let mut waiting = home.spawn(&[&wait[..], &["--timeout", "3600", "--hold", "3600", "--wait"]].concat());
    eventually("the short", || layers(&home).contains(&"short ccl/wait".into()).then_some(()));
    assert_eq!(home.json(&["behavior", "cancel"])["status"], "cancelled");
    assert_eq!(waiting.exit(), Some(0));
    assert!(waiting.lines()[0].contains("cancelled"));
    assert_eq!(home.json(&["behavior", "status"])["why_none"], "idle");
    assert_eq!(home.error(&["behavior", "cancel"])["code"], "NOTHING_TO_CANCEL");
}

#[test]
fn wrong_inputs_are_refused_before_anything_starts() {
    let home = home!();
    let start =
        |rest: &[&str]| home.error(&[&["behavior", "start", "follow", "--layer", "short"], rest].concat());
    assert_eq!(start(&["--set", "seat=0"])["code"], "INPUT_INVALID");
    assert_eq!(start(&["--input", "{seat:3}"])["code"], "JSON_INVALID");
    assert_eq!(start(&["--input-file", "absent.json"])["code"], "FILE_NOT_FOUND");
    let utf16: Vec<u8> = "\u{feff}{\"seat\": 3}\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    home.write("saved.json", utf16);
    assert_eq!(start(&["--input-file", "saved.json"])["code"], "OWNER_NOT_RUNNING");
    assert_eq!(home.error(&["behavior", "start", "patrol", "--layer", "long", "--wait"])["code"], "USAGE");
}

#[test]
fn idle_and_fallback_are_set_with_no_owner_and_changed_under_one() {
    let home = home!();
    assert_eq!(home.json(&["behavior", "idle", "1200"])["idle_ms"], 1200);
    assert_eq!(home.error(&["behavior", "fallback", "set", "follow"])["code"], "INPUT_INVALID");
    home.json(&["behavior", "fallback", "set", "patrol"]);
    let (home, _owner) = in_training(home, 5);
    assert_eq!(layers(&home), ["fallback ccl/patrol"]);

    let role = home.json(&["peek"])["you"]["role"].as_str().unwrap().to_owned();
    let fallbacks = home.json(&["behavior", "fallback", "none", "--role", &role])["fallbacks"].take();
    assert_eq!(fallbacks.as_object().unwrap().values().filter(|it| **it == "ccl/patrol").count(), 5);
    eventually("a stop", || {
        (layers(&home).is_empty() && home.json(&["peek"])["you"]["currently_moving"] == false).then_some(())
    });
    home.json(&["behavior", "fallback", "default"]);
    eventually("the default", || (layers(&home) == ["fallback ccl/do-tasks"]).then_some(()));
}

#[test]
fn disabling_a_behavior_ends_it_and_makes_its_trigger_unusable() {
    let (home, _owner) = training();
    home.add_local_module("eager", Guest::trigger("eager", "ccl/patrol").build());
    home.json(&["behavior", "start", "patrol", "--layer", "long"]);
    assert_eq!(home.json(&["behavior", "disable", "patrol"])["enabled"], false);
    eventually("its end", || (!layers(&home).contains(&"long ccl/patrol".into())).then_some(()));
    assert_eq!(home.error(&["behavior", "start", "patrol", "--layer", "long"])["code"], "BEHAVIOR_DISABLED");
    assert_eq!(home.json(&["trigger", "list"])["unusable"][0]["code"], "BEHAVIOR_DISABLED");
    assert_eq!(home.error(&["trigger", "enable", "eager"])["code"], "BEHAVIOR_DISABLED");
}

#[test]
fn a_reflex_keeps_the_grant_that_its_trigger_was_enabled_with() {
    let home = home!();
    let herald = Guest::behavior("herald").call(act("speech", 0, "Hear ye"));
    home.add_local_module("herald", herald.clone().actions(&["move"]).build());
    home.add_local_module("eager", Guest::trigger("eager", "local/herald").call(fire("{}")).build());
    assert_eq!(home.json(&["trigger", "list"])["triggers"][0]["enabled"], false);
    assert_eq!(home.json(&["trigger", "enable", "eager"])["actions"], json!(["move"]));
    home.add_local_module("herald", herald.actions(&["move", "speech"]).build());

    let (home, _owner) = in_training(home, 5);
    assert_eq!(home.stored("behavior_ended")["status"], "timed_out");
    assert_eq!(of_type(&home.all_events(), "wandering_speech").len(), 0);
    assert_eq!(home.json(&["trigger", "enable", "eager"])["actions"], json!(["move", "speech"]));
    assert_eq!(home.stored("wandering_speech")["text"], "Hear ye");
}

#[test]
fn a_triggers_inputs_are_checked_merged_and_reset() {
    let home = home!();
    let inputs =
        "[inputs]\nrequired = ['near']\nproperties.near.type = 'integer'\nproperties.rooms.type = 'array'";
    home.add_local_module("picky", Guest::trigger("picky", "ccl/flee").manifest(inputs).build());
    assert_eq!(home.error(&["trigger", "enable", "picky"])["code"], "INPUT_INVALID");
    assert_eq!(home.error(&["trigger", "configure", "picky", "--set", "near=far"])["code"], "INPUT_INVALID");
    home.json(&["trigger", "configure", "picky", "--set", "near=3"]);
    let merged = home.json(&["trigger", "configure", "picky", "--set", "rooms=lab,bridge"]);
    assert_eq!(merged["configured"], json!({"near": 3, "rooms": ["lab", "bridge"]}));
    let reset = home.json(&["trigger", "configure", "picky", "--reset", "--input", r#"{"near":5}"#]);
    assert_eq!(reset["configured"], json!({"near": 5}));
}

#[test]
fn a_faulting_or_unloadable_module_is_reported_and_the_game_goes_on() {
    let home = home!();
    home.add_local_module("fragile", Guest::perception("fragile", &[]).call("unreachable").build());
    home.add_local_module("needy", Guest::behavior("needy").component(r#"(import "a:b/c" (func))"#).build());
    let (home, mut owner) = in_training(home, 5);
    assert!(owner.hear("notice").contains("local/needy"));
    eventually("quarantine", || (home.stored("module_fault")["quarantined"] == true).then_some(()));
    assert_eq!(of_type(&home.all_events(), "module_fault").len(), 3);
    assert_eq!(home.json(&["perception", "disable", "sightings"])["enabled"], false);
    assert_eq!(home.json(&["aside", "Still here"])["status"], "accepted");
}

#[test]
fn a_tilde_in_the_workspace_s_path_is_the_home_folder_and_an_earlier_workspace_is_kept() {
    let home = home!().with("CLAWCLAW_WORKSPACE_DIR", "~/claw");
    home.json(&["load"]);
    assert!(home.path().join("claw/ccl").is_dir() && !home.path().join("~").exists());
    home.json(&["--workspace-dir", "./~/claw", "account", "register", "--name", "earlier"]);
    assert_eq!(home.json(&["load"])["account"]["name"], "earlier");
}

#[test]
fn a_wide_space_after_an_input_is_no_part_of_it() {
    let (home, _owner) = training();
    home.json(&["behavior", "start", "goto", "--layer", "long", "--set", "room=airlock\u{3000}"]);
    assert_eq!(home.json(&["behavior", "status"])["layers"][0]["inputs"]["room"], "airlock");
}
