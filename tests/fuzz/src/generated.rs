//! Modules that follow a recipe of bytes. They call the host with wild arguments, scribble over what
//! they return, and run into the limits.
//!
//! Compiling takes far longer than a game, so each kind has one module, which reads the recipe from its inputs.

use ccl_game::event::Fields;
use ccl_runtime::{Command, Frame, Input, Layer, Loaded, Policy, Runtime, Start};
use ccl_test_support::guest::{Guest, forever, repeat};

use crate::Rig;
use crate::rig::{self, plot};

/// A statement takes this many of the recipe's bytes. Each byte is written as two letters.
const STATEMENT_BYTES: usize = 16;
/// Where the module keeps its inputs, and where the recipe begins in them.
const INPUTS_ADDRESS: usize = 400_000;
const RECIPE_ADDRESS: usize = INPUTS_ADDRESS + r#"{"recipe":""#.len();
const MAX_STATEMENTS: usize = 12;
const WORDS: [&str; 24] = [
    "move",
    "stop",
    "task",
    "kill",
    "report",
    "speech",
    "vote",
    "think",
    "skip",
    "completed",
    "failed",
    "running",
    "visual.x",
    "visual.y",
    "game_over",
    "panic",
    "line",
    "speed",
    "{}",
    r#"{"a":1e999}"#,
    r#"{"seat":3}"#,
    "[[[",
    "",
    "🦞",
];
const WHOLE_NUMBERS: [i32; 14] = [0, 1, 2, 3, 8, 33, 255, 1024, 8192, 65_535, 300_000, 1 << 20, i32::MAX, -1];
const FLOATS: [&str; 10] = ["0", "-0", "900", "500.5", "1300", "-1", "1e300", "1e-300", "inf", "nan"];

/// `i` is a whole number, `f` a float and `t` a text. `r` is where the host puts its answer.
const CALLS: [(&str, &str); 19] = [
    ("(call $act {})", "tifft"),
    ("(call $end {})", "ttt"),
    ("(call $emit {})", "tt"),
    ("(call $fire {})", "t"),
    ("(call $wake_on {})", "t"),
    ("(call $sleep_until {})", "i"),
    ("(call $log {})", "tt"),
    ("(call $abort {})", "ttit"),
    ("(call $name {})", "ir"),
    ("(call $store_get {})", "tr"),
    ("(drop (call $store_set {}))", "tit"),
    ("(call $walking_distance {})", "ffffr"),
    ("(call $route {})", "ffffr"),
    ("(drop (call $line_of_sight {}))", "ffff"),
    ("(call $room_at {})", "ffr"),
    ("(call $rule {})", "tr"),
    ("(call $event_payload {})", "ir"),
    ("(call $mark {})", "tiit"),
    ("(drop (memory.grow {}))", "i"),
];

/// Code that runs one of the choices, by the recipe's next byte.
fn choose(choices: impl IntoIterator<Item = String>) -> String {
    let choices = Vec::from_iter(choices);
    let cases = choices.iter().enumerate().map(|(index, code)| {
        format!("(if (i32.eq (local.get $choice) (i32.const {index})) (then {code} (return)))")
    });
    let count = choices.len();
    format!(
        "(local.set $choice (call $below (i32.const {count}))) {} (unreachable)",
        String::from_iter(cases)
    )
}

fn statement((call, kinds): (&str, &str)) -> String {
    call.replace("{}", &String::from_iter(kinds.chars().map(|kind| format!("(call ${kind})"))))
}

fn interpreter() -> String {
    let function = |name: &str, result: &str, body: String| {
        format!("(func ${name} {result} (local $choice i32) (local $turns i32) {body})\n")
    };
    let mostly =
        |usual: &str, rare: &str| choose(std::iter::repeat_n(usual.to_owned(), 15).chain([rare.into()]));
    let scribble = |base| {
        format!(
            "(i32.store (i32.add (i32.const {base}) (i32.shl (call $below (i32.const 18)) (i32.const 2))) (call $i))"
        )
    };
    // Each turn of a loop reads the same bytes again.
    let again = "(global.set $next (global.get $loop_start)) (call $once)";
    let on_a_call = "(if (i32.eq (global.get $calls) (call $below (i32.const 6))) (then (call $once)))";
    let usual =
        std::iter::repeat_n("(call $once)".to_owned(), 8).chain(std::iter::repeat_n(on_a_call.into(), 6));
    let loops = [choose([2, 9, 33, 5000].map(|times| repeat(times, again))), forever(again)];
    let functions = [
        function("i", "(result i32)", choose(WHOLE_NUMBERS.map(|number| format!("(i32.const {number})")))),
        function("f", "(result f64)", choose(FLOATS.map(|number| format!("(f64.const {number})")))),
        function("word", "(result i32 i32)", choose(WORDS.map(|word| format!("`{word}`")))),
        function("t", "(result i32 i32)", mostly("(call $word)", "(call $i) (call $i)")),
        function("r", "(result i32)", mostly("(i32.const 64)", "(call $i)")),
        function("once", "", choose(CALLS.map(statement).into_iter().chain([0, 1024].map(scribble)))),
        function("statement", "", choose(usual.chain(loops))),
    ];
    format!(
        "(global $next (mut i32) (i32.const 0))
         (global $loop_start (mut i32) (i32.const 0))
         (global $end (mut i32) (i32.const 0))
         (func $below (param $count i32) (result i32)
           (i32.or (i32.shl (i32.and (i32.load8_u (global.get $next)) (i32.const 15)) (i32.const 4))
                   (i32.and (i32.load8_u offset=1 (global.get $next)) (i32.const 15)))
           (global.set $next (i32.add (global.get $next) (i32.const 2)))
           (i32.rem_u (local.get $count)))
         (func $follow (param $is_start i32) (local $at i32)
           (local.set $at (i32.const {RECIPE_ADDRESS}))
           (loop $statements
             (if (i32.ge_u (local.get $at) (global.get $end)) (then (return)))
             (global.set $next (local.get $at))
             (global.set $loop_start (i32.add (local.get $at) (i32.const 6)))
             (if (i32.eq (local.get $is_start) (i32.eq (call $below (i32.const 8)) (i32.const 7))) (then (call $statement)))
             (local.set $at (i32.add (local.get $at) (i32.const {})))
             (br $statements)))
         {}",
        STATEMENT_BYTES * 2,
        functions.concat()
    )
}

