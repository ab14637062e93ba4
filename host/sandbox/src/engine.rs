//! Wasmtime's settings, and the thread that keeps wall time for it.

use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use wasmtime::{Config, Engine, Memory, MemoryType, OperatorCost, Store};

use crate::{Limits, LoadError, THREAD_STACK_BYTES};

/// How often the wall clock ticks. A running module is stopped only at a tick.
const CLOCK_TICK_MS: u32 = 10;

/// The address space that each memory takes.
struct Reservation {
    bytes: u64,
    guard_bytes: u64,
}

/// All that an address can reach, so that the processor catches a stray one and the code checks none.
const WIDE: Reservation = Reservation { bytes: 4 << 30, guard_bytes: 32 << 20 };
/// For when few wide ones would fit, as under `ulimit -v`. The code checks each address, for the same fuel.
const NARROW: Reservation = Reservation { bytes: 4 << 20, guard_bytes: 64 << 10 };
const RESERVED_FOR_GROWTH_BYTES: u64 = 64 << 20;
/// Room for 16,000 wide memories.
const AMPLE_BYTES: u64 = 64 << 40;

/// Found by reserving the space for a moment. The compiler's process has the same limits, so it finds the same.
static HAS_AMPLE_SPACE: LazyLock<bool> = LazyLock::new(|| {
    let engine = Engine::new(Config::new().memory_reservation(AMPLE_BYTES));
    engine.and_then(|engine| Memory::new(&mut Store::new(&engine, ()), MemoryType::new(0, None))).is_ok()
});

pub(crate) fn new(limits: &Limits) -> Result<Engine, LoadError> {
    // These call into the host, and take a hundred times as long as an ordinary instruction.
    let mut cost = OperatorCost::new();
    for slow_instruction in [&mut cost.MemoryGrow, &mut cost.TableGrow, &mut cost.RefFunc, &mut cost.ElemDrop]
    {
        *slow_instruction = u8::MAX;
    }
    // Windows has no limit on address space, and Wine would take 16 GB of memory to reserve that much.
    let reservation = if cfg!(windows) || *HAS_AMPLE_SPACE { WIDE } else { NARROW };
    let mut config = Config::new();
    config
        .consume_fuel(true)
        .operator_cost(cost)
        .epoch_interruption(true)
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        .async_stack_size(THREAD_STACK_BYTES)
        .max_wasm_stack(limits.stack_kib as usize * 1024)
        .memory_reservation(reservation.bytes)
        .memory_reservation_for_growth(RESERVED_FOR_GROWTH_BYTES)
        .memory_guard_size(reservation.guard_bytes)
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
