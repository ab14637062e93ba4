//! What modules cost and how they failed, for people.

use std::collections::BTreeMap;

use ccl_app::text::{bytes, counted, fault, grouped, plain, table};
use ccl_game::{Language, Name};
use ccl_lab::SeatFault;
use ccl_manifest::ModuleId;
use ccl_runtime::Stats;

const MAX_FAULTS_SHOWN: usize = 10;

pub fn table_of(modules: &BTreeMap<ModuleId, Stats>) -> String {
    table_in(Language::English, modules)
}

/// Leaves out those that never ran.
pub fn table_in(language: Language, modules: &BTreeMap<ModuleId, Stats>) -> String {
    let rows = modules.iter().filter(|(_, stats)| stats.starts > 0).map(|(id, stats)| {
        [
            id.to_string(),
            grouped(stats.calls),
            grouped(stats.fuel),
            grouped(stats.peak_fuel),
            bytes(stats.peak_memory_bytes),
            grouped(stats.refusals.values().sum()),
            grouped(stats.faults.values().sum()),
        ]
    });
    let headings = language.pick(
        ["module", ">calls", ">fuel", ">most fuel in a call", ">memory", ">refused", ">faults"],
        ["模块", ">调用", ">燃料", ">单次最多燃料", ">内存", ">被拒", ">故障"],
    );
    table(headings, rows)
}

/// How the text of a run ends.
pub fn table_and_faults(modules: &BTreeMap<ModuleId, Stats>, count: usize, details: &[SeatFault]) -> String {
    format!("{}\n{}.\n{}", table_of(modules), counted(count, "fault"), faults(details))
}

pub fn faults(faults: &[SeatFault]) -> String {
    let lines =
        faults.iter().take(MAX_FAULTS_SHOWN).map(|it @ SeatFault { seed, seat, tick, module, .. }| {
            format!("  {module} (seed {seed}, seat {seat}, tick {tick}): {}\n", fault(it))
        });
    lines.collect()
}

pub fn tally(counts: &BTreeMap<Name, u64>) -> String {
    let counts = counts.iter().map(|(name, &count)| format!("{} {}", plain(name), grouped(count)));
    counts.collect::<Vec<_>>().join(", ")
}
