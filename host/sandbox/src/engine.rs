//! Wasmtime's settings, and the thread that keeps wall time for it.

use std::thread;
use std::time::Duration;

use wasmtime::{Config, Engine, OperatorCost};

use crate::{Limits, LoadError, THREAD_STACK_BYTES};

/// How often the wall clock ticks. A running module is stopped only at a tick.
const CLOCK_TICK_MS: u32 = 10;

/// Wasmtime reserves 4 GiB for each memory by default, and under `ulimit -v` none would fit.
const RESERVED_BYTES: u64 = 4 << 20;
const RESERVED_FOR_GROWTH_BYTES: u64 = 64 << 20;
const GUARD_BYTES: u64 = 64 << 10;

pub(crate) fn new(limits: &Limits) -> Result<Engine, LoadError> {
    // These call into the host, and take a hundred times as long as an ordinary instruction.
    let mut cost = OperatorCost::new();
    for slow_instruction in [&mut cost.MemoryGrow, &mut cost.TableGrow, &mut cost.RefFunc, &mut cost.ElemDrop]
    {
        *slow_instruction = u8::MAX;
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

/// Starts the thread that keeps wall time for the engine's modules. It ends when the engine is dropped.
pub(crate) fn start_wall_clock(engine: &Engine) -> Result<(), LoadError> {
    let weak_engine = engine.weak();
    let keep_time = move || {
        while let Some(engine) = weak_engine.upgrade() {
            engine.increment_epoch();
            drop(engine);
            thread::sleep(Duration::from_millis(CLOCK_TICK_MS.into()));
        }
    };
    let spawned = thread::Builder::new().name("wall-clock".into()).spawn(keep_time);
    spawned.map(drop).map_err(|error| LoadError::Engine(error.to_string()))
}

/// How many ticks allow at least this long. One is added, because the first tick may come at once.
pub(crate) fn clock_ticks_in(ms: u32) -> u64 {
    u64::from(ms.div_ceil(CLOCK_TICK_MS)) + 1
}
