//! What users stored with each release opens whole, and runs.

use std::fs;

use ccl_test_support::Home;
use serde_json::{Value, json};

use crate::released::{files_in, homes};

const LANGUAGES: [&str; 3] = ["rust", "ts", "js"];
const KINDS: [(&str, &str); 3] =
    [("behavior", "/actions/task"), ("perception", "/events/visual.alone_with"), ("trigger", "/reflexes")];

fn as_released(home: &Home, name: &str) -> Value {
    serde_json::from_slice(&fs::read(home.path().join(format!("printed/{name}.json"))).unwrap()).unwrap()
}

/// Fields may have been added since.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, it)| assert_holds(&now[key], it))
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

#[track_caller]
fn assert_plays(home: &Home, module: &str, evidence: &str) {
    let has_evidence = |stats: &Value| stats.pointer(evidence).and_then(Value::as_u64) > Some(0);
    let tested = home.json(&["module", "test", module, "--games", "2", "--json"]);
    assert_eq!(tested["ok"], true, "{tested:#}");
    if has_evidence(&tested) {
        return;
    }
    // One seat seldom has cause to fire a Trigger, so every seat gets it.
    let ran =
        home.json(&["arena", "run", "--seat", module, "--opponents", module, "--games", "20", "--json"]);
    assert!(has_evidence(&ran["modules"][tested["id"].as_str().unwrap()]), "{module} has no {evidence}");
}

#[test]
fn a_built_module_of_each_kind_and_language_plays() {
    for home in homes() {
        for (language, (kind, evidence)) in
            LANGUAGES.iter().flat_map(|language| KINDS.map(|kind| (language, kind)))
        {
            assert_plays(&home, &format!("local/{language}-{kind}"), evidence);
        }
    }
}

#[test]
fn projects_written_against_a_released_sdk_build_and_pass_their_scenarios() {
    for home in homes().into_iter().map(|home| home.with_toolchains(env!("CARGO_TARGET_TMPDIR"))) {
        for (kind, evidence) in KINDS {
            ["rust", "ts"]
                .iter()
                .for_each(|it| assert_plays(&home, &format!("projects/{it}-{kind}"), evidence));
        }
    }
}

#[test]
fn a_released_project_is_left_unchanged_and_installs_over_its_released_build() {
    for home in homes().into_iter().map(|home| home.with_toolchains(env!("CARGO_TARGET_TMPDIR"))) {
        let project = home.path().join("projects/js-behavior");
        let sources = || {
            ["ccl-module.toml", "package.json", "src/index.js"].map(|it| fs::read(project.join(it)).unwrap())
        };
        let before = sources();
        let built = home.json(&["module", "build", "projects/js-behavior", "--install", "--json"]);
        assert_eq!(home.json(&["module", "check", "local/js-behavior", "--json"])["sha256"], built["sha256"]);
        assert_plays(&home, "local/js-behavior", "/actions/task");
        assert_eq!(sources(), before);
    }
}

#[test]
fn a_workspace_and_its_loadout_open_whole() {
    for home in homes() {
        assert_holds(
            &home.json(&["events", "--since", "0"])["events"],
            &as_released(&home, "events")["events"],
        );
        let [unread, all] = [&["events", "--peek"][..], &["events", "--since", "0"]].map(|command| {
            let read = home.json(command);
            read["events"].as_array().unwrap().len() as u64 + read["remaining"].as_u64().unwrap()
        });
        assert!((1..=all).contains(&unread), "{unread} of {all} events are unread");
        let mut installed = as_released(&home, "installed");
        // A starter comes with ccl, and each release has its own build of it.
        let starters =
            installed["modules"].as_array_mut().unwrap().iter_mut().filter(|it| it["source"] == "built_in");
        starters.for_each(|starter| drop(starter.as_object_mut().unwrap().remove("sha256")));
        assert_holds(&home.json(&["hub", "installed"]), &installed);
        assert_holds(&home.json(&["account", "settlement"]), &as_released(&home, "settlement"));
        home.json(&["data", "export", "--game", "1", "--out", "game.jsonl"]);
        let [now, then] = ["game.jsonl", "printed/game.jsonl"].map(|name| {
            let lines = fs::read_to_string(home.path().join(name)).unwrap();
            lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect::<Value>()
        });
        assert_holds(&now, &then);

        let loaded = home.json(&["load"]);
        assert_eq!(loaded["unusable_modules"], 0);
        assert!(loaded["memory"].to_string().contains("三号说谎了"));
        assert_eq!(home.json(&["trigger", "info", "body-seen"])["enabled"], true);
        assert_eq!(home.json(&["hub", "rollback", "tide/kept"])["version"], "0.1.0");
        assert_eq!(home.json(&["hub", "update", "tide/kept"])["updated"][0]["version"], "0.2.0");
    }
}

#[test]
fn a_game_that_a_release_left_unfinished_goes_on() {
    for home in homes() {
        let mut owner = home.spawn(&["join"]);
        owner.hear("owner_rejoined");
        let status = home.json(&["behavior", "status"]);
        assert!(
            status["layers"].as_array().unwrap().iter().any(|it| it["behavior"] == "tide/kept"),
            "{status}"
        );
        home.json(&["game", "quit"]);
        assert_eq!(owner.exit(), Some(0));
    }
}

#[test]
fn recordings_open_to_their_end_and_verify() {
    for home in homes() {
        let recordings: Vec<_> = files_in(home.path(), "cclrec").collect();
        assert!(recordings.len() >= 2, "one is headless, and one live");
        for recording in recordings {
            let shown = home.json(&["replay", recording.to_str().unwrap(), "--html", "page.html", "--json"]);
            assert_eq!(
                (&shown["truncated"], shown["winner"].is_string()),
                (&json!(false), true),
                "{shown:#}"
            );
            assert_eq!(
                home.json(&["replay", recording.to_str().unwrap(), "--verify", "--json"])["identical"],
                true
            );
        }
    }
}

/// 0.8.0 had none of these.
#[test]
fn a_story_a_models_replies_and_an_async_module_are_kept() {
    let homes = Vec::from_iter(homes().into_iter().skip(1));
    assert!(!homes.is_empty());
    for home in homes {
        let (now, then) = (home.json(&["review", "--game", "1", "--json"]), as_released(&home, "review"));
        ["truth", "roles", "kills"].iter().for_each(|key| assert_holds(&now[key], &then[key]));
        assert_eq!(now["truth"], "full");
        assert!(home.json(&["agent", "forget", "kept", "--json"])["deleted_replies"].as_u64() > Some(0));
        assert_plays(&home, "local/sleuth", "/actions/speech");
    }
}