/// A Behavior, a Perception and a Trigger.
pub(crate) fn guests() -> [Guest; 3] {
    let kinds = [
        Guest::behavior("wild").actions(&["move", "speech"]),
        Guest::perception("wild", &["visual.x"]),
        Guest::trigger("wild", "ccl/goto"),
    ];
    let keep_inputs = format!(
        "(memory.copy (i32.const {INPUTS_ADDRESS}) (local.get 0) (local.get 1))
         (global.set $end (i32.add (i32.const {}) (local.get 1)))",
        INPUTS_ADDRESS - r#""}"#.len()
    );
    kinds.map(|guest| {
        guest
            .manifest("[inputs]\ntype = 'object'\nproperties.recipe = { type = 'string', default = '' }")
            .import("route", "$read", "route", "(param f64 f64 f64 f64 i32)")
            .import("line_of_sight", "$read", "line-of-sight", "(param f64 f64 f64 f64) (result i32)")
            .import("room_at", "$read", "room-at", "(param f64 f64 i32)")
            .import("rule", "$read", "rule", "(param i32 i32 i32)")
            .import("event_payload", "$read", "event-payload", "(param i32 i32)")
            .import("mark", "$notes", "mark", "(param i32 i32 i32 i32 i32 i32)")
            .define(interpreter())
            .start(&keep_inputs)
            .start("(call $follow (i32.const 1))")
            .call("(call $follow (i32.const 0))")
    })
}

fn inputs(recipe: &[u8]) -> Fields {
    let statements = recipe.len().div_ceil(STATEMENT_BYTES).min(MAX_STATEMENTS);
    let bytes = recipe.iter().copied().chain(std::iter::repeat(0)).take(statements * STATEMENT_BYTES);
    let letters = bytes.flat_map(|byte| [byte >> 4, byte & 15]).map(|half| char::from(b'@' + half));
    Fields::from_iter([("recipe".into(), String::from_iter(letters).into())])
}

/// Whatever the module does, the Runtime goes on, and nothing that it was not granted gets out.
pub fn module(rig: &Rig, input: &[u8]) -> bool {
    let Some((kind, recipe)) = input.split_first() else { return false };
    let (wild, inputs, mut game) =
        (&rig.wild[usize::from(*kind) % rig.wild.len()], inputs(recipe), rig.game());
    let manifest = wild.module.manifest();
    let mut runtime = Runtime::new(game.setup(), rig::options(), Policy::default());
    runtime.install(Loaded { inputs: inputs.clone(), ..wild.clone() });
    runtime.install(rig.starters[2].loaded.clone());
    let start = Start::new(manifest.id.clone(), Layer::Long, inputs);
    let mut has_faulted = false;
    for (seat, action) in plot() {
        let (now_ms, state, events) = (game.tick() * 100, game.view(4), game.take_events(4));
        let restart =
            runtime.stack().layers.is_empty().then(|| Input::Command(Command::Start(start.clone())));
        let frame = Input::Frame(Box::new(Frame { now_ms, state, events, ..Frame::default() }));
        for epoch in restart.into_iter().chain([frame]).map(|input| runtime.handle(input)) {
            for action in epoch.actions.iter().map(|outgoing| &outgoing.request.action) {
                assert!(action.kind() == "stop" || manifest.actions.contains(&action.permission()));
            }
            assert!(epoch.events.iter().all(|event| !event.is_visual() || event.kind.as_str() == "visual.x"));
            assert!(epoch.calls.iter().all(|call| call.cost.memory_bytes <= 64 << 20));
            has_faulted |= epoch.calls.iter().any(|call| call.result.is_err());
        }
        game.act(seat, &action.into()).ok();
        game.advance();
    }
    !has_faulted
}

/// A Behavior that walks, a Perception that emits, and a Trigger that fires.
pub fn recipes(_: &Rig) -> Vec<Vec<u8>> {
    vec![vec![0, 0, 0, 0, 0, 0, 0, 2, 3, 0, 22], vec![1, 0, 0, 2, 0, 12, 0, 18], vec![2, 0, 0, 3, 0, 18]]
}
