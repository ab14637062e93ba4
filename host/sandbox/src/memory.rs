//! One limit over all of an instance's memories and tables. Wasmtime's own limit applies to each alone.

use ccl_runtime::{Cause, Fault};
use wasmtime::{ResourceLimiter, Result};

/// Each takes address space or host memory, even when empty. A JavaScript module from ccl 0.8.0 has three memories.
const MAX_MEMORIES: usize = 16;
const MAX_TABLES: usize = 64;
const MAX_CORE_INSTANCES: usize = 128;
/// Streams, timers and a component's own resources live in host memory that the limiter never sees.
pub(crate) const MAX_HANDLES: usize = 1024;

const TABLE_ELEMENT_BYTES: u64 = 8;

pub(crate) struct MemoryLimit {
    max_mib: u32,
    pub used_bytes: u64,
}

impl MemoryLimit {
    pub fn new(max_mib: u32) -> Self {
        Self { max_mib, used_bytes: 0 }
    }

    fn grow(
        &mut self,
        current: usize,
        desired: usize,
        declared_max: Option<usize>,
        unit_bytes: u64,
    ) -> Result<bool> {
        if declared_max.is_some_and(|max| desired > max) {
            return Ok(false);
        }
        let added_bytes = ((desired - current) as u64).saturating_mul(unit_bytes);
        let total = self.used_bytes.saturating_add(added_bytes);
        if total > u64::from(self.max_mib) << 20 {
            // This is an error and not a denial, which a module could catch and retry for ever.
            let message = format!("it wanted more than {} MiB of memory", self.max_mib);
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
