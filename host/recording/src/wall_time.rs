//! In a replay, whatever wall time decided comes from the recording.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ccl_manifest::{Manifest, ModuleId};
use ccl_runtime::{Api, Call, Cause, Instance, Invocation, Module, Reply};

/// For one Runtime.
#[derive(Default)]
pub(crate) struct WallTime {
    recorded_calls: RecordedCalls,
    modules: Vec<Arc<ReplayedModule>>,
}

/// The recorded calls of this epoch that are still to come, if wall time decided anything in it.
#[derive(Clone, Default)]
struct RecordedCalls(Arc<Mutex<Vec<Call>>>);

struct ReplayedModule {
    module: Arc<dyn Module>,
    /// With the recorded id, which a stand-in need not have.
    manifest: Manifest,
    /// None for a stand-in, since the recorded build's time faults say nothing of it.
    recorded_calls: Option<RecordedCalls>,
}

struct ReplayedInstance {
    instance: Box<dyn Instance>,
    id: ModuleId,
    recorded_calls: Option<RecordedCalls>,
}

impl WallTime {
    /// Gives the recorded calls of the next epoch.
    pub fn set_calls(&self, calls: &[Call]) {
        calls.clone_into(&mut self.recorded_calls.calls());
    }

    /// Gives a module that takes its wall times from the recording.
    pub fn wrap(
        &mut self,
        module: Arc<dyn Module>,
        id: ModuleId,
        is_recorded_build: bool,
    ) -> Arc<dyn Module> {
        // The Runtime tells a new build from the same one again by its address.
        let is_it =
            |known: &&Arc<ReplayedModule>| Arc::ptr_eq(&known.module, &module) && known.manifest.id == id;
        if let Some(known) = self.modules.iter().find(is_it) {
            return known.clone();
        }
        let manifest = Manifest { id, ..module.manifest().clone() };
        let recorded_calls = is_recorded_build.then(|| self.recorded_calls.clone());
        self.modules.push_mut(Arc::new(ReplayedModule { module, manifest, recorded_calls })).clone()
    }
}

impl RecordedCalls {
    fn calls(&self) -> MutexGuard<'_, Vec<Call>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_next(&self, id: &ModuleId) -> Option<Call> {
        let mut calls = self.calls();
        calls.iter().position(|call| call.module == *id).map(|index| calls.remove(index))
    }
}

impl Module for ReplayedModule {
    fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn instantiate(&self, seed: u64) -> Box<dyn Instance> {
        let (id, recorded_calls) = (self.manifest.id.clone(), self.recorded_calls.clone());
        Box::new(ReplayedInstance { instance: self.module.instantiate(seed), id, recorded_calls })
    }
}

impl Instance for ReplayedInstance {
    fn call(&mut self, invocation: Invocation<'_>, api: Api) -> Reply {
        match self.recorded_calls.as_ref().and_then(|recorded_calls| recorded_calls.take_next(&self.id)) {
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
