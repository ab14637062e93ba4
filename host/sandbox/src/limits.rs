use serde::{Deserialize, Serialize};

/// Room for the largest stack that a module may be given, and for the host's frames beside it.
pub const THREAD_STACK_BYTES: usize = 8 << 20;
const MAX_STACK_KIB: u32 = 4096;

/// What a module may use. The `[limits]` table of the config.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub behavior_fuel: u64,
    /// For one call of a Perception or Trigger.
    pub watcher_fuel: u64,
    pub start_fuel: u64,
    /// Fuel is not time: code that misses the cache can take seconds over very little of it.
    pub call_ms: u32,
    pub start_ms: u32,
    /// All memories and tables together.
    pub memory_mib: u32,
    pub stack_kib: u32,
    /// What one call returns, stores and draws, summed.
    pub output_kib: u32,
    pub compile_secs: u32,
    pub compile_mib: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            behavior_fuel: 300_000_000,
            watcher_fuel: 50_000_000,
            start_fuel: 1_000_000_000,
            call_ms: 250,
            start_ms: 5_000,
            memory_mib: 64,
            stack_kib: 1024,
            output_kib: 256,
            compile_secs: 60,
            compile_mib: 2048,
        }
    }
}

impl Limits {
    pub fn check(&self) -> Result<(), String> {
        // Elsewhere 0 often means no limit. Here it would stop every module.
        let table = serde_json::json!(self);
        let mut entries = table.as_object().into_iter().flatten();
        if let Some((key, _)) = entries.find(|(_, value)| **value == 0) {
            return Err(format!("`limits.{key}` must be 1 or more; no limit can be turned off"));
        }
        if self.stack_kib > MAX_STACK_KIB {
            return Err(format!("`limits.stack_kib` must be from 1 to {MAX_STACK_KIB}"));
        }
        Ok(())
    }
}
