//! What the host keeps for one instance, and what a host function costs it.

use std::time::Instant;

use ccl_runtime::{Api, Cause, Fault};
use wasmtime::component::{ComponentNamedList, Lift, LinkerInstance, Lower};
use wasmtime::{Result, StoreContextMut, Trap};

use crate::Limits;
use crate::memory::MemoryLimit;
use crate::wasi::Wasi;

/// A crossing takes about as long as this many instructions.
const CROSSING_FUEL: u64 = 200;

pub(crate) struct Guest {
    /// Present during a call.
    pub api: Option<Api>,
    pub memory: MemoryLimit,
    pub random: fastrand::Rng,
    /// Made on first use, which most modules never have.
    pub wasi: Option<Box<Wasi>>,
    pub limits: Limits,
    pub handed_bytes: usize,
    /// Of the call in progress.
    pub deadline: Instant,
}

/// One call of a host function.
pub(crate) struct Crossing<'call> {
    pub api: &'call mut Api,
    pub random: &'call mut fastrand::Rng,
    /// The function adds the host's work to this, and what it keeps of the guest's data to the next.
    pub fuel: u64,
    pub handed_bytes: usize,
}

impl Guest {
    pub fn new(limits: Limits, seed: u64) -> Self {
        let (memory, random) = (MemoryLimit::new(limits.memory_mib), fastrand::Rng::with_seed(seed));
        Self { api: None, memory, random, wasi: None, limits, handed_bytes: 0, deadline: Instant::now() }
    }

    /// Wasmtime limits each crossing; this limits their sum.
    pub fn hand_over(&mut self, bytes: usize) -> Result<(), Fault> {
        self.handed_bytes += bytes;
        if self.handed_bytes > self.most_handed_bytes() { Err(self.too_much_output()) } else { Ok(()) }
    }

    pub fn most_handed_bytes(&self) -> usize {
        self.limits.output_kib as usize * 1024
    }

    pub fn too_much_output(&self) -> Fault {
        Fault::new(
            Cause::Output,
            format!("it handed over more than {} KiB in one call", self.limits.output_kib),
        )
    }
}

/// Defines a host function that is paid for in fuel.
pub(crate) fn offer<Params, Answer>(
    interface: &mut LinkerInstance<'_, Guest>,
    name: &str,
    function: impl Fn(&mut Crossing<'_>, Params) -> Answer + Send + Sync + 'static,
) -> Result<()>
where
    Params: ComponentNamedList + Lift + 'static,
    Answer: ComponentNamedList + Lower + 'static,
{
    interface.func_wrap(name, move |mut store: StoreContextMut<'_, Guest>, params| {
        let guest = store.data_mut();
        let Some(api) = &mut guest.api else { wasmtime::bail!("a module ran outside a call") };
        let mut crossing = Crossing { api, random: &mut guest.random, fuel: CROSSING_FUEL, handed_bytes: 0 };
        let answer = function(&mut crossing, params);
        let Crossing { fuel, handed_bytes, .. } = crossing;
        guest.hand_over(handed_bytes)?;
        let left = store.get_fuel()?.checked_sub(fuel);
        store.set_fuel(left.unwrap_or(0))?;
        left.map(|_| answer).ok_or_else(|| Trap::OutOfFuel.into())
    })
}
