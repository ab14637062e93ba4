use std::collections::BTreeMap;

use ccl_manifest::ModuleId;
use ccl_owner::Request;
use ccl_runtime::Stats;
use serde_json::json;

use crate::commands::costs;
use crate::context::Context;
use crate::error::Result;
use crate::output::Printed;

pub fn run(context: &Context) -> Result<Printed> {
    let (mut modules, mut is_live) = (BTreeMap::<ModuleId, Stats>::new(), false);
    if let Some(account) = context.existing_account()? {
        (modules, is_live) = match account.owner()?.map(|owner| owner.ask(&Request::Stats)) {
            Some(Ok(modules)) => (modules, true),
            Some(Err(failure)) if failure.code == "IPC_DENIED" => return Err(failure.into()),
            // There is no Owner, or it has no game.
            _ => (ccl_owner::stored_stats(&account.store()?)?, false),
        };
    }
    let mut text = match (modules.values().any(|stats| stats.starts > 0), is_live) {
        (false, _) => "No module has run in a live game yet. `ccl start match` begins one.".into(),
        (true, true) => format!("In the game under way:\n\n{}\n", costs::table_of(&modules)),
        (true, false) => format!("In the latest game:\n\n{}\n", costs::table_of(&modules)),
    };
    for (id, stats) in &modules {
        for (what, counts) in [("was refused", &stats.refusals), ("faulted", &stats.faults)] {
            text.extend((!counts.is_empty()).then(|| format!("{id} {what}: {}\n", costs::tally(counts))));
        }
        text.extend(
            stats.quarantined.then(|| format!("{id} is quarantined. `ccl module logs {id}` tells why.\n")),
        );
    }
    Ok(Printed::json(json!({"in_game": is_live, "modules": modules})).or_text(text))
}
