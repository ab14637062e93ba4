//! What the targets share.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use ccl_arena::{Deal, Game, Rules};
use ccl_game::{Action, Role};
use ccl_manifest::ModuleFile;
use ccl_owner::LoadedModule;
use ccl_runtime::{Loaded, Options};
use ccl_sandbox::{Compiled, Compiler, Limits, Sandbox};
use ccl_test_support::guest::Guest;
use ccl_test_support::repository;

const STARTERS: [&str; 6] = ["autoplay", "do-tasks", "goto", "sightings", "body-seen", "report-body"];
const FUEL: u64 = 5_000_000;

pub struct Rig {
    pub(crate) wild: [Loaded; 3],
    pub(crate) starters: Vec<LoadedModule>,
    /// Making a database takes most of a run's time, so only one input in this many gets one.
    pub inputs_per_database: u64,
    /// The stream that the socket's requests arrive beside.
    pub(crate) states: OnceLock<Vec<String>>,
    rules: Arc<Rules>,
    _sandbox: Sandbox,
}

impl Rig {
    pub fn new(ccl: PathBuf, cache: PathBuf) -> Self {
        let sandbox = sandbox(ccl, cache);
        let build = |guest: Guest| ModuleFile::from_bytes(guest.build()).unwrap();
        let wild = crate::generated::guests().map(|guest| equip(sandbox.load(&build(guest)).unwrap()).loaded);
        let open = |name| ModuleFile::open(&repository().join(format!("examples-modules/built/{name}.wasm")));
        let starters = STARTERS.map(|name| equip(sandbox.load(&open(name).unwrap()).unwrap())).into();
        Self {
            inputs_per_database: 1,
            states: OnceLock::new(),
            wild,
            starters,
            rules: Arc::new(Rules::parse("seats = 6").unwrap()),
            _sandbox: sandbox,
        }
    }

    /// The choice follows from the input, so a finding repeats.
    pub(crate) fn stores(&self, input: &[u8]) -> bool {
        input.iter().map(|&byte| u64::from(byte)).sum::<u64>().is_multiple_of(self.inputs_per_database)
    }

    /// Seat 1 is a crab that may kill at once.
    pub(crate) fn game(&self) -> Game {
        let roles = [(1, Role::CrabGeneric), (2, Role::ShrimpGeneric)].into();
        let deal = Deal { roles, cooldown_secs: Some(0.0), ..Deal::default() };
        Game::new(self.rules.clone(), 1, (1..=6).map(|seat| format!("p{seat}")).collect(), &deal).unwrap()
    }
}

/// A kill, a report, a meeting and an exile, as each seat's Action in turn.
pub(crate) fn plot() -> impl Iterator<Item = (u32, Action)> {
    let living = [1, 3, 4, 5, 6];
    let speeches = living.into_iter().chain(living).map(|seat| (seat, Action::speech("我看见了 🦞")));
    let votes = living.map(|seat| (seat, Action::Vote { seat: Some(1) }));
    [(3, Action::speech("hello")), (1, Action::Kill { seat: 2 }), (3, Action::Report)]
        .into_iter()
        .chain(speeches)
        .chain(votes)
}

fn sandbox(ccl: PathBuf, cache: PathBuf) -> Sandbox {
    let limits = Limits { behavior_fuel: FUEL, watcher_fuel: FUEL, start_fuel: FUEL, ..Limits::default() };
    Sandbox::new(limits, Compiler { program: ccl, arguments: vec!["_compile".into()] }, cache).unwrap()
}

fn equip(module: Arc<Compiled>) -> LoadedModule {
    let (manifest, sha256) = (module.file.manifest.clone(), module.sha256.clone());
    let inputs = manifest.inputs.complete(Default::default()).unwrap_or_default();
    LoadedModule { loaded: Loaded { module, grant: manifest.actions.clone(), inputs }, sha256 }
}

pub(crate) fn options() -> Options {
    Options { seed: 1, watcher_fuel: FUEL, watcher_wall_micros: u64::MAX, trace: true }
}
