//! Wall time is the one thing that a seed does not fix.

#![expect(clippy::unwrap_used, reason = "a test stops at any failure")]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ccl_arena::{Deal, Rules};
use ccl_lab::{SeatModules, Table};
use ccl_manifest::Manifest;
use ccl_runtime::{
    Api, Cause, Cost, Fault, Instance, Invocation, Loaded, Module, Options, Output, Policy, Reply,
};

/// Its first few instances run out of time.
struct Slow {
    manifest: Manifest,
    late_instances: usize,
    instances: AtomicUsize,
}

struct Started {
    is_late: bool,
}

impl Module for Slow {
    fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn instantiate(&self, _: u64) -> Box<dyn Instance> {
        Box::new(Started { is_late: self.instances.fetch_add(1, Relaxed) < self.late_instances })
    }
}

impl Instance for Started {
    fn call(&mut self, _: Invocation<'_>, api: Api) -> Reply {
        let result = if self.is_late { Err(Fault::new(Cause::Time, "late")) } else { Ok(Output::default()) };
        Reply { api, cost: Cost::default(), result }
    }
}

/// How often the game was played, and how many faults counted.
fn play(late_instances: usize) -> (usize, usize) {
    let manifest =
        "id = 'local/slow'\nversion = '1.0.0'\nkind = 'perception'\napi = 2\ndescription = 'Slow.'";
    let slow = Slow { manifest: Manifest::from_toml(manifest).unwrap(), late_instances, instances: 0.into() };
    let loaded = Loaded { module: Arc::new(slow), grant: Default::default(), inputs: Default::default() };
    let table = Table {
        focus: None,
        rules: Arc::new(Rules::parse("seats = 6\ngame_secs = 1").unwrap()),
        deal: Deal::default(),
        seats: vec![
            SeatModules {
                modules: vec![(loaded, String::new())],
                agent: None,
                starts: Vec::new(),
                chosen_inputs: Default::default(),
                policy: Policy::default()
            };
            6
        ],
        options: Options { seed: 0, watcher_fuel: 1, watcher_wall_micros: 1, trace: false },
    };
    let tries = AtomicUsize::new(0);
    let (played, ()) = table.play(1, || _ = tries.fetch_add(1, Relaxed)).unwrap();
    (tries.into_inner(), played.faults.len())
}

#[test]
fn a_game_with_a_time_fault_is_played_once_more_before_the_fault_counts() {
    assert_eq!([0, 1, 2].map(play), [(1, 0), (2, 0), (2, 1)]);
}
