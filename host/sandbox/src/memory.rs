//! One limit over all of an instance's memories and tables. Wasmtime's own is for each.

use ccl_runtime::{Cause, Fault};
use wasmtime::{ResourceLimiter, Result};

/// Each takes address space or host memory, even when empty. A JavaScript module has three memories.
const MAX_MEMORIES: usize = 16;
const MAX_TABLES: usize = 64;
const MAX_CORE_INSTANCES: usize = 128;
/// Streams, timers and a component's own resources live in host memory that the limiter never sees.
pub(crate) const MAX_HANDLES: usize = 1024;

const TABLE_ELEMENT_BYTES: u64 = 8;

pub(crate) struct MemoryLimit {
    most_mib: u32,
    pub used_bytes: u64,
}

impl MemoryLimit {
    pub fn new(most_mib: u32) -> Self {
        Self { most_mib, used_bytes: 0 }
    }

    fn grow(
        &mut self,
        current: usize,
        desired: usize,
        own_most: Option<usize>,
        unit_bytes: u64,
    ) -> Result<bool> {
        if own_most.is_some_and(|most| desired > most) {
            return Ok(false);
        }
        let total = self.used_bytes.saturating_add(((desired - current) as u64).saturating_mul(unit_bytes));
        if total > u64::from(self.most_mib) << 20 {
            // An error, because a mere denial is something that a guest can catch and try again.
            let message = format!("it wanted more than {} MiB of memory", self.most_mib);
            return Err(Fault::new(Cause::Memory, message).into());
        }
        self.used_bytes = total;
        Ok(true)
    }
}

impl ResourceLimiter for MemoryLimit {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> Result<bool> {
        self.grow(current, desired, maximum, 1)
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> Result<bool> {
        self.grow(current, desired, maximum, TABLE_ELEMENT_BYTES)
    }

    fn memories(&self) -> usize {
        MAX_MEMORIES
    }

    fn tables(&self) -> usize {
        MAX_TABLES
    }

    fn instances(&self) -> usize {
        MAX_CORE_INSTANCES
    }
}
