//! One project from its first build to the Hub, and installs that keep projects apart.

use std::fs;

use ccl_test_support::guest::Guest;
use ccl_test_support::{Home, eventually, home};
use serde_json::{Value, json};

use crate::support::{assert_has, author, new_project, text};

fn sha256_of(home: &Home, module: &str) -> Value {
    home.json(&["module", "check", module, "--json"])["sha256"].take()
}

/// A component and its manifest in a folder, which need no toolchain. Returns the command that installs it.
fn packable(home: &Home, folder: &str, id: &str, behavior: Option<&str>) -> Vec<String> {
    let (guest, kind) = match behavior {
        Some(id) => {
            (Guest::trigger("a", id), format!("kind = 'trigger'\napi = 4\ntrigger.behavior = '{id}'"))
        }
        None => (Guest::behavior("a"), "kind = 'behavior'\napi = 3".into()),
    };
    let (component, manifest) = (format!("{folder}/a.wasm"), format!("{folder}/ccl-module.toml"));
    home.write(&component, guest.without_manifest());
    home.write(&manifest, format!("id = '{id}'\nversion = '1.0.0'\ndescription = '{folder}'\n{kind}"));
    ["module", "pack", &component, "--manifest", &manifest, "--install", "--json"].map(String::from).into()
}

