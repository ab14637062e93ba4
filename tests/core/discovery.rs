//! `list`, `info` and `module check`.

use ccl_manifest::{Manifest, embed};
use ccl_test_support::guest::*;
use ccl_test_support::{Home, home};
use serde_json::{Value, json};

use crate::trial::*;

const KINDS: [&str; 3] = ["behavior", "perception", "trigger"];

fn listed(home: &Home, kind: &str, field: &str) -> Vec<Value> {
    list(&home.json(&[kind, "list"])[format!("{kind}s")]).iter().map(|it| it[field].clone()).collect()
}

/// Changes the embedded manifest, and keeps its length.
fn edited(guest: &Guest, old: &str, new: &str) -> Vec<u8> {
    let mut module = guest.build();
    let at = module.windows(old.len()).rposition(|part| part == old.as_bytes()).expect("the text is there");
    module[at..at + old.len()].copy_from_slice(new.as_bytes());
    module
}

#[test]
fn each_broken_file_gets_a_clear_error_and_hides_no_other_module() {
    let (home, whole) = (home!(), subject().build());
    let broken = [
        ("truncated", whole[..whole.len() / 2].to_vec(), "MODULE_TRUNCATED", "cut short"),
        ("empty", Vec::new(), "NOT_A_COMPONENT", "not WebAssembly"),
        ("core", b"\0asm\x01\0\0\0".to_vec(), "NOT_A_COMPONENT", "core WebAssembly module"),
        ("bare", subject().without_manifest(), "MANIFEST_MISSING", "ccl.manifest"),
        ("malformed", edited(&subject(), "\"move\"", "\"mvoe\""), "MANIFEST_INVALID", "mvoe"),
        ("future", edited(&subject(), "\"api\":3", "\"api\":4"), "API_TOO_NEW", "API 4"),
        ("huge", [whole.clone(), vec![0; 32 << 20]].concat(), "MODULE_TOO_LARGE", "32 MiB"),
    ];
    broken.iter().for_each(|(name, bytes, ..)| drop(home.add_local_module(name, bytes)));
    home.add_local_module("whole", &whole);

    let unusable = home.json(&["behavior", "list"])["unusable"].take();
    assert_eq!(list(&unusable).len(), broken.len());
    for (name, _, code, words) in broken {
        let entry =
            list(&unusable).iter().find(|it| text(&it["path"]).ends_with(&format!("{name}.wasm"))).unwrap();
        assert!(entry["code"] == code && text(&entry["reason"]).contains(words), "{entry}");
        let error = home.error(&["module", "check", "--json", text(&entry["path"])]);
        assert!(error["code"] == code && text(&error["message"]).contains(words), "{error}");
        assert_eq!(home.error(&["behavior", "info", name])["code"], code);
    }
    let ids = listed(&home, "behavior", "id");
    assert!(ids.contains(&json!("local/subject")) && ids.contains(&json!("ccl/do-tasks")));
    Trial::in_home(&home, &[&subject()]).passes();
}

#[test]
fn a_local_file_cannot_take_a_starters_id_or_anothers() {
    let home = home!();
    home.add_local_module("a", subject().build());
    home.add_local_module("b", subject().build());
    home.add_local_module("c", edited(&Guest::behavior("tasked"), "local/tasked", "ccl/do-tasks"));
    let unusable = home.json(&["behavior", "list"])["unusable"].take();
    assert_eq!([&unusable[0]["code"], &unusable[1]["code"]], ["DUPLICATE_ID", "ID_NOT_LOCAL"]);
    assert_eq!(home.json(&["behavior", "info", "do-tasks"])["origin"], "built_in");
}

#[test]
fn listing_a_module_whose_start_up_traps_neither_compiles_nor_runs_it() {
    let home = uncached(home!());
    let guests = [
        Guest::behavior("behavior"),
        Guest::perception("perception", &[]),
        Guest::trigger("trigger", "ccl/flee"),
    ];
    let guests = guests.map(|guest| guest.define("(func $early unreachable) (start $early)"));
    for (kind, guest) in KINDS.into_iter().zip(&guests) {
        home.add_local_module(kind, guest.build());
        assert!(listed(&home, kind, "id").contains(&json!(format!("local/{kind}"))));
        assert_eq!(home.json(&[kind, "info", kind])["unusable"], Value::Null);
    }
    assert!(!home.path().join("cache").exists());
    assert_eq!(home.json(&["module", "check", "--json", "local/behavior"])["ok"], true);
    assert!(home.path().join("cache").exists());
    Trial::of(&guests[0]).faults("trap", "unreachable");
}

#[test]
fn a_trigger_is_off_at_first_and_unusable_without_its_behavior() {
    let home = home!();
    home.add_local_module("trigger", Guest::trigger("jumpy", "local/subject").build());
    assert_eq!(home.json(&["trigger", "list"])["unusable"][0]["code"], "BEHAVIOR_MISSING");
    home.add_local_module("behavior", subject().build());
    assert_eq!(listed(&home, "trigger", "enabled"), [false]);
}

#[test]
fn check_tells_what_a_module_may_do_and_refuses_code_that_does_not_match() {
    let home = home!();
    let shown = home.run(&["module", "check", &save(&home, &subject())]).stdout;
    assert!(shown.contains("Actions: move, think") && shown.contains("clawclaw:game/read@1.0.0"), "{shown}");

    let manifest: Manifest =
        serde_json::from_value(home.json(&["module", "check", "--json", "subject.wasm"])["manifest"].take())
            .unwrap();
    let ill_typed = subject().call("(i32.add (f64.const 1))");
    for (guest, code) in [(Guest::perception("other", &[]), "WRONG_WORLD"), (ill_typed, "COMPONENT_INVALID")]
    {
        home.write("wrong.wasm", embed(&guest.without_manifest(), &manifest).unwrap());
        assert_eq!(home.error(&["module", "check", "--json", "wrong.wasm"])["code"], code);
    }
}
