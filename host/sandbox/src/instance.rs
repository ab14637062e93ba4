//! One call into a module: sets its limits, and names whatever ends it early.

use std::time::{Duration, Instant};

use ccl_runtime::{Api, Cause, Cost, Fault, Instance, Invocation, Output, Reply};
use wasmtime::component::ResourceTableError;
use wasmtime::{Error, Result, Store, Trap};

use crate::bindings::{Exports, World};
use crate::guest::Guest;
use crate::memory::MAX_HANDLES;
use crate::{Limits, engine};

pub(crate) struct Sandboxed {
    world: World,
    store: Store<Guest>,
    exports: Option<Exports>,
}

#[derive(Clone, Copy)]
struct Budget {
    fuel: u64,
    wall_ms: u32,
    /// How a fault's message names the call.
    during: &'static str,
}

impl Sandboxed {
    pub fn new(world: World, limits: Limits, seed: u64) -> Self {
        let mut store = Store::new(world.engine(), Guest::new(limits, seed));
        store.limiter(|guest| &mut guest.memory);
        store.set_hostcall_fuel(store.data().most_handed_bytes());
        store.set_max_component_handles(MAX_HANDLES);
        Self { world, store, exports: None }
    }

    fn budget(&self, invocation: Invocation<'_>) -> Budget {
        let limits = &self.store.data().limits;
        let (fuel, wall_ms, during) = match (invocation, &self.world) {
            (Invocation::Start { .. }, _) => (limits.start_fuel, limits.start_ms, "its start-up"),
            (_, World::Behavior(_)) => (limits.behavior_fuel, limits.call_ms, "one call"),
            _ => (limits.watcher_fuel, limits.call_ms, "one call"),
        };
        Budget { fuel, wall_ms, during }
    }

    fn enter(&mut self, invocation: Invocation<'_>, budget: Budget) -> Result<Output> {
        self.store.set_fuel(budget.fuel)?;
        self.store.set_epoch_deadline(engine::epochs_in(budget.wall_ms));
        match (invocation, &self.exports) {
            (Invocation::Start { inputs, layer }, _) => {
                self.exports = Some(self.world.start(&mut self.store, inputs, layer)?);
                Ok(Output::default())
            }
            (Invocation::Frame { bytes, resumed }, Some(exports)) => {
                let output = exports.call(&mut self.store, bytes, resumed)?;
                self.store.data_mut().hand_over(output.text_bytes())?;
                Ok(output)
            }
            (Invocation::Frame { .. }, None) => wasmtime::bail!("it was given a frame before it had started"),
        }
    }

    fn name_fault(&self, error: &Error, Budget { fuel, wall_ms, during }: Budget) -> Fault {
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
            None if cause.starts_with("too much data is being copied") => self.store.data().too_much_output(),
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

impl Instance for Sandboxed {
    fn call(&mut self, invocation: Invocation<'_>, api: Api) -> Reply {
        let (budget, began) = (self.budget(invocation), Instant::now());
        let guest = self.store.data_mut();
        (guest.api, guest.handed_bytes) = (Some(api), 0);
        guest.deadline = began + Duration::from_millis(budget.wall_ms.into());
        let mut result = self.enter(invocation, budget);
        if self.store.data().wasi.as_ref().is_some_and(|wasi| wasi.ran_out_of_time) {
            result = Err(Trap::Interrupt.into());
        }
        let result = result.map_err(|error| self.name_fault(&error, budget));
        let wall_micros = began.elapsed().as_micros() as u64;
        let fuel = budget.fuel - self.store.get_fuel().unwrap_or(0);
        let guest = self.store.data_mut();
        let mut api = guest.api.take().expect("nothing else takes the API out of the store");
        guest.wasi.iter().for_each(|wasi| wasi.move_output_to_log(&mut api));
        Reply { api, cost: Cost { fuel, wall_micros, memory_bytes: guest.memory.used_bytes }, result }
    }
}
