//! The commands that play many games. No test depends on how one game goes.

#![expect(clippy::unwrap_used, reason = "a test stops at any failure")]

mod explain;
mod league;
mod limits;
mod remembered;
mod reports;
mod tables;
mod tune;
mod verdicts;

use ccl_test_support::guest::Guest;
use ccl_test_support::{Home, home};
use serde_json::Value;

/// With rules for small games (`small.toml`) and for instant draws (`instant.toml`), and a
/// Behavior that always traps (`broken.wasm`).
fn lab() -> Home {
    let home = home!();
    home.write("small.toml", "seats = 6");
    home.write("instant.toml", "seats = 6\ngame_secs = 1");
    home.write("quick.toml", format!("{QUICK}\n{ONE_CRAB}"));
    home.write("idle.wasm", Guest::behavior("idle").build());
    home.write("broken.wasm", Guest::behavior("broken").call("unreachable").build());
    home
}

/// Under `quick.toml`, the crab wins a game that lasts a moment if it kills, and draws if it does not.
const QUICK: &str = "seats = 6\ngame_secs = 4\nspeed = 1\nkill_cooldown_secs = 0\nkill_range = 300";
const ONE_CRAB: &str = "roles = ['crab_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic', 'shrimp_generic']";

/// Tries to kill each seat in turn, if `condition` holds.
fn killer(name: &str, condition: &str) -> Guest {
    let seat = "(i32.add (i32.rem_u (global.get $calls) (i32.const 6)) (i32.const 1))";
    let kill = format!("(call $act `kill` {seat} (f64.const 0) (f64.const 0) ``)");
    Guest::behavior(name).actions(&["kill"]).call(format!("(if {condition} (then {kill}))"))
}

/// The arguments of `ccl arena LINE`.
fn arena(line: &str) -> Vec<&str> {
    ["arena"].into_iter().chain(line.split_whitespace()).collect()
}

#[track_caller]
fn printed(home: &Home, line: &str) -> String {
    let ran = home.run(&arena(line));
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""), "{line}");
    ran.stdout
}

#[track_caller]
fn assert_fails(home: &Home, line: &str, code: &str, phrases: &[&str]) {
    let error = home.error(&arena(&format!("{line} --json")));
    assert_eq!(error["code"], code, "{error}");
    let told = format!("{} {}", error["message"].as_str().unwrap(), error["hint"].as_str().unwrap());
    assert!(phrases.iter().all(|phrase| told.contains(phrase)), "{line}: {told}");
}

fn sum_over_roles(parent: &Value, pointer: &str) -> u64 {
    parent["roles"]
        .as_object()
        .unwrap()
        .values()
        .map(|role| role.pointer(pointer).unwrap().as_u64().unwrap())
        .sum()
}
