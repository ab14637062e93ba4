//! What the parts share.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use ccl_arena::{Deal, Rules};
use ccl_lab::{SeatModules, Table};
use ccl_manifest::ModuleFile;
use ccl_runtime::{Layer, Loaded, Module, Options, Start};
use ccl_sandbox::{Compiler, Limits, Sandbox};
use ccl_test_support::{Home, Ran, repository};
use serde_json::Value;
use sysinfo::{Pid, ProcessesToUpdate, System};

/// With the default limits.
static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| {
    let compiler = Compiler { program: env!("CARGO_BIN_EXE_ccl").into(), arguments: vec!["_compile".into()] };
    Sandbox::new(Limits::default(), compiler, Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiled"))
        .unwrap()
});

pub fn load(path: &Path) -> Arc<dyn Module> {
    SANDBOX.load(&ModuleFile::open(path).unwrap()).unwrap()
}

pub fn starter_file(name: &str) -> std::path::PathBuf {
    repository().join(format!("examples-modules/built/{name}.wasm"))
}

/// A starter under a `local/` id.
pub fn renamed(starter: &str, name: &str) -> Vec<u8> {
    let file = ModuleFile::open(&starter_file(starter)).unwrap();
    let manifest =
        ccl_manifest::Manifest { id: format!("local/{name}").parse().unwrap(), ..(*file.manifest).clone() };
    ccl_manifest::embed(&file.contents().unwrap().bytes, &manifest).unwrap()
}

pub fn options() -> Options {
    let limits = Limits::default();
    Options {
        seed: 1,
        watcher_fuel: limits.behavior_fuel,
        watcher_wall_micros: u64::from(limits.call_ms) * 1000,
        trace: false,
    }
}

/// Every seat has these modules, and the first of them in control.
pub fn table(rules: &str, modules: Vec<Arc<dyn Module>>) -> Table {
    let start = Start::new(modules[0].manifest().id.clone(), Layer::Long, Default::default());
    let grant = modules[0].manifest().actions.clone();
    let loaded = |module: Arc<dyn Module>| {
        let inputs = module.manifest().inputs.complete(Default::default()).unwrap();
        Loaded { module, grant: grant.clone(), inputs }
    };
    let seat = SeatModules {
        modules: modules.into_iter().map(|it| (loaded(it), String::new())).collect(),
        starts: vec![start],
        ..SeatModules::default()
    };
    let rules = Arc::new(Rules::parse(rules).unwrap());
    Table { focus: None, seats: vec![seat; rules.seats()], rules, deal: Deal::default(), options: options() }
}

pub fn percentile(mut samples: Vec<f64>, percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() * percent / 100]
}

pub fn micros(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e6
}

pub fn resident_bytes(pid: u32) -> f64 {
    let (pid, mut system) = (Pid::from_u32(pid), System::new());
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
    system.process(pid).unwrap().memory() as f64
}

/// A shared machine is slow for seconds on end. So the releases take turns, and each keeps its best.
pub const TURNS: usize = 3;

/// The executables of 0.8.0 and of this checkout.
pub fn releases() -> [String; 2] {
    let baseline = std::env::var("CCL_BASELINE").expect("CCL_BASELINE names a release build of ccl 0.8.0");
    [baseline, env!("CARGO_BIN_EXE_ccl").into()]
}

/// The words for games on one core that are really played. 0.8.0 remembers no results, and has no `--fresh`.
pub fn fresh_run(home: &Home) -> Vec<&'static str> {
    let fresh = (home.ccl == Path::new(env!("CARGO_BIN_EXE_ccl"))).then_some("--fresh");
    ["arena", "run", "--json", "--jobs", "1"].into_iter().chain(fresh).collect()
}

/// A command's JSON, and the seconds of processor time that it took.
pub fn timed_json(home: &Home, arguments: &[&str]) -> (Value, f64) {
    let times = home.path().join("times");
    let time = ["/usr/bin/time", "-f", "%U %S", "-o", times.to_str().unwrap()];
    let json = Ran::of(&mut home.command_under(&time, arguments)).json();
    let times = std::fs::read_to_string(times).unwrap();
    (json, times.split_whitespace().map(|secs| secs.parse::<f64>().unwrap()).sum())
}
