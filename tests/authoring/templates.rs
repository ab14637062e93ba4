//! Every kind in every language, as `module new` makes it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{author, new_project, run_tool, text};

/// The three templates of a kind hold the same logic, so the same seed must give the same game.
fn passes_alike_in_every_language(kind: &str) -> Value {
    let mut home = author();
    let copy = home.path().join(home.ccl.file_name().expect("it has a name"));
    // Another process copies it: a file that this one had open for writing could not be run at once.
    let copier = format!("require('fs').copyFileSync({}, {})", json!(home.ccl), json!(copy));
    assert!(Command::new("node").args(["-e", &copier]).status().expect("node runs").success());
    home.ccl = copy;
    home.write("Cargo.toml", "[workspace]\nmembers = []\n");

    let [rust, ts, js] = ["rust", "ts", "js"].map(|language| {
        let folder = format!("我的 模块/{language} {kind}");
        new_project(&home, &folder, kind, language);
        let built = home.json(&["module", "build", &folder, "--json"]);
        assert_eq!(built["id"], format!("local/{language}-{kind}"));
        assert_eq!(built["messages"].as_str().map(|it| it.contains("warning")), Some(false), "{built}");
        let tested = home.json(&["module", "test", &folder, "--games", "2", "--json"]);
        assert_eq!(tested["scenarios"][0]["ok"], true);
        assert_eq!((&tested["faults"], &tested["denied"]), (&json!([]), &json!({})));
        let checked = home.json(&["module", "check", text(&built["path"]), "--json"]);
        assert_eq!(checked["sha256"], built["sha256"], "building the same code again gave another module");
        tested
    });
    for field in ["digest", "actions", "events", "reflexes"] {
        assert_eq!((&ts[field], &js[field]), (&rust[field], &rust[field]), "{field}");
    }
    run_tool(&home, "cargo", &["test"], &format!("我的 模块/rust {kind}"), "1 passed");
    rust
}

#[test]
fn behavior() {
    assert!(passes_alike_in_every_language("behavior")["actions"]["task"].as_u64() > Some(0));
}

#[test]
fn perception() {
    assert!(passes_alike_in_every_language("perception")["events"]["visual.alone_with"].as_u64() > Some(1));
}

#[test]
fn trigger() {
    assert!(passes_alike_in_every_language("trigger")["reflexes"].as_u64() > Some(0));
}

#[test]
fn a_fresh_clone_gets_its_sdk_and_installs_in_one_step() {
    let home = author();
    new_project(&home, "cloned", "behavior", "rust");
    fs::remove_dir_all(home.path().join("cloned/.ccl/sdk/wit")).expect("it was there");
    home.write("cloned/.ccl/sdk/src/lib.rs", "from an older ccl");
    // Its id is what counts, so a build under another name is replaced, and not made a duplicate.
    let older = home.add_local_module("older", ccl_test_support::guest::Guest::behavior("cloned").build());

    let built = home.json(&["module", "build", "cloned", "--install", "--json"]);
    assert_eq!(built["installed"]["path"], json!(older));
    assert_eq!(home.json(&["module", "check", "local/cloned", "--json"])["sha256"], built["sha256"]);
    let [by_id, by_file, by_folder] = ["local/cloned", text(&built["path"]), "cloned"]
        .map(|name| home.json(&["arena", "run", "--seat", name, "--json"])["modules"]["local/cloned"].take());
    assert!(by_id["calls"].as_u64() > Some(0));
    assert_eq!((&by_file, &by_folder), (&by_id, &by_id));
}
