//! `hub search` over a folder's index.

use std::fs;

use ccl_test_support::home;
use serde_json::{Value, json};

use crate::rig::{micros, percentile};

const RUNS: usize = 5;
const WORDS: [&str; 7] = ["follows", "hunts", "reports", "flees", "patrols", "watches", "guards"];

/// As large as a real release: a signature of its true length, and a schema of two inputs.
fn release(number: usize) -> Value {
    let word = WORDS[number % WORDS.len()];
    json!({
        "manifest": {
            "id": format!("author{}/module-{number}", number % 500),
            "version": "1.0.0",
            "kind": "behavior",
            "api": 3,
            "description": format!("It {word} one seat at a distance, and searches for them when they are lost."),
            "actions": ["move", "task"],
            "inputs": {"type": "object", "required": ["seat"], "properties": {
                "seat": {"type": "integer", "minimum": 1, "description": "Whom it is about"},
                "distance": {"type": "number", "default": 150, "description": "How far behind to stay"},
            }},
        },
        "sha256": format!("{number:064x}"),
        "signature": "s".repeat(300),
        "location": format!("modules/{number:064x}.wasm"),
    })
}

pub fn run() {
    let home = home!();
    let folder = home.path().join("hub");
    fs::create_dir(&folder).unwrap();
    home.json(&["config", "set", "hub.sources", &json!([folder]).to_string()]);
    for entries in [1_000, 10_000] {
        let index =
            json!({"version": 1, "publishers": {}, "releases": (0..entries).map(release).collect::<Value>()});
        let index = serde_json::to_vec_pretty(&index).unwrap();
        fs::write(folder.join("index.json"), &index).unwrap();
        let search = || assert!(home.json(&["hub", "search", "follows", "seat"])["modules"][0].is_object());
        let ms = percentile([(); RUNS].map(|()| micros(search)).into(), 50) / 1000.0;
        println!("{entries} entries, {:.1} MB: {ms:.0} ms.", index.len() as f64 / 1e6);
    }
}
