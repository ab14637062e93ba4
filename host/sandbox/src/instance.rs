//! One call into a module: sets its limits, and turns whatever ends it early into a fault.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ccl_manifest::Kind;
use ccl_runtime::{Api, Cause, Cost, Fault, Instance, Invocation, Output, Reply};
use wasmtime::component::ResourceTableError;
use wasmtime::{Engine, Error, Result, Store, Trap};

use crate::memory::MAX_HANDLES;
use crate::state::InstanceState;
use crate::wit::{Handler, World};
use crate::{Limits, engine};

pub(crate) struct SandboxedInstance {
    kind: Kind,
    world: Arc<dyn World>,
    store: Store<InstanceState>,
    /// None until the instance has started.
    handler: Option<Box<dyn Handler>>,
}

/// What one call may use.
#[derive(Clone, Copy)]
struct Budget {
    fuel: u64,
    wall_ms: u32,
    /// How a fault's message names the call.
    during: &'static str,
}

impl SandboxedInstance {
    pub fn new(engine: &Engine, kind: Kind, world: Arc<dyn World>, limits: Limits, seed: u64) -> Self {
        let mut store = Store::new(engine, InstanceState::new(limits, seed));
        store.limiter(|state| &mut state.memory);
        store.set_hostcall_fuel(store.data().max_output_bytes());
        store.set_max_component_handles(MAX_HANDLES);
        Self { kind, world, store, handler: None }
    }

    fn budget(&self, invocation: Invocation<'_>) -> Budget {
        let limits = &self.store.data().limits;
        let (fuel, wall_ms, during) = match (invocation, self.kind) {
            (Invocation::Start { .. }, _) => (limits.start_fuel, limits.start_ms, "its start-up"),
            (_, Kind::Behavior) => (limits.behavior_fuel, limits.call_ms, "one call"),
            _ => (limits.watcher_fuel, limits.call_ms, "one call"),
        };
        Budget { fuel, wall_ms, during }
    }

    fn run(&mut self, invocation: Invocation<'_>, budget: Budget) -> Result<Output> {
        self.store.set_fuel(budget.fuel)?;
        self.store.set_epoch_deadline(engine::clock_ticks_in(budget.wall_ms));
        match (invocation, &self.handler) {
            (Invocation::Start { inputs, layer }, _) => {
                let handler = self.world.instantiate(&mut self.store)?;
                // Wasmtime charges for copying a memory's first contents, except on Linux, where it maps them.
                // So that fuel is the same on every system, the count begins here.
                self.store.set_fuel(budget.fuel)?;
                handler.start(&mut self.store, inputs, layer)?;
                self.handler = Some(handler);
                Ok(Output::default())
            }
            (Invocation::Frame { bytes, resumed }, Some(handler)) => {
                let output = handler.call(&mut self.store, bytes, resumed)?;
                self.store.data_mut().add_output(output.text_bytes())?;
                Ok(output)
            }
            (Invocation::Frame { .. }, None) => wasmtime::bail!("it was given a frame before it had started"),
        }
    }

    fn to_fault(&self, error: &Error, Budget { fuel, wall_ms, during }: Budget) -> Fault {
        if let Some(fault) = error.downcast_ref::<Fault>() {
            return fault.clone();
        }
        let cause = error.root_cause().to_string();
        match error.downcast_ref::<Trap>() {
            Some(Trap::OutOfFuel) => {
                Fault::new(Cause::Fuel, format!("it used more than {fuel} fuel in {during}"))
            }
            Some(Trap::Interrupt) => {
                Fault::new(Cause::Time, format!("it took more than {wall_ms} ms over {during}"))
            }
            // Wasmtime has no public types for these.
            None if cause.starts_with("too much data is being copied") => self.store.data().output_fault(),
            None if cause.starts_with("resource limit exceeded") => Fault::new(Cause::Memory, cause),
            None if cause.ends_with("handle limit exceeded")
                || matches!(error.downcast_ref(), Some(ResourceTableError::Full)) =>
            {
                Fault::new(Cause::Memory, format!("it held more than {MAX_HANDLES} handles"))
            }
            _ => Fault::new(Cause::Trap, cause.trim_start_matches("wasm trap: ")),
        }
    }
}

impl Instance for SandboxedInstance {
    fn call(&mut self, invocation: Invocation<'_>, api: Api) -> Reply {
        let budget = self.budget(invocation);
        let began = Instant::now();
        let state = self.store.data_mut();
        state.api = Some(api);
        state.output_bytes = 0;
        state.deadline = began + Duration::from_millis(budget.wall_ms.into());

        let mut result = self.run(invocation, budget);
        if self.store.data().wasi.as_ref().is_some_and(|wasi| wasi.ran_out_of_time) {
            result = Err(Trap::Interrupt.into());
        }
        let result = result.map_err(|error| self.to_fault(&error, budget));
        let cost = Cost {
            fuel: budget.fuel - self.store.get_fuel().unwrap_or(0),
            wall_micros: began.elapsed().as_micros() as u64,
            memory_bytes: self.store.data().memory.used_bytes,
        };

        let state = self.store.data_mut();
        let mut api = state.api.take().expect("nothing else takes the API out of the store");
        if let Some(wasi) = &state.wasi {
            wasi.move_output_to_log(&mut api);
        }
        Reply { api, cost, result }
    }
}
