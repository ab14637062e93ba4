use std::net::TcpListener;

use ccl_test_support::home;
use serde_json::Value;

use crate::support::{assert_has, author, failing};

/// Those that are not `ok`, as `check status`. Each must have its fix.
fn complaints(report: &Value) -> Vec<String> {
    let findings = report["findings"].as_array().expect("it is a list").iter();
    let complaints = findings.filter(|finding| finding["status"] != "ok").map(|finding| {
        assert!(finding["fix"].as_str().is_some_and(|fix| !fix.is_empty()), "{finding}");
        format!("{} {}", finding["check"], finding["status"]).replace('"', "")
    });
    complaints.collect()
}

#[test]
fn a_new_workspace_with_both_toolchains_is_well_and_gets_no_account() {
    let home = author();
    assert_eq!(complaints(&home.json(&["doctor", "--json"])), [""; 0]);
    assert!(!home.workspace().join("user-data").exists());
}

#[test]
fn what_a_player_can_do_without_is_only_a_warning() {
    let home = home!().with("PATH", "nowhere").with("CLAWCLAW_CACHE_DIR", "a-file/cache");
    home.write(".clawclaw/a-file", "");
    home.add_local_module("junk", "not a module");
    let report = home.json(&["doctor", "--json"]);
    assert_eq!(complaints(&report), ["cache warning", "modules warning", "rust warning", "node warning"]);
    assert_has(&report, "junk.wasm");
}

#[test]
fn what_stops_play_is_a_problem() {
    let home = home!().with("PATH", "nowhere");
    let first =
        |options: &[&str]| complaints(&failing(&home, &[&["doctor", "--json"], options].concat())).remove(0);
    home.write("a-file", "");
    assert_eq!(first(&["--workspace-dir", "a-file/workspace"]), "workspace problem");

    let listener = TcpListener::bind("127.0.0.1:0").expect("a port is free");
    let url = format!("http://{}", listener.local_addr().expect("it is bound"));
    std::thread::spawn(move || listener.incoming().for_each(drop));
    assert_eq!(first(&["--server", &url]), "server problem");

    let configs =
        [("sever = 1", "config"), ("limits.start_fuel = 1", "sandbox"), ("arena.rules = 'gone'", "server")];
    for (config, check) in configs {
        home.write(".clawclaw/config.toml", config);
        assert_eq!(first(&[]), format!("{check} problem"));
    }
}

#[test]
fn a_server_is_asked_about_the_account() {
    let home = home!();
    let arena = home.serve("", &[]);
    assert_has(&home.json(&["doctor", "--json", "--server", &arena.url]), "ccl account register");
    assert_has(&home.playing_at(&arena.url, "pat").json(&["doctor", "--json"]), "knows you as pat");
}