fn words<'word>(command: &'word [String], more: &[&'word str]) -> Vec<&'word str> {
    command.iter().map(String::as_str).chain(more.iter().copied()).collect()
}

#[test]
fn a_project_with_a_publishers_id_is_installed_and_published_and_the_two_stay_apart() {
    let home = author();
    home.json(&[
        "module",
        "new",
        "p",
        "--kind",
        "behavior",
        "--lang",
        "js",
        "--id",
        "alice/shadow",
        "--json",
    ]);
    let built = home.json(&["module", "build", "p", "--install", "--json"]);
    assert_eq!((&built["id"], &built["installed"]["id"]), (&json!("alice/shadow"), &json!("local/shadow")));
    assert_eq!(home.error(&["behavior", "info", "alice/shadow"])["code"], "MODULE_NOT_FOUND");
    assert_eq!(home.json(&["module", "logs", "p", "--json"])["id"], "local/shadow");

    let published = home.json(&["hub", "publish", "p", "--index", "hub"]);
    assert_eq!(published["sha256"], built["sha256"]);
    home.json(&["config", "set", "hub.sources", r#"["../hub"]"#]);
    home.json(&["hub", "install", "alice/shadow"]);
    let loadout = home.json(&["hub", "installed"]);

    let manifest = home.path().join("p/ccl-module.toml");
    crate::support::edit(&manifest, "description = \"", "description = \"Unreleased. ");
    let rebuilt = home.json(&["module", "build", "p", "--install", "--json"]);
    assert_eq!(rebuilt["installed"]["replaced"], Value::Null);
    assert_has(&home.json(&["behavior", "info", "local/shadow"]), "Unreleased.");
    assert_eq!(sha256_of(&home, "alice/shadow"), published["sha256"]);
    assert_eq!(home.error(&["hub", "install", text(&rebuilt["path"])])["code"], "SIGNATURE_REQUIRED");
    assert_eq!(home.json(&["hub", "installed"]), loadout);
}

#[test]
fn a_local_project_is_published_under_a_name_with_no_edit() {
    let home = home!();
    home.json(&words(&packable(&home, "run", "local/run", None), &[]));
    home.json(&words(&packable(&home, "wary", "local/wary", Some("local/run")), &[]));
    let publish = |name: &str| {
        ["hub", "publish", &format!("{name}/{name}.module.wasm"), "--index", "hub"].map(String::from)
    };
    assert_has(&home.error(&words(&publish("run"), &[]))["hint"], "--as");
    for (name, code) in [("local", "RESERVED_PUBLISHER"), ("ccl", "RESERVED_PUBLISHER"), ("A/b", "USAGE")] {
        assert_eq!(home.error(&words(&publish("run"), &["--as", name]))["code"], code);
    }
    for (name, is_new) in [("run", true), ("wary", true), ("run", false)] {
        assert_eq!(home.json(&words(&publish(name), &["--as", "alice"]))["changed"], is_new);
    }

    let player = home!();
    player.json(&["config", "set", "hub.sources", &json!([home.path().join("hub")]).to_string()]);
    player.json(&["hub", "install", "alice/run"]);
    player.json(&["hub", "install", "alice/wary"]);
    assert_has(&player.json(&["trigger", "enable", "alice/wary"]), "alice/run");

    home.json(&words(&packable(&home, "run", "bob/run", None), &[]));
    assert_eq!(home.error(&words(&publish("run"), &["--as", "alice"]))["code"], "USAGE");
}

#[test]
fn a_trigger_starts_the_local_build_of_its_publishers_behavior() {
    let home = home!();
    let bound = |behavior: &str| {
        let install = packable(&home, "wary", "alice/wary", Some(behavior));
        home.json(&words(&install, &[]))["installed"]["behavior"].take()
    };
    assert_eq!(bound("ccl/flee"), "ccl/flee");
    assert_eq!(bound("alice/run"), "local/run");
    home.json(&words(&packable(&home, "run", "alice/run", None), &[]));
    assert_eq!(bound("alice/run"), "local/run");
    home.json(&["trigger", "enable", "local/wary"]);

    home.json(&words(&packable(&home, "hide", "bob/hide", None), &[]));
    assert_eq!(bound("alice/hide"), "alice/hide");
}

#[test]
fn folders_with_no_ascii_in_their_names_get_different_ids() {
    let home = home!();
    let [first, second] = ["追踪甲", "逃跑"].map(|folder| {
        home.json(&["module", "new", folder, "--kind", "behavior", "--lang", "ts", "--json"])["id"].take()
    });
    assert_ne!(first, second);
}

#[test]
fn another_projects_module_is_replaced_only_when_asked_and_is_kept() {
    let home = home!();
    let [first, second] =
        [("甲", "local/bot"), ("乙", "alice/bot")].map(|(it, id)| packable(&home, it, id, None));
    let installed = home.json(&words(&first, &[]));
    let error = home.error(&words(&second, &[]));
    assert_eq!(error["code"], "ID_TAKEN");
    assert_has(&error["message"], "甲");
    assert_eq!(sha256_of(&home, "local/bot"), installed["sha256"]);

    let replaced = home.json(&words(&second, &["--replace"]))["installed"]["replaced"].take();
    assert_eq!(sha256_of(&home, text(&replaced)), installed["sha256"]);
    assert_eq!(home.json(&words(&second, &[]))["installed"]["replaced"], Value::Null);
    assert_eq!(home.error(&words(&first, &[]))["code"], "ID_TAKEN");

    // Once the file is removed, the id is free.
    fs::remove_file(text(&installed["installed"]["path"])).unwrap();
    home.json(&words(&first, &[]));
}

#[test]
fn a_module_that_was_copied_in_is_kept_when_it_is_replaced() {
    let home = home!();
    let copied = Guest::behavior("bot").build();
    let install = packable(&home, "mine", "local/bot", None);
    // The second time, it has overwritten the project's own build.
    for _ in 0..2 {
        home.add_local_module("bot", &copied);
        let replaced = home.json(&words(&install, &[]))["installed"]["replaced"].take();
        assert_eq!(fs::read(text(&replaced)).unwrap(), copied);
    }
}

#[test]
fn dev_takes_another_projects_id_only_when_asked() {
    let home = author();
    home.json(&words(&packable(&home, "other", "local/bot", None), &[]));
    new_project(&home, "bot", "behavior", "js");
    let refused = home.run(&["module", "dev", "bot"]);
    assert!(refused.status == Some(1) && refused.stderr.contains("--replace"), "{refused:?}");

    let dev = home.spawn(&["module", "dev", "bot", "--replace", "--json"]);
    let line = eventually("the install", || dev.lines().into_iter().find(|it| it.contains("\"installed\"")));
    let told: Value = serde_json::from_str(&line).unwrap();
    assert_eq!(sha256_of(&home, "local/bot"), told["sha256"]);
}
