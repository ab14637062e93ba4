use ccl_app::Context;
use ccl_app::authoring::diagnostics;
use ccl_error::Result;

use crate::costs;
use crate::output::Printed;

pub fn run(context: &Context) -> Result<Printed> {
    let live = diagnostics::stats(context)?;
    let modules = &live.modules;
    let mut text = match (modules.values().any(|stats| stats.starts > 0), live.in_game) {
        (false, _) => "No module has run in a live game yet. `ccl start match` begins one.".into(),
        (true, true) => format!("In the game under way:\n\n{}\n", costs::table_of(modules)),
        (true, false) => format!("In the latest game:\n\n{}\n", costs::table_of(modules)),
    };
    for (id, stats) in modules {
        for (what, counts) in [("was refused", &stats.refusals), ("faulted", &stats.faults)] {
            text.extend((!counts.is_empty()).then(|| format!("{id} {what}: {}\n", costs::tally(counts))));
        }
        text.extend(
            stats.quarantined.then(|| format!("{id} is quarantined. `ccl module logs {id}` tells why.\n")),
        );
    }
    Ok(Printed::json(live).or_text(text))
}
