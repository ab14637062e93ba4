use std::collections::BTreeMap;

use ccl_game::Name;
use ccl_game::event::is_reserved_key;
use serde::{Deserialize, Serialize};

use crate::Cost;

/// A module can make up types without end; past this many they are counted together.
const MAX_TYPES: usize = 64;

type Counts = BTreeMap<Name, u64>;

/// What one module has cost and done.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub starts: u64,
    pub calls: u64,
    pub fuel: u64,
    /// The most fuel in a call, start-ups aside.
    pub peak_fuel: u64,
    pub peak_memory_bytes: u64,
    /// Frames that it missed because other modules had used up the epoch.
    pub skipped: u64,
    pub log_lines_dropped: u64,
    pub reflexes: u64,
    /// Those that passed the checks, by type.
    pub actions: Counts,
    pub events: Counts,
    /// Actions, events and reflexes that were refused, by type.
    pub denied: Counts,
    /// The same, by reason.
    pub refusals: Counts,
    /// By cause.
    pub faults: Counts,
    pub quarantined: bool,
}

impl Stats {
    pub(crate) fn add_call(&mut self, cost: Cost, is_start: bool) {
        if is_start {
            self.starts += 1;
        } else {
            self.calls += 1;
            self.peak_fuel = self.peak_fuel.max(cost.fuel);
        }
        self.fuel += cost.fuel;
        self.peak_memory_bytes = self.peak_memory_bytes.max(cost.memory_bytes);
    }

    pub(crate) fn add_refusal(&mut self, kind: &str, reason: &str) {
        count(&mut self.denied, kind, 1);
        count(&mut self.refusals, reason, 1);
    }

    /// Adds those of another seat or game.
    pub fn merge(&mut self, other: &Self) {
        self.starts += other.starts;
        self.calls += other.calls;
        self.fuel += other.fuel;
        self.peak_fuel = self.peak_fuel.max(other.peak_fuel);
        self.peak_memory_bytes = self.peak_memory_bytes.max(other.peak_memory_bytes);
        self.skipped += other.skipped;
        self.log_lines_dropped += other.log_lines_dropped;
        self.reflexes += other.reflexes;
        self.quarantined |= other.quarantined;
        for (ours, theirs) in [
            (&mut self.actions, &other.actions),
            (&mut self.events, &other.events),
            (&mut self.denied, &other.denied),
            (&mut self.refusals, &other.refusals),
            (&mut self.faults, &other.faults),
        ] {
            theirs.iter().for_each(|(key, &amount)| count(ours, key, amount));
        }
    }
}

pub(crate) fn count(counts: &mut Counts, key: &str, amount: u64) {
    if let Some(total) = counts.get_mut(key) {
        *total += amount;
    } else {
        let is_kept = counts.len() < MAX_TYPES && !is_reserved_key(key);
        *counts.entry(if is_kept { key } else { "other" }.into()).or_default() += amount;
    }
}
