//! The limits of a second run. Anyone may have written a recording, so it can lower this workspace's
//! limits and never raise one.

use std::collections::BTreeMap;

use ccl_error::Result;
use ccl_recording::{Begin, unusable};
use ccl_sandbox::Limits;
use serde::Deserialize;
use serde_json::json;

use crate::modules::lineup::runtime_options;
use crate::text::grouped;

/// Wall time is taken from the recording, so a slower machine must not find faults of its own. Fuel
/// still ends a call, and no file changes this number.
const GENEROUS_TIME_LIMIT_MS: u32 = 30_000;

pub(super) struct LimitCap {
    local: Limits,
    /// By name: the recorded value, and the local one that was used in its place.
    lowered: BTreeMap<&'static str, [u64; 2]>,
}

impl LimitCap {
    pub fn new(local: Limits) -> Self {
        Self { local, lowered: BTreeMap::new() }
    }

    pub fn apply(&mut self, begin: &mut Begin) -> Result<()> {
        let (local, recorded) = (self.local, Limits::deserialize(&begin.limits).map_err(unusable)?);
        let limits = Limits {
            behavior_fuel: self.lower("limits.behavior_fuel", recorded.behavior_fuel, local.behavior_fuel),
            watcher_fuel: self.lower("limits.watcher_fuel", recorded.watcher_fuel, local.watcher_fuel),
            start_fuel: self.lower("limits.start_fuel", recorded.start_fuel, local.start_fuel),
            memory_mib: self.lower("limits.memory_mib", recorded.memory_mib, local.memory_mib),
            stack_kib: self.lower("limits.stack_kib", recorded.stack_kib, local.stack_kib),
            output_kib: self.lower("limits.output_kib", recorded.output_kib, local.output_kib),
            call_ms: local.call_ms.max(GENEROUS_TIME_LIMIT_MS),
            start_ms: local.start_ms.max(GENEROUS_TIME_LIMIT_MS),
            compile_secs: local.compile_secs,
            compile_mib: local.compile_mib,
        };
        limits.check().map_err(unusable)?;
        begin.limits = json!(limits);
        // All of an epoch's Perceptions and Triggers together get as much as one Behavior.
        let local_fuel = runtime_options(&local, 0).watcher_fuel;
        begin.options.watcher_fuel =
            self.lower("limits.behavior_fuel", begin.options.watcher_fuel, local_fuel);
        Ok(())
    }

    /// For a run that differed from the recording.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |(name, values): (&&str, &[u64; 2])| {
            let [recorded, local] = values.map(grouped);
            format!(
                "The recording has `{name}` at {recorded}, and this run kept to your {local}, which may be why \
                 it differs. If you trust the file, raise yours with `ccl config set {name} NUMBER`."
            )
        };
        self.lowered.iter().map(warning).collect()
    }

    fn lower<T: Copy + Ord + Into<u64>>(&mut self, name: &'static str, recorded: T, local: T) -> T {
        if recorded > local {
            self.lowered.insert(name, [recorded.into(), local.into()]);
        }
        recorded.min(local)
    }
}
