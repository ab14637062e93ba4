//! Tiny real modules, written in WebAssembly text so that no guest toolchain is needed.
//!
//! ```text
//! Guest::behavior("east").actions(&["move"]).call(walk_to(900.0, 500.0)).build()
//! Guest::trigger("jumpy", "local/east").manifest("priority = 5").call(on_call(3, fire("{}"))).build()
//! ```
//!
//! Code may call the functions in `tests/guests/helpers.wat`. Text between backticks stands for its
//! address and its length.

use std::fmt::Display;

use ccl_manifest::{Kind, Manifest};

const COMPONENT: &str = include_str!("../guests/component.wat");
const HELPERS: &str = include_str!("../guests/helpers.wat");
const TEXTS_ADDRESS: usize = 8192;

#[derive(Clone)]
pub struct Guest {
    pub name: String,
    kind: Kind,
    manifest: String,
    start: String,
    call: String,
    definitions: String,
    component: String,
    core_imports: String,
    core_arguments: String,
}

impl Guest {
    /// Its id is `local/NAME`, as for the other two kinds.
    pub fn behavior(name: &str) -> Self {
        Self::new(name, Kind::Behavior)
    }

    pub fn perception(name: &str, events: &[&str]) -> Self {
        let declare = |guest: Self, event| guest.manifest(format!("[events.{event:?}]"));
        events.iter().fold(Self::new(name, Kind::Perception), declare)
    }

    /// Lines added to its manifest go into the `[trigger]` table.
    pub fn trigger(name: &str, behavior: &str) -> Self {
        Self::new(name, Kind::Trigger).manifest(format!("[trigger]\nbehavior = {behavior:?}"))
    }

    fn new(name: &str, kind: Kind) -> Self {
        let manifest = format!(
            "id = \"local/{name}\"\nversion = \"1.0.0\"\nkind = {:?}\napi = {}\ndescription = \"A test.\"\n",
            kind.id(),
            kind.api()
        );
        let (start, call, definitions, component, core_imports, core_arguments) = Default::default();
        let name = name.into();
        Self { name, kind, manifest, start, call, definitions, component, core_imports, core_arguments }
            .import("name", "$read", "name", "(param i32 i32)")
            .import("walking_distance", "$read", "walking-distance", "(param f64 f64 f64 f64 i32)")
            .import("now_ms", "$read", "now-ms", "(result i32)")
            .import("random", "$read", "random", "(result f64)")
            .import("log", "$notes", "log", "(param i32 i32 i32 i32)")
            .import("store_get", "$notes", "store-get", "(param i32 i32 i32)")
            .import("store_set", "$notes", "store-set", "(param i32 i32 i32 i32 i32) (result i32)")
            .import("abort", "$notes", "abort", "(param i32 i32 i32 i32 i32 i32 i32)")
    }

    pub fn actions(self, actions: &[&str]) -> Self {
        self.manifest(format!("actions = {actions:?}"))
    }

    /// Adds TOML to the end of the manifest.
    pub fn manifest(self, toml: impl Display) -> Self {
        Self { manifest: format!("{}{toml}\n", self.manifest), ..self }
    }

    /// Adds instructions to the start-up.
    pub fn start(self, code: impl Display) -> Self {
        Self { start: format!("{}{code}\n", self.start), ..self }
    }

    /// Adds instructions to what it does with each frame.
    pub fn call(self, code: impl Display) -> Self {
        Self { call: format!("{}{code}\n", self.call), ..self }
    }

    /// Adds functions, globals, tables or memories to the core module.
    pub fn define(self, wat: impl Display) -> Self {
        Self { definitions: format!("{}{wat}\n", self.definitions), ..self }
    }

    /// Adds imports or types to the component.
    pub fn component(self, wat: impl Display) -> Self {
        Self { component: format!("{}{wat}\n", self.component), ..self }
    }

    /// Makes a function of an imported instance callable as `$NAME`.
    pub fn import(self, name: &str, instance: &str, function: &str, signature: &str) -> Self {
        let lower = format!("lower (func {instance} {function:?}) (memory $memory) (realloc $realloc)");
        self.canon(name, &lower, signature)
    }

