//! Modules made from a recipe of bytes. They call the host with wild arguments, scribble over what
//! they return, and run into the limits.

use std::iter::Copied;
use std::slice::Iter;

use ccl_manifest::ModuleFile;
use ccl_runtime::{Command, Frame, Input, Layer, Policy, Runtime, Start};
use ccl_test_support::guest::{Guest, forever, on_call, repeat};

use crate::Rig;
use crate::rig::{self, plot};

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

struct Recipe<'bytes>(Copied<Iter<'bytes, u8>>);

impl Recipe<'_> {
    fn below(&mut self, end: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % end
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn argument(&mut self, kind: char) -> String {
        match kind {
            'f' => format!("(f64.const {})", self.pick(&FLOATS)),
            'i' => format!("(i32.const {})", self.pick(&WHOLE_NUMBERS)),
            'r' if self.below(16) < 15 => "(i32.const 64)".into(),
            'r' => self.argument('i'),
            _ if self.below(16) < 15 => format!("`{}`", self.pick(&WORDS)),
            _ => self.argument('i') + &self.argument('i'),
        }
    }

    fn statement(&mut self) -> String {
        let code = match CALLS.get(self.below(CALLS.len() + 2)) {
            Some((call, kinds)) => {
                call.replace("{}", &String::from_iter(kinds.chars().map(|it| self.argument(it))))
            }
            None => format!(
                "(i32.store (i32.const {}) {})",
                self.pick(&[0, 1024]) + 4 * self.below(18),
                self.argument('i')
            ),
        };
        match self.below(16) {
            15 => forever(code),
            14 => repeat(self.pick(&[2, 9, 33, 5000]), code),
            8..14 => on_call(self.below(6) as u32, code),
            _ => code,
        }
    }

    fn guest(&mut self) -> Guest {
        let mut guest = match self.below(3) {
            0 => Guest::behavior("wild").actions(&["move", "speech"]),
            1 => Guest::perception("wild", &["visual.x"]),
            _ => Guest::trigger("wild", "ccl/goto"),
        };
        guest = guest
            .import("route", "$read", "route", "(param f64 f64 f64 f64 i32)")
            .import("line_of_sight", "$read", "line-of-sight", "(param f64 f64 f64 f64) (result i32)")
            .import("room_at", "$read", "room-at", "(param f64 f64 i32)")
            .import("rule", "$read", "rule", "(param i32 i32 i32)")
            .import("event_payload", "$read", "event-payload", "(param i32 i32)")
            .import("mark", "$notes", "mark", "(param i32 i32 i32 i32 i32 i32)");
        for _ in 0..MAX_STATEMENTS.min(self.0.len().div_ceil(8)) {
            guest =
                if self.below(8) == 7 { guest.start(self.statement()) } else { guest.call(self.statement()) };
        }
        guest
    }
}

/// Whatever the module does, the Runtime goes on, and nothing that it was not granted gets out.
pub fn module(rig: &Rig, input: &[u8]) -> bool {
    let (cache, mut game) = (tempfile::tempdir().unwrap(), rig.game());
    let file = ModuleFile::from_bytes(Recipe(input.iter().copied()).guest().build()).unwrap();
    let sandbox = rig::sandbox(rig.ccl.clone(), cache.path().into());
    let mut runtime = Runtime::new(game.setup(), rig::options(), Policy::default());
    runtime.install(rig::equip(sandbox.load(&file).unwrap()).loaded);
    runtime.install(rig.starters[2].loaded.clone());
    let start = Start::new(file.manifest.id.clone(), Layer::Long, Default::default());
    let mut has_faulted = false;
    for (seat, action) in plot() {
        let (now_ms, state, events) = (game.tick() * 100, game.view(4), game.take_events(4));
        let restart =
            runtime.stack().layers.is_empty().then(|| Input::Command(Command::Start(start.clone())));
        let frame = Input::Frame(Box::new(Frame { now_ms, state, events, ..Frame::default() }));
        for epoch in restart.into_iter().chain([frame]).map(|input| runtime.handle(input)) {
            for action in epoch.actions.iter().map(|outgoing| &outgoing.request.action) {
                assert!(action.kind() == "stop" || file.manifest.actions.contains(&action.permission()));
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
    vec![vec![0, 0, 0, 0, 0, 0, 2, 3, 0], vec![1, 0, 2, 0, 12, 0, 18, 0], vec![2, 0, 3, 0, 18, 0]]
}
