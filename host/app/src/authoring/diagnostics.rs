//! What modules logged and cost in live games.

use std::collections::BTreeMap;
use std::path::Path;

use ccl_error::{Code, Result};
use ccl_manifest::ModuleId;
use ccl_owner::{LoggedLine, Request};
use ccl_runtime::Stats;
use serde::Serialize;

use crate::modules::lineup::Lineup;
use crate::modules::{building, local};
use crate::workspace::Context;

#[derive(Debug, Serialize)]
pub struct ModuleLog {
    pub id: ModuleId,
    pub lines: Vec<LoggedLine>,
}

#[derive(Debug, Default, Serialize)]
pub struct LiveStats {
    /// Otherwise they are those of the latest game.
    pub in_game: bool,
    pub modules: BTreeMap<ModuleId, Stats>,
}

/// The `last` lines of the module with this id, file or project folder.
pub fn log(context: &Context, name: &str, last: usize) -> Result<ModuleLog> {
    let mut lines = whole_log(context)?;
    let id = match name.parse::<ModuleId>() {
        // The log outlasts a module that has been removed.
        Ok(id) if lines.iter().any(|line| line.module == id.as_str()) => id,
        _ if Path::new(name).join(ccl_project::MANIFEST_FILE).exists() => {
            let manifest_file = Path::new(name).join(ccl_project::MANIFEST_FILE);
            let id = building::read_manifest(&manifest_file)?.id;
            local::installed_id(context, &manifest_file, &id)?.unwrap_or(id)
        }
        _ => Lineup::of_workspace(context)?.find(name)?.manifest().id.clone(),
    };
    lines.retain(|line| line.module == id.as_str());
    lines.drain(..lines.len().saturating_sub(last));
    Ok(ModuleLog { id, lines })
}

/// Of all the account's modules, oldest first.
pub(super) fn whole_log(context: &Context) -> Result<Vec<LoggedLine>> {
    context.existing_account()?.map_or(Ok(Vec::new()), |account| ccl_owner::module_log(account.folder()))
}

pub fn stats(context: &Context) -> Result<LiveStats> {
    let Some(account) = context.existing_account()? else { return Ok(LiveStats::default()) };
    match account.owner()?.map(|owner| owner.ask(&Request::Stats)) {
        Some(Ok(modules)) => Ok(LiveStats { in_game: true, modules }),
        Some(Err(error)) if error.code == Code::IpcDenied => Err(error),
        // There is no Owner, or it has no game.
        _ => Ok(LiveStats { in_game: false, modules: ccl_owner::stored_stats(&account.store()?)? }),
    }
}
