//! What `module test` passes, and what it fails.

use ccl_test_support::guest::{Guest, act, emit, fire, on_call};
use ccl_test_support::home;
use serde_json::json;

use crate::support::{assert_has, author, failing, new_project};

const BODY: &str =
    "seats.1 = { role = 'shrimp_generic', at = 'lab' }\nseats.2 = { at = [1500, 250], dead = true }\n";

#[test]
fn a_scenario_fails_when_the_module_does_otherwise() {
    let home = author();
    new_project(&home, "judged", "behavior", "rust");
    let cases = [
        ("a-saved-on-windows", "expect = [{ action = 'report' }, { event = 'meeting_start' }]", None),
        ("b-forbidden", "never = [{ action = 'report' }]", Some("which `never` forbids")),
        (
            "c-out-of-order",
            "expect = [{ event = 'meeting_start' }, { action = 'report' }]",
            Some("expected { action"),
        ),
        (
            "d-other-inputs",
            "inputs.report = false\nexpect = [{ action = 'report' }]",
            Some("{ action = \\\"move\\\""),
        ),
        (
            "e-walks-on",
            "inputs.report = false\nexpect = [{ enters = 'hallway' }]\nnever = [{ action = 'report' }]",
            None,
        ),
        (
            "f-too-short",
            "secs = 0.1\ninputs.report = false\nexpect = [{ enters = 'hallway' }]",
            Some("nothing like it"),
        ),
        (
            "g-other-field",
            "expect = [{ event = 'meeting_start', reporter_seat = 9 }]",
            Some("reporter_seat = 9"),
        ),
    ];
    for (name, lines, _) in cases {
        home.write(
            format!("judged/scenarios/{name}.toml"),
            format!("\u{feff}{BODY}{lines}").replace('\n', "\r\n"),
        );
    }
    let tested = failing(&home, &["module", "test", "judged", "--games", "0", "--json"]);
    for (index, (name, _, problem)) in cases.into_iter().enumerate() {
        let run = &tested["scenarios"][index];
        assert_eq!((&run["name"], &run["ok"]), (&json!(name), &json!(problem.is_none())), "{run}");
        problem.inspect(|problem| assert_has(&run["problems"], problem));
    }

    let mistakes = [
        ("seats.1.at = 'labb'\nnever = [{ action = 'kill' }]", "the rooms are bridge"),
        ("seats.1.at = [0, 0]\nnever = [{ action = 'kill' }]", "nobody can walk"),
        ("seats.11.runs = 'ccl/hunt'\nnever = [{ action = 'kill' }]", "no seat 11"),
        ("seats.2.dead = true\nnever = [{ action = 'kill' }]", "where its body is"),
        ("expects = []", "unknown field `expects`"),
        ("expect = [{ seat = 2 }]", "action, event, reflex, enters"),
        ("never = [{ action = 'kil' }]", "there is no Action"),
        ("never = [{ enters = 'labb' }]", "there is no room"),
        ("never = [{ reflex = 'flee' }]", "takes a whole id"),
        ("version = 1", "checks nothing"),
        ("version = 2", "format version 2"),
    ];
    for (lines, cause) in mistakes {
        home.write("judged/scenarios/0.toml", lines);
        let error = home.error(&["module", "test", "judged", "--json"]);
        assert_eq!(error["code"], "SCENARIO_INVALID");
        ["0.toml", cause].iter().for_each(|part| assert_has(&error["message"], part));
    }
}

#[test]
fn an_undeclared_output_fails_and_a_refusal_by_the_rules_does_not() {
    let home = home!();
    let cases = [
        (
            Guest::behavior("a").call(on_call(1, act("report", 0, ""))),
            "report",
            "`actions` in ccl-module.toml",
        ),
        (
            Guest::perception("b", &["visual.x"]).call(on_call(1, emit("visual.y", "{}"))),
            "visual.y",
            "Declare",
        ),
        (
            Guest::trigger("c", "ccl/flee").call(on_call(1, fire("{\"sit\":1}"))),
            "ccl/flee",
            "Trigger's Behavior",
        ),
    ];
    for (guest, output, fix) in cases {
        home.write("module.wasm", guest.build());
        let tested = failing(&home, &["module", "test", "module.wasm", "--games", "1", "--json"]);
        assert_eq!((&tested["ok"], &tested["denied"][output]), (&json!(false), &json!(1)));
        assert_has(&tested["games"][0]["problems"], fix);
    }
    let eager = Guest::behavior("eager").actions(&["report"]).call(on_call(1, act("report", 0, "")));
    home.write("module.wasm", eager.build());
    let tested = home.json(&["module", "test", "module.wasm", "--games", "1", "--json"]);
    assert_eq!((&tested["ok"], &tested["denied"]["report"]), (&json!(true), &json!(1)));
}

#[test]
fn a_required_input_is_asked_for() {
    let home = home!();
    assert_has(&home.error(&["module", "test", "ccl/follow", "--json"])["hint"], "--set KEY=VALUE");
    let tested =
        home.json(&["module", "test", "ccl/follow", "--input", r#"{"seat":2}"#, "--games", "1", "--json"]);
    assert!(tested["actions"]["move"].as_u64() > Some(0));
}
