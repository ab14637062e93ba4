use std::thread;
use std::time::Duration;

use wasmtime::{Config, Engine, OperatorCost};

use crate::{Limits, LoadError, THREAD_STACK_BYTES};

/// How often the wall clock looks at a running module.
const WATCH_INTERVAL_MS: u32 = 10;

/// Wasmtime reserves 4 GiB for each memory by default, and under `ulimit -v` none would fit.
const RESERVED_BYTES: u64 = 4 << 20;
const RESERVED_FOR_GROWTH_BYTES: u64 = 64 << 20;
const GUARD_BYTES: u64 = 64 << 10;

pub(crate) fn new(limits: &Limits) -> Result<Engine, LoadError> {
    // These call into the host, and take a hundred times as long as an ordinary instruction.
    let mut cost = OperatorCost::new();
    for dear in [&mut cost.MemoryGrow, &mut cost.TableGrow, &mut cost.RefFunc, &mut cost.ElemDrop] {
        *dear = u8::MAX;
    }
    let mut config = Config::new();
    config
        .consume_fuel(true)
        .operator_cost(cost)
        .epoch_interruption(true)
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        .async_stack_size(THREAD_STACK_BYTES)
        .max_wasm_stack(limits.stack_kib as usize * 1024)
        .memory_reservation(RESERVED_BYTES)
        .memory_reservation_for_growth(RESERVED_FOR_GROWTH_BYTES)
        .memory_guard_size(GUARD_BYTES)
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false);
    Engine::new(&config).map_err(|error| LoadError::Engine(format!("{error:#}")))
}

/// Keeps wall time for the engine's modules, for as long as there is an engine.
pub(crate) fn watch(engine: &Engine) -> Result<(), LoadError> {
    let engine = engine.weak();
    let watcher = thread::Builder::new().name("wall-clock".into()).spawn(move || {
        while engine.upgrade().map(|engine| engine.increment_epoch()).is_some() {
            thread::sleep(Duration::from_millis(WATCH_INTERVAL_MS.into()));
        }
    });
    watcher.map(drop).map_err(|error| LoadError::Engine(error.to_string()))
}

/// One more than it takes, since the first may come at once.
pub(crate) fn epochs_in(ms: u32) -> u64 {
    u64::from(ms.div_ceil(WATCH_INTERVAL_MS)) + 1
}
