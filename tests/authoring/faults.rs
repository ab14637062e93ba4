//! Real JavaScript and Rust modules that go wrong, and what their author is told.

use std::fs;

use ccl_test_support::repository;
use serde_json::Value;

use crate::support::{assert_has, author, edit, failing, new_project, text};

/// The source's name, the fault's kind, some of its message, and its place.
const MISBEHAVIOURS: [(&str, &str, &str, Option<&str>); 9] = [
    ("endless-loop", "fuel", "fuel", None),
    ("endless-loop-in-try", "fuel", "fuel", None),
    ("runaway-regex", "fuel", "fuel", None),
    ("endless-allocation", "memory", "64 MiB", None),
    ("deep-recursion", "trap", "stack", None),
    ("throw", "exception", "the plan fell apart", Some("src/throw.ts:5:")),
    ("timer", "exception", "SyntaxError", Some("src/timer.ts:5:")),
    ("async-handler", "output", "async", Some("src/async-handler.ts:5:")),
    ("wrong-shape", "output", "actions[0].x", Some("src/wrong-shape.ts:5:")),
];

const DICE: &str =
    "export default class { decide() { console.log(Math.random()); return { status: 'completed' }; } }";

/// Building JavaScript takes seconds, so one module holds them all, and an input chooses.
#[test]
fn javascript_gets_the_right_fault_and_seeded_dice() {
    let home = author();
    // Whether fuel or time runs out first is otherwise up to the machine.
    home.write(".clawclaw/config.toml", "[limits]\ncall_ms = 60000\n");
    let index = new_project(&home, "bad", "behavior", "ts");
    let mut ways = String::new();
    for (name, ..) in MISBEHAVIOURS {
        let source = repository().join("sdk-js-shim/test/misbehaving").join(name).join("src/index.ts");
        fs::copy(source, index.with_file_name(format!("{name}.ts"))).expect("it can be copied");
        ways += &format!("'{name}': require('./{name}.ts').default, ");
    }
    home.write("bad/src/dice.ts", DICE);
    let chooser = format!(
        "import {{ ClawclawBehavior }} from 'ccl-sdk/behavior-plugin';
         const ways = {{ {ways} dice: require('./dice.ts').default }};
         export default class extends ClawclawBehavior {{
           constructor(inputs) {{ super(inputs); this.decide = ways[inputs.way].prototype.decide; }}
         }}"
    );
    home.write("bad/src/index.ts", chooser);
    edit(&home.path().join("bad/ccl-module.toml"), "[inputs]", "[inputs]\nproperties.way.type = \"string\"");
    home.json(&["module", "build", "bad", "--json"]);
    let test = ["module", "test", "bad/bad.wasm", "--games", "1", "--json", "--set"];

    for (name, kind, message, place) in MISBEHAVIOURS {
        let tested = failing(&home, &[&test[..], &[&format!("way={name}")]].concat());
        let fault = &tested["faults"][0];
        assert_eq!(fault["kind"], kind, "{name}: {fault}");
        assert_has(&fault["message"], message);
        assert!(place.is_none_or(|place| text(&fault["at"]).starts_with(place)), "{name}: {fault}");
        assert_eq!(tested["log"], Value::Array(Vec::new()), "{name} caught its fault");
    }
    let [one, again, other] = ["1", "1", "2"].map(|seed| {
        text(&home.json(&[&test[..], &["way=dice", "--seed", seed]].concat())["log"][0]).to_owned()
    });
    assert!(one.contains("info: 0.") && one == again && one != other, "{one}, {again}, {other}");
}

#[test]
fn a_rust_panic_gives_its_line_and_a_recording_of_that_moment() {
    let home = author();
    let source = new_project(&home, "panicky", "behavior", "rust");
    let (old, new) =
        ("self.plan.step(frame)", "assert!(frame.tick() < 5, \"too late\"); self.plan.step(frame)");
    edit(&source, old, new);
    let line = fs::read_to_string(&source).expect("it is there").lines().position(|line| line.contains(new));
    let place = format!("src/lib.rs:{}:", line.expect("it was put there") + 1);

    let tested = failing(&home, &["module", "test", "panicky", "--games", "1", "--json"]);
    let fault = &tested["faults"][0];
    assert_eq!(fault["kind"], "trap");
    assert_has(&fault["message"], "too late");
    assert_has(&fault["at"], &place);

    let recording = text(&tested["recording"]);
    assert_has(&home.json(&["replay", recording, "--timeline", "--json"])["timeline"], &place);
    edit(&source, new, old);
    let mended = home.json(&["replay", recording, "--with", "panicky", "--json"]);
    assert_eq!(mended["difference"]["tick"], fault["tick"]);
    assert_eq!(home.json(&["replay", recording, "--verify", "--json"])["identical"], true);
}
