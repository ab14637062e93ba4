//! Real starters and real fault-prone modules. Each Action is signed with the layer that asked for it.

use std::sync::{Arc, LazyLock};

use ccl_manifest::{Manifest, ModuleFile};
use ccl_owner::{LoadedModule, LoadedModules};
use ccl_runtime::{Api, Instance, Invocation, Loaded, Module, Options, Policy, Reply};
use ccl_sandbox::{Compiler, Limits, Sandbox};
use ccl_test_support::guest::{Guest, end, fire, forever, on_call};
use ccl_test_support::repository;

pub const BEHAVIORS: [&str; 6] =
    ["ccl/autoplay", "ccl/patrol", "local/crier-a", "local/crier-b", "local/crier-a", "local/dash"];
const STARTERS: [&str; 7] =
    ["autoplay", "patrol", "do-tasks", "sightings", "body-seen", "report-body", "tailing"];
const FUEL: u64 = 5_000_000;

pub fn load_all() -> LoadedModules {
    static EQUIPMENT: LazyLock<LoadedModules> = LazyLock::new(load);
    EQUIPMENT.clone()
}

fn load() -> LoadedModules {
    // Wall time is the one thing that a seed cannot fix.
    let limits = Limits {
        behavior_fuel: FUEL,
        watcher_fuel: FUEL,
        call_ms: 60_000,
        start_ms: 60_000,
        ..Limits::default()
    };
    let compiler = Compiler { program: env!("CARGO_BIN_EXE_ccl").into(), arguments: vec!["_compile".into()] };
    let sandbox =
        Sandbox::new(limits, compiler, concat!(env!("CARGO_TARGET_TMPDIR"), "/compiled").into()).unwrap();
    let starters = STARTERS
        .map(|name| std::fs::read(repository().join(format!("examples-modules/built/{name}.wasm"))).unwrap());
    let guests = [crier('a'), crier('b'), dash(), jumpy()].map(|guest| prone_to_faults(guest).build());
    let equip = |bytes: Vec<u8>| {
        let compiled = sandbox.load(&ModuleFile::from_bytes(bytes).unwrap()).unwrap();
        let manifest = compiled.file.manifest.clone();
        let grant =
            serde_json::from_str(r#"["move", "task", "kill", "report", "speech", "vote", "think"]"#).unwrap();
        let (inputs, sha256) =
            (manifest.inputs.complete(Default::default()).unwrap(), compiled.sha256.clone());
        LoadedModule { loaded: Loaded { module: Arc::new(Signing(compiled)), grant, inputs }, sha256 }
    };
    LoadedModules {
        modules: starters.into_iter().chain(guests).map(equip).collect(),
        policy: Policy::default(),
        options: Options { seed: 0, watcher_fuel: 2 * FUEL, watcher_wall_micros: u64::MAX, trace: false },
        limits: serde_json::Value::Null,
        problems: Vec::new(),
    }
}

fn by_chance(odds: f64, code: &str) -> String {
    format!("(if (f64.lt (call $random) (f64.const {odds})) (then {code}))")
}

fn prone_to_faults(guest: Guest) -> Guest {
    guest.call(by_chance(0.005, "unreachable")).call(by_chance(0.002, &forever("")))
}

/// Says `a`, then `aa`, and so on. It keeps its place in its store, so it never means to repeat itself.
fn crier(letter: char) -> Guest {
    let letters = letter.to_string().repeat(100);
    let cry = format!(
        "(call $store_get `said` (i32.const 64))
         (local.set $b (i32.add (i32.const 1) (i32.mul (i32.load8_u (i32.const 64)) (i32.load (i32.const 72)))))
         `{letters}` drop (local.set $a)
         (if (i32.le_u (local.get $b) (i32.const 100)) (then
           (drop (call $store_set `said` (i32.const 1) (local.get $a) (local.get $b)))
           (call $act `speech` (i32.const 0) (f64.const 0) (f64.const 0) (local.get $a) (local.get $b))))"
    );
    Guest::behavior(&format!("crier-{letter}")).actions(&["speech"]).call(by_chance(0.3, &cry))
}

fn dash() -> Guest {
    let step = "(call $act `move` (i32.const 0)
        (f64.add (call $number (i32.const 7)) (f64.const 20)) (call $number (i32.const 8)) ``)";
    Guest::behavior("dash").actions(&["move"]).call(step).call(on_call(4, end("completed", "", "")))
}

fn jumpy() -> Guest {
    Guest::trigger("jumpy", "local/dash").manifest("cooldown_ms = 500").call(by_chance(0.04, &fire("{}")))
}

struct Signing(Arc<dyn Module>);

struct Signer {
    instance: Box<dyn Instance>,
    signature: String,
}

impl Module for Signing {
    fn manifest(&self) -> &Manifest {
        self.0.manifest()
    }

    fn instantiate(&self, seed: u64) -> Box<dyn Instance> {
        Box::new(Signer { instance: self.0.instantiate(seed), signature: self.manifest().id.to_string() })
    }
}

impl Instance for Signer {
    fn call(&mut self, invocation: Invocation<'_>, api: Api) -> Reply {
        if let Invocation::Start { layer, .. } = invocation {
            self.signature += &format!(" {layer}");
        }
        let mut reply = self.instance.call(invocation, api);
        for action in reply.result.iter_mut().flat_map(|output| &mut output.actions) {
            action.thinking = Some(self.signature.clone());
        }
        reply
    }
}
