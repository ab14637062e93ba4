//! `module new --from`: every starter and example, built outside the checkout.

use std::fs;
use std::path::Path;

use ccl_test_support::{Home, home, repository};
use serde_json::{Value, json};

use crate::support::{assert_has, author, run_tool, text};

/// The folders in `folder` that hold `file` and a manifest.
fn projects_in(folder: &str, file: &str) -> Vec<String> {
    let entries = fs::read_dir(repository().join(folder)).expect("the folder is there").flatten();
    let projects =
        entries.filter(|it| [file, "ccl-module.toml"].iter().all(|name| it.path().join(name).exists()));
    projects.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

/// Leaves a file that is the same untouched, so that cargo does not compile it again.
fn copy_changed(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).expect("the folder can be made");
        for entry in fs::read_dir(from).expect("it can be listed").flatten() {
            copy_changed(&entry.path(), &to.join(entry.file_name()));
        }
    } else if fs::read(from).ok() != fs::read(to).ok() {
        fs::write(to, fs::read(from).expect("it can be read")).expect("it can be written");
    }
}

fn play(home: &Home, module: &str, starter: &str) -> Value {
    let inputs = match starter {
        "goto" => r#"{"room":"lab"}"#,
        "follow" => r#"{"seat":2}"#,
        "wait" => r#"{"secs":5}"#,
        _ => "{}",
    };
    let ran = home.run(&["module", "test", module, "--games", "2", "--input", inputs, "--json"]);
    let tested = ran.json();
    assert!(ran.status == Some(0) && tested["calls"].as_u64() > Some(0), "{starter}: {tested:#}");
    // Some starters do nothing in any other role.
    let crab =
        home.json(&["arena", "run", "--seat", module, "--role", "crab_generic", "--input", inputs, "--json"]);
    json!([text(&tested["digest"]), tested["calls"], text(&crab["games"][0]["digest"])])
}

#[test]
fn a_fork_of_each_starter_plays_the_same_games() {
    let home = author();
    let starters = projects_in("examples-modules", "Cargo.toml");
    assert!(starters.len() >= 19, "{starters:?}");
    for starter in starters {
        let (folder, id) = (format!("new/{starter}"), format!("ccl/{starter}"));
        let made = home.json(&["module", "new", &folder, "--from", &id, "--json"]);
        assert_eq!(made["id"], format!("local/{starter}"));
        // Each is built in one folder, where the SDK and the bot are compiled once.
        copy_changed(&home.path().join(folder), &home.path().join("我的 fork"));
        let built = home.json(&["module", "build", "我的 fork", "--json"]);
        assert_eq!(built["messages"], "", "{starter}");
        let file = format!("我的 fork/{starter}.wasm");
        assert_eq!(play(&home, &file, &starter), play(&home, &id, &starter), "{starter}");
    }
}

#[test]
fn a_fork_keeps_the_starters_unit_tests() {
    let home = author();
    home.json(&["module", "new", "mine", "--from", "hunt", "--json"]);
    run_tool(&home, "cargo", &["test"], "mine", "test tests::");
}

#[test]
fn a_fork_of_each_typescript_example_builds_and_plays() {
    let home = author();
    let examples = projects_in("examples-modules/typescript", "package.json");
    assert!(examples.contains(&"sleuth".to_owned()), "{examples:?}");
    for example in examples {
        let folder = format!("my-{example}");
        home.json(&["module", "new", &folder, "--from", &example, "--json"]);
        let tested = home.json(&["module", "test", &folder, "--games", "3", "--json"]);
        assert!(tested["calls"].as_u64() > Some(1) && tested["faults"] == json!([]), "{tested:#}");
    }

    for (role, actions) in [
        ("shrimp_generic", &["task", "speech", "vote"][..]),
        ("crab_generic", &["kill", "trigger_alarm", "speech", "vote"]),
        ("neutral_paradise_fish", &["move", "speech", "vote"]),
    ] {
        let seat = ["--seat", "my-sleuth/my-sleuth.wasm", "--role", role];
        let ran =
            home.json(&[&["arena", "run", "--games", "3", "--map", "random", "--json"], &seat[..]].concat());
        let stats = &ran["modules"]["local/my-sleuth"];
        assert_eq!(ran["fault_details"], json!([]));
        assert!(actions.iter().all(|it| stats["actions"][it].as_u64() > Some(0)), "{role}: {stats:#}");
    }
}

#[test]
fn a_mistake_makes_no_folder_and_names_what_there_is() {
    let home = home!();
    let error = home.error(&["module", "new", "mine", "--from", "alice/shadow", "--json"]);
    assert_eq!(error["code"], "MODULE_NOT_FOUND");
    ["autoplay", "sleuth"].iter().for_each(|name| assert_has(&error["message"], name));
    for options in [&["--from", "hunt", "--lang", "ts"][..], &["--from", "hunt", "--id", "ccl/hunt"], &[]] {
        assert_eq!(home.error(&[&["module", "new", "mine", "--json"], options].concat())["code"], "USAGE");
    }
    assert!(!home.path().join("mine").exists());
}
