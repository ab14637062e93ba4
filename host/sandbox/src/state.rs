//! What the host keeps for one instance.

use std::time::Instant;

use ccl_runtime::{Api, Cause, Fault};

use crate::Limits;
use crate::memory::MemoryLimit;
use crate::wasi::Wasi;

pub(crate) struct InstanceState {
    /// Present during a call.
    pub api: Option<Api>,
    pub memory: MemoryLimit,
    pub random: fastrand::Rng,
    /// Made on first use. Most modules never call WASI.
    pub wasi: Option<Box<Wasi>>,
    /// Made on first use. The names and the map that it knows are fixed for a game.
    pub speech_reader: Option<ccl_speech::Reader>,
    pub limits: Limits,
    /// What the call in progress has returned, stored and drawn so far.
    pub output_bytes: usize,
    /// When the call in progress runs out of wall time.
    pub deadline: Instant,
}

impl InstanceState {
    pub fn new(limits: Limits, seed: u64) -> Self {
        Self {
            api: None,
            memory: MemoryLimit::new(limits.memory_mib),
            random: fastrand::Rng::with_seed(seed),
            wasi: None,
            speech_reader: None,
            limits,
            output_bytes: 0,
            deadline: Instant::now(),
        }
    }

    /// Wasmtime limits the data of each host call, and this limits their sum over one call of the module.
    pub fn add_output(&mut self, bytes: usize) -> Result<(), Fault> {
        self.output_bytes += bytes;
        if self.output_bytes > self.max_output_bytes() { Err(self.output_fault()) } else { Ok(()) }
    }

    pub fn max_output_bytes(&self) -> usize {
        self.limits.output_kib as usize * 1024
    }

    pub fn output_fault(&self) -> Fault {
        let message = format!("it handed over more than {} KiB in one call", self.limits.output_kib);
        Fault::new(Cause::Output, message)
    }
}
