//! In a replay, whatever wall time decided comes from the recording.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ccl_manifest::{Manifest, ModuleId};
use ccl_runtime::{Api, Call, Cause, Instance, Invocation, Module, Reply};

/// For one Runtime.
#[derive(Default)]
pub(crate) struct WallTime {
    script: Script,
    modules: Vec<Arc<Governed>>,
}

/// The recorded calls of this epoch that are still to come, if wall time decided anything in it.
#[derive(Clone, Default)]
struct Script(Arc<Mutex<Vec<Call>>>);

struct Governed {
    module: Arc<dyn Module>,
    /// With the recorded id, which a stand-in need not have.
    manifest: Manifest,
    /// None for a stand-in, which has not earned the recorded build's time faults.
    script: Option<Script>,
}

struct GovernedInstance {
    instance: Box<dyn Instance>,
    id: ModuleId,
    script: Option<Script>,
}

impl WallTime {
    pub fn expect(&self, calls: &[Call]) {
        calls.clone_into(&mut self.script.calls());
    }

    pub fn govern(
        &mut self,
        module: Arc<dyn Module>,
        id: ModuleId,
        is_recorded_build: bool,
    ) -> Arc<dyn Module> {
        // The Runtime tells a new build from the same one again by its address.
        let is_it = |known: &&Arc<Governed>| Arc::ptr_eq(&known.module, &module) && known.manifest.id == id;
        if let Some(known) = self.modules.iter().find(is_it) {
            return known.clone();
        }
        let manifest = Manifest { id, ..module.manifest().clone() };
        let script = is_recorded_build.then(|| self.script.clone());
        self.modules.push_mut(Arc::new(Governed { module, manifest, script })).clone()
    }
}

impl Script {
    fn calls(&self) -> MutexGuard<'_, Vec<Call>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_next(&self, id: &ModuleId) -> Option<Call> {
        let mut calls = self.calls();
        calls.iter().position(|call| call.module == *id).map(|index| calls.remove(index))
    }
}

impl Module for Governed {
    fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn instantiate(&self, seed: u64) -> Box<dyn Instance> {
        let (id, script) = (self.manifest.id.clone(), self.script.clone());
        Box::new(GovernedInstance { instance: self.module.instantiate(seed), id, script })
    }
}

impl Instance for GovernedInstance {
    fn call(&mut self, invocation: Invocation<'_>, api: Api) -> Reply {
        match self.script.as_ref().and_then(|script| script.take_next(&self.id)) {
            Some(Call { cost, result: Err(fault), .. }) if fault.cause == Cause::Time => {
                Reply { api, cost, result: Err(fault) }
            }
            recorded => {
                let mut reply = self.instance.call(invocation, api);
                reply.cost.wall_micros = recorded.map_or(0, |call| call.cost.wall_micros);
                reply
            }
        }
    }
}
