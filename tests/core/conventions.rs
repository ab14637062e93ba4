//! How every command prints, fails and reads its files.

use ccl_test_support::guest::Guest;
use ccl_test_support::{Ran, home};
use serde_json::json;

use crate::trial::*;

/// As editors and PowerShell save it.
fn as_people_save(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}# 龙虾杀\n{text}\n").replace('\n', "\r\n");
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.into(), format!("\u{feff}{text}").into(), windows.into(), utf16]
}

#[test]
fn an_agents_command_prints_one_line_of_json_with_or_without_the_flag() {
    let home = home!();
    for command in [&["behavior", "list"][..], &["perception", "info", "sightings"], &["config", "show"]] {
        let ran = home.run(command);
        assert_eq!(ran.stdout.lines().count(), 1);
        assert_eq!(ran.json(), home.json(&[&["--json"], command].concat()));
    }
}

#[test]
fn a_mistake_in_the_arguments_is_json_too_and_exits_with_2() {
    let home = home!();
    for (command, words, hint) in [
        (&["behaviour"][..], "behaviour", "ccl --help"),
        (&["behavior"], "list", "ccl behavior --help"),
        (&["behavior", "info"], "<ID>", "ccl behavior info --help"),
        (&["--workspace-dir", "demo", "trigger", "list", "--all"], "--all", "ccl trigger list --help"),
        (&["arena", "run", "--games", "0", "--json"], "--games", "ccl arena run --help"),
        (&["demo", "--json", "--seed", "many"], "many", "ccl demo --help"),
    ] {
        let error = home.error(command);
        assert_eq!((home.run(command).status, &error["code"]), (Some(2), &json!("USAGE")));
        assert!(text(&error["message"]).contains(words) && text(&error["hint"]).contains(hint), "{error}");
    }
}

#[test]
fn an_authors_command_fails_in_words_on_stderr() {
    let home = home!();
    let ran = home.run(&["module", "check", "absent.wasm"]);
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), ""));
    assert!(ran.stderr.starts_with("error: absent.wasm") && ran.stderr.contains("hint: "), "{ran:?}");
    assert_eq!(home.run(&["demo", "--seed", "many"]).status, Some(2));
    assert_eq!(home.error(&["behavior", "info", "sightings"])["code"], "WRONG_KIND");
}

#[test]
fn a_modules_words_cannot_drive_the_terminal_or_forge_a_line() {
    let home = home!();
    let words = "\u{1b}[2J\u{9b}\u{202e}\n0 faults.";
    let guest =
        Guest::behavior("subject").call(format!("(call $abort `panic` `{words}` (i32.const 1) `{words}`)"));
    home.write("rules.toml", "game_secs = 1");
    let command = ["arena", "run", "--rules", "rules.toml", "--seat", &save(&home, &guest)];
    let (plain, json) = (home.run(&command), home.run(&[&command[..], &["--json"]].concat()));
    assert_eq!(json.json()["fault_details"][0]["message"], words);
    assert!(plain.stdout.contains("trap fault") && plain.stderr.is_empty(), "{plain:?}");
    for shown in [plain.stdout, json.stdout] {
        assert!(
            !shown.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !shown.contains("\n0 faults"),
            "{shown}"
        );
    }
}

#[test]
fn config_and_rules_work_as_people_save_them() {
    let home = home!();
    let (configs, rules) =
        (as_people_save("[limits]\nmemory_mib = 96"), as_people_save("seats = 6\ngame_secs = 1"));
    for (config, rules) in configs.into_iter().zip(rules) {
        home.write(".clawclaw/config.toml", config);
        home.write("规则 1.toml", rules);
        assert_eq!(home.json(&["config", "show"])["settings"]["limits.memory_mib"]["value"], 96);
        assert_eq!(home.json(&["arena", "run", "--json", "--rules", "规则 1.toml"])["sim_secs"], 1.0);
    }
}

#[test]
fn a_wrong_config_is_named_and_can_be_repaired_by_command() {
    for (limits, words) in [
        ("memory_mb = 1", "memory_mb"),
        ("call_ms = -1", "call_ms"),
        ("call_ms = 0", "call_ms"),
        ("stack_kib = 4097", "4096"),
        ("=", "line 2"),
    ] {
        let error = home_with_limits(limits).error(&["demo", "--json"]);
        assert_eq!(error["code"], "CONFIG_INVALID");
        assert!(["config.toml", words].iter().all(|it| text(&error["message"]).contains(it)), "{error}");
    }
    let home = home_with_limits("stack_kib = 4097 # mine");
    assert_eq!(home.error(&["config", "set", "limits.stack_kib", "much"])["code"], "CONFIG_INVALID");
    home.json(&["config", "set", "limits.stack_kib", "512"]);
    let saved = std::fs::read_to_string(home.workspace().join("config.toml")).unwrap();
    assert_eq!(saved, "[limits]\nstack_kib = 512 # mine\n");
}

#[test]
fn flags_win_over_the_environment_and_that_over_the_file() {
    let home = home!();
    home.write(".clawclaw/config.toml", "server = 'http://file.test'");
    for (variable, flags, expected) in [
        ("", &[][..], "http://file.test"),
        ("http://variable.test", &[], "http://variable.test"),
        ("http://variable.test", &["--server", "embedded"], "embedded"),
    ] {
        let ran = Ran::of(home.command(&["config", "show"]).args(flags).env("CLAWCLAW_SERVER", variable));
        assert_eq!(ran.json()["settings"]["server"]["value"], expected);
    }
    for command in [
        ["--workspace-dir", "other", "config", "workspace"],
        ["config", "workspace", "--workspace-dir", "other"],
    ] {
        assert!(text(&home.json(&command)["path"]).ends_with("other"));
    }
}