    /// Makes a canonical function, such as `resource.new $type`, callable as `$NAME`.
    pub fn canon(mut self, name: &str, definition: &str, signature: &str) -> Self {
        self.core_imports += &format!("(import \"host\" {name:?} (func ${name} {signature}))\n");
        self.core_arguments += &format!("(export {name:?} (func ${name}))\n");
        self.component(format!("(core func ${name} (canon {definition}))"))
    }

    pub fn build(&self) -> Vec<u8> {
        let manifest = Manifest::from_toml(&self.manifest).expect("a test's manifest is valid");
        ccl_manifest::embed(&self.without_manifest(), &manifest).expect("a component takes a manifest")
    }

    pub fn without_manifest(&self) -> Vec<u8> {
        let (world, sleep_address) = match self.kind {
            Kind::Behavior => (include_str!("../guests/behavior.wat"), "44"),
            Kind::Perception => (include_str!("../guests/perception.wat"), "8"),
            Kind::Trigger => (include_str!("../guests/trigger.wat"), "12"),
        };
        let parts = [
            ("helpers", HELPERS),
            ("world", world),
            ("sleep_address", sleep_address),
            ("component", &self.component),
            ("core_imports", &self.core_imports),
            ("core_arguments", &self.core_arguments),
            ("definitions", &self.definitions),
            ("start", &self.start),
            ("call", &self.call),
        ];
        let fill = |wat: String, (name, part): &(&str, &str)| wat.replace(&format!("{{{name}}}"), part);
        let wat = place_texts(&parts.iter().fold(COMPONENT.to_owned(), fill));
        wat::parse_str(wat).unwrap_or_else(|error| panic!("{error}"))
    }
}

fn place_texts(wat: &str) -> String {
    let (mut code, mut texts) = (String::new(), String::new());
    for (index, piece) in wat.split('`').enumerate() {
        if index % 2 == 0 {
            code += piece;
        } else {
            code += &format!("(i32.const {}) (i32.const {})", TEXTS_ADDRESS + texts.len(), piece.len());
            texts += piece;
        }
    }
    let escaped: String = texts.bytes().map(|byte| format!("\\{byte:02x}")).collect();
    code.replace("{texts}", &format!("(data (i32.const {TEXTS_ADDRESS}) \"{escaped}\")"))
}

/// An Action that is aimed at a seat, or carries text, or neither.
pub fn act(kind: &str, seat: u32, text: &str) -> String {
    format!("(call $act `{kind}` (i32.const {seat}) (f64.const 0) (f64.const 0) `{text}`)")
}

pub fn walk_to(x: f64, y: f64) -> String {
    let [x, y] = [x, y].map(|number| number.to_string().to_lowercase());
    format!("(call $act `move` (i32.const 0) (f64.const {x}) (f64.const {y}) ``)")
}

/// Ends a Behavior. `result` is JSON.
pub fn end(status: &str, reason: &str, result: &str) -> String {
    format!("(call $end `{status}` `{reason}` `{result}`)")
}

pub fn emit(event: &str, payload: &str) -> String {
    format!("(call $emit `{event}` `{payload}`)")
}

pub fn fire(inputs: &str) -> String {
    format!("(call $fire `{inputs}`)")
}

pub fn log(message: &str) -> String {
    format!("(call $log `info` `{message}`)")
}

/// Counts an instance's frames from 1.
pub fn on_call(number: u32, code: impl Display) -> String {
    format!("(if (i32.eq (global.get $calls) (i32.const {number})) (then {code}))")
}

pub fn on_event(event: &str, code: impl Display) -> String {
    format!("(if (call $saw `{event}`) (then {code}))")
}

/// Not to be nested.
pub fn repeat(times: u32, code: impl Display) -> String {
    format!(
        "(local.set $turns (i32.const {times}))
         (loop {code} (br_if 0 (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))"
    )
}

pub fn forever(code: impl Display) -> String {
    format!("(loop {code} (br 0))")
}

/// Traps unless the condition holds.
pub fn assert(condition: impl Display) -> String {
    format!("(if (i32.eqz {condition}) (then unreachable))")
}
