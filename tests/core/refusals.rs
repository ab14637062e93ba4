//! What a module asks for in vain, and what it gets.

use ccl_test_support::guest::*;
use ccl_test_support::home;
use serde_json::json;

use crate::trial::*;

const STEP_EAST: &str = "(call $act `move` (i32.const 0)
    (f64.add (call $number (i32.const 7)) (f64.const 50)) (call $number (i32.const 8)) ``)";

#[test]
fn an_ungranted_action_is_refused_and_the_module_hears_of_it() {
    let guest = subject().call(on_call(1, act("kill", 2, ""))).call(on_event("action_refused", STEP_EAST));
    let stats = Trial::of(&guest).passes().stats;
    assert_eq!(stats["refusals"], json!({"not_granted": 1}));
    assert_eq!((&stats["denied"], &stats["actions"]), (&json!({"kill": 1}), &json!({"move": 1})));
}

#[test]
fn coordinates_that_are_not_finite_or_off_the_map_change_nothing() {
    let bad = [(f64::NAN, 1.0), (1.0, f64::INFINITY), (1e300, 1.0)].map(|(x, y)| walk_to(x, y)).concat();
    let trial = Trial::of(&subject().call(on_call(1, bad))).passes();
    assert_eq!(trial.stats["refusals"], json!({"not_finite": 2, "off_map": 1}));
    assert_eq!(trial.digest(), Trial::of(&subject()).digest());
    assert_ne!(trial.digest(), Trial::of(&subject().call(on_call(1, STEP_EAST))).digest());
}

#[test]
fn the_read_api_has_no_answer_for_numbers_that_are_not_finite() {
    let ask = |number| {
        let own = "(call $number (i32.const 7)) (call $number (i32.const 8))";
        format!("(call $walking_distance {own} (f64.const {number}) (f64.const {number}) (i32.const 64))")
            + &assert("(i32.eqz (i32.load8_u (i32.const 64)))")
    };
    Trial::of(&subject().call(["nan", "inf", "-inf"].map(ask).concat())).passes();
}

#[test]
fn a_nan_has_the_same_bits_on_every_machine() {
    let nan = "(i64.reinterpret_f64 (f64.sqrt (f64.neg (call $number (i32.const 3)))))";
    Trial::of(&subject().call(assert(format!("(i64.eq {nan} (i64.const 0x7ff8000000000000))")))).passes();
}

#[test]
fn an_undeclared_or_ill_fitting_event_is_refused_and_the_others_pass() {
    let events =
        [("visual.seen", "{\"seat\":2}"), ("visual.seen", "{}"), ("visual.other", "{}"), ("kill", "{}")];
    let guest = Guest::perception("subject", &["visual.seen"]).manifest("payload.required = ['seat']");
    let stats =
        Trial::of(&guest.call(on_call(1, events.map(|(kind, it)| emit(kind, it)).concat()))).passes().stats;
    assert_eq!(stats["refusals"], json!({"undeclared": 2, "invalid_payload": 1}));
    assert_eq!(stats["events"], json!({"visual.seen": 1}));
}

#[test]
fn a_trigger_hands_control_to_its_reflex_and_long_resumes() {
    let long = subject().call(format!("(if (global.get $resumed) (then {}))", act("think", 0, "Back.")));
    let reflex = Guest::behavior("reflex").call(on_call(3, end("completed", "", "")));
    let trigger = Guest::trigger("trigger", "local/reflex").call(on_call(2, fire("{}")));
    let trial = Trial::with_limits(&[&long, &reflex, &trigger], "");
    assert_eq!(trial.summary["modules"]["local/reflex"]["calls"], 3);
    assert_eq!((&trial.stats["calls"], &trial.stats["actions"]), (&json!(FRAMES - 3), &json!({"think": 1})));
}

#[test]
fn a_sleeping_module_of_any_kind_is_not_called() {
    for guest in [subject(), Guest::perception("subject", &[]), Guest::trigger("subject", "ccl/flee")] {
        let guest =
            guest.call("(call $wake_on `kill`)").call(on_call(1, "(call $sleep_until (i32.const 500))"));
        assert_eq!(Trial::of(&guest).stats["calls"], 2);
    }
}

#[test]
fn an_unknown_import_is_refused_by_name() {
    let home = home!();
    for name in ["wasi:http/outgoing-handler@0.2.0", "clawclaw:game/cheats@1.0.0", "clawclaw:game/read@2.0.0"]
    {
        let file =
            save(&home, &subject().component(format!("(import {name:?} (instance (export \"go\" (func))))")));
        for command in [&["module", "check"][..], &["arena", "run", "--seat"]] {
            let error = home.error(&[command, &[&file, "--json"]].concat());
            assert_eq!(error["code"], "UNKNOWN_IMPORT");
            assert!(text(&error["message"]).contains(name), "{error}");
        }
    }
}
