//! The JSON that commands print: each field's path and type.

use std::collections::BTreeSet;

use ccl_test_support::Home;
use serde_json::Value;

use crate::released::{assert_kept, homes};

const WITHOUT_OWNER: [&str; 44] = [
    "_schema",
    "account info",
    "account list",
    "account settlement",
    "arena compare ccl/wait ccl/autoplay --games 2",
    "arena explain ccl/do-tasks --games 1 --role crab_generic",
    "arena league ccl/do-tasks ccl/autoplay --games 2",
    "arena run",
    "behavior info goto",
    "behavior list",
    "behavior status",
    "competition status",
    "config show",
    "config workspace",
    "data export --game 1 --out game.jsonl",
    "data path",
    "data prune",
    "demo",
    "doctor",
    "events --since 0",
    "events game_over",
    "hub info tide/kept",
    "hub installed",
    "hub search",
    "load",
    "memory path",
    "module check tide/kept",
    "module logs local/rust-behavior",
    "module new fork --from hunt",
    "module pack .clawclaw/user-data/modules/js-behavior.wasm --manifest projects/js-behavior/ccl-module.toml",
    "module stats",
    "module test local/rust-trigger --games 1",
    "perception info tailing",
    "perception list",
    "persona list",
    "persona load",
    "persona path",
    "replay headless.cclrec",
    "replay headless.cclrec --timeline",
    "review --all",
    "review --game 1",
    "review headless.cclrec --seat 1",
    "trigger info body-seen",
    "trigger list",
];
/// Its agent may neither speak nor vote, so nothing is sent.
const MUTE_AGENT: &str = "[agents.mute]\nendpoint = 'http://127.0.0.1:1/v1'\ntools = false\nallow_tools = []";
const WITH_AGENT: [&str; 2] = ["arena run --seat agent:mute --budget-tokens 0", "agent forget mute"];
const WITH_OWNER: [&str; 9] = [
    "behavior start wait --set secs=600",
    "behavior status",
    "behavior cancel",
    "aside hello",
    "speak hello",
    "brief",
    "map",
    "peek",
    "game quit",
];

/// Whether these are printed depends on the moment, or on the machine. Other tests read them.
const NOT_ALWAYS_PRINTED: [&str; 10] = [
    "arena explain ccl/do-tasks --games 1 --role crab_generic: .largest_gap",
    "arena explain ccl/do-tasks --games 1 --role crab_generic: .roles.*.losses[]",
    "arena explain ccl/do-tasks --games 1 --role crab_generic: .roles.*.bot.vote_accuracy",
    "demo: .modules.*.denied.",
    "demo: .modules.*.refusals.",
    "doctor: .findings[].code",
    "doctor: .findings[].fix",
    "peek: .visible_players[]",
    "peek: .you.remaining_secs",
    "brief: .overheard[]",
];
/// Their keys are data, as are ids and seats.
const MAPS: [&str; 6] = [".actions", ".events", ".properties", ".refusals", ".roles", ".wins"];

fn list_fields(path: &str, value: &Value, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(object) => {
            return object.iter().for_each(|(key, value)| {
                let is_data = key.contains('/')
                    || key.parse::<u32>().is_ok()
                    || MAPS.iter().any(|map| path.ends_with(map));
                list_fields(&format!("{path}.{}", if is_data { "*" } else { key }), value, fields);
            });
        }
        Value::Array(items) => {
            items.iter().for_each(|item| list_fields(&format!("{path}[]"), item, fields));
            "list"
        }
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    fields.insert(format!("{path} {kind}"));
}

fn run_all(home: &Home, commands: &[&str], fields: &mut BTreeSet<String>) {
    for command in commands {
        let printed = home.run(&["--json"].into_iter().chain(command.split(' ')).collect::<Vec<_>>()).json();
        list_fields(&format!("{command}: "), &printed, fields);
    }
}

#[test]
fn every_released_json_field_is_still_printed() {
    let (home, mut fields) = (homes().remove(0), BTreeSet::new());
    run_all(&home, &WITHOUT_OWNER, &mut fields);
    let mut owner = home.spawn(&["join"]);
    owner.hear("owner_rejoined");
    run_all(&home, &WITH_OWNER, &mut fields);
    let with_agent = ccl_test_support::home!();
    with_agent.write(".clawclaw/config.toml", MUTE_AGENT);
    run_all(&with_agent, &WITH_AGENT, &mut fields);
    fields.retain(|field| !NOT_ALWAYS_PRINTED.iter().any(|start| field.starts_with(start)));
    assert_kept("fields.txt", &fields);
}
