//! `module pack`, with a component that neither SDK made.

use std::fs;

use ccl_test_support::{Home, home, repository};
use serde_json::json;

use crate::support::{assert_has, edit, text};

const PACK: [&str; 6] = ["module", "pack", "abstainer.wasm", "--manifest", "ccl-module.toml", "--json"];

fn with_component() -> Home {
    let (home, example) = (home!(), repository().join("examples-modules/wat"));
    home.write("abstainer.wasm", wat::parse_file(example.join("abstainer.wat")).expect("it is valid text"));
    let manifest = fs::read_to_string(example.join("ccl-module.toml")).expect("the example has it");
    home.write("ccl-module.toml", format!("\u{feff}{manifest}").replace('\n', "\r\n"));
    home
}

#[test]
fn a_component_written_as_text_is_packed_played_installed_and_published() {
    let home = with_component();
    assert_has(&home.error(&["module", "check", "abstainer.wasm", "--json"])["hint"], "ccl module pack");
    let component = fs::read(home.path().join("abstainer.wasm")).unwrap();
    let packed = home.json(&[&PACK[..], &["--install"]].concat());
    assert!(text(&packed["path"]).ends_with("abstainer.module.wasm"), "{packed}");
    assert_eq!(fs::read(home.path().join("abstainer.wasm")).unwrap(), component);

    let tested = home.json(&["module", "test", "local/abstainer", "--games", "8", "--json"]);
    assert!(tested["actions"]["vote"].as_u64() > Some(0), "{tested:#}");
    assert_eq!((&tested["ok"], &tested["faults"]), (&json!(true), &json!([])));
    let published =
        home.json(&["hub", "publish", "abstainer.module.wasm", "--index", "hub", "--as", "alice"]);
    assert_eq!(published["id"], "alice/abstainer");

    // A module is a component too, and packing it again replaces its manifest.
    let again = ["module", "pack", "abstainer.module.wasm", "--manifest", "ccl-module.toml", "--json"];
    assert_eq!(home.json(&again)["sha256"], packed["sha256"]);
}

#[test]
fn each_mistake_is_named_and_writes_nothing() {
    let home = with_component();
    let refuses = |code: &str, words: &str| {
        let error = home.error(&PACK);
        assert_eq!(error["code"], code, "{error}");
        assert_has(&error, words);
    };
    let module = home.write("abstainer.module.wasm", "my notes");
    refuses("FILE_EXISTS", "--out");
    assert_eq!(fs::read(&module).unwrap(), b"my notes");
    fs::remove_file(&module).unwrap();

    let manifest = home.path().join("ccl-module.toml");
    edit(&manifest, "actions = [\"vote\"]", "");
    edit(&manifest, "\"behavior\"", "\"perception\"");
    refuses("API_TOO_NEW", "API 3");
    edit(&manifest, "api = 3", "api = 2");
    refuses("WRONG_WORLD", "WIT world");

    for (wat, code, words) in [
        ("(module)", "NOT_A_COMPONENT", "wasm-tools component new"),
        ("(component (import \"a:b/c\" (func)))", "UNKNOWN_IMPORT", "a:b/c"),
    ] {
        home.write("abstainer.wasm", wat::parse_str(wat).unwrap());
        refuses(code, words);
    }
    fs::remove_file(home.path().join("abstainer.wasm")).unwrap();
    refuses("FILE_NOT_FOUND", "abstainer.wasm");
    assert!(!module.exists());
}
