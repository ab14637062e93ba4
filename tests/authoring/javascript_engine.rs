//! The JavaScript engine that ccl carries, and that modules share.

use std::io::Read;

use ccl_test_support::{Home, Ran};
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::support::{assert_has, author, new_project};

/// Faults if it finds the changes that it then makes.
const MEDDLER: &str = "export default class {
  start() {
    if (globalThis.left || [].left || Math.max(1, 2) !== 2) throw new Error('another module was here');
    globalThis.left = Array.prototype.left = true;
    Math.max = () => 0;
    console.log('all was as new');
  }
  decide({ state }) {
    return { actions: [{ type: 'move', x: 100 + Math.random() * 1000, y: state.you.y }], sleep: { until_ms: state.time_ms + 5000 } };
  }
  observe() { return { sleep: {} }; }
}";

const BEHAVIOR: &str = "kind = 'behavior'\napi = 3\nactions = ['move']";
const PERCEPTION: &str = "kind = 'perception'\napi = 2\n[events.'visual.nothing']";

/// Builds `source` as `project/NAME.wasm`.
fn build(home: &Home, name: &str, kind: &str, source: &str) -> Value {
    if !home.path().join("project").exists() {
        new_project(home, "project", "behavior", "js");
    }
    home.write("project/src/index.js", source);
    let manifest = format!("id = 'local/{name}'\nversion = '1.0.0'\ndescription = 'A test.'\n{kind}");
    home.write("project/ccl-module.toml", manifest);
    home.json(&["module", "build", "project", "--json"])
}

#[test]
fn a_module_holds_no_engine_and_the_same_code_builds_the_same_file() {
    let home = author();
    let [first, edited, undone] =
        [MEDDLER, "export default class {}", MEDDLER].map(|source| build(&home, "a", BEHAVIOR, source));
    assert_eq!(first["sha256"], undone["sha256"]);
    assert_ne!(first["sha256"], edited["sha256"]);
    assert!(first["size_bytes"].as_u64().unwrap() < 600_000, "{first}");
    let checked = home.json(&["module", "check", "project/a.wasm", "--json"]);
    assert_eq!(checked["manifest"]["requires"], json!(["clawclaw:javascript@1.0.0"]));
}

#[test]
fn what_one_javascript_instance_changes_no_other_sees() {
    let home = author();
    build(&home, "a", BEHAVIOR, MEDDLER);
    build(&home, "b", PERCEPTION, MEDDLER);
    let tested = home.json(&[
        "module",
        "test",
        "project/a.wasm",
        "--with",
        "project/b.wasm",
        "--games",
        "2",
        "--json",
    ]);
    assert_has(&tested["log"], "all was as new");
    assert!(!tested.to_string().contains("another module"), "{tested}");
}

#[cfg(target_os = "linux")]
#[test]
fn with_four_gib_of_address_space_a_game_and_its_fuel_are_the_same() {
    let home = author();
    build(&home, "a", BEHAVIOR, MEDDLER);
    let limited = ["/bin/sh", "-c", r#"ulimit -v 4194304; exec "$0" "$@""#];
    let both = |arguments: &[&str]| {
        [home.json(arguments), Ran::of(&mut home.command_under(&limited, arguments)).json()]
    };
    let a = "project/a.wasm";
    let [free, limited] = both(&["arena", "run", "--fresh", "--json", "--seat", a, "--opponents", a]);
    assert!(free["games"].is_array() && free["games"] == limited["games"], "{free}\n{limited}");
    let [free, limited] = both(&["module", "test", a, "--games", "1", "--json"]);
    assert!(free["fuel"].is_u64() && free["fuel"] == limited["fuel"], "{free}\n{limited}");
}

/// The file is `MEDDLER`, as the SDK of 0.8.0 built it, with its own engine inside.
#[test]
fn a_javascript_module_from_the_first_release_plays_as_its_source_does_now() {
    let (home, mut old) = (author(), Vec::new());
    GzDecoder::new(&include_bytes!("javascript-0.8.0.wasm.gz")[..]).read_to_end(&mut old).unwrap();
    home.write("old.wasm", old);
    build(&home, "a", BEHAVIOR, MEDDLER);
    let [old, new] = ["old.wasm", "project/a.wasm"]
        .map(|file| home.json(&["arena", "run", "--fresh", "--json", "--games", "2", "--seat", file]));
    assert!(old["games"].is_array() && old["games"] == new["games"], "{old}\n{new}");
}
