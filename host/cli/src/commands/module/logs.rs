use std::path::Path;

use ccl_manifest::ModuleId;
use ccl_owner::LoggedLine;
use serde_json::json;

use crate::building;
use crate::context::Context;
use crate::error::Result;
use crate::lineup::Lineup;
use crate::output::Printed;
use crate::text::plain;

#[derive(clap::Args)]
pub struct Args {
    /// A module's id, file or project folder
    #[arg(value_name = "ID")]
    module: String,
    /// How many of the newest lines to show
    #[arg(long, value_name = "N", default_value_t = 100)]
    last: usize,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let mut lines = read(context)?;
        let id = match self.module.parse::<ModuleId>() {
            // The log outlasts a module that has been removed.
            Ok(id) if lines.iter().any(|line| line.module == id.as_str()) => id,
            _ if Path::new(&self.module).join(ccl_project::MANIFEST_FILE).exists() => {
                building::read_manifest(self.module.as_ref())?.id
            }
            _ => Lineup::of_workspace(context)?.find(&self.module)?.manifest().id.clone(),
        };
        lines.retain(|line| line.module == id.as_str());
        let lines = &lines[lines.len().saturating_sub(self.last)..];
        let text = match lines {
            [] => format!(
                "{id} has logged nothing in a live game. `ccl module test` shows its log from headless ones."
            ),
            _ => lines.iter().map(|line| describe(line) + "\n").collect(),
        };
        Ok(Printed::json(json!({"id": id, "lines": lines})).or_text(text))
    }
}

/// Of all the account's modules, oldest first.
pub fn read(context: &Context) -> Result<Vec<LoggedLine>> {
    Ok(context
        .existing_account()?
        .map_or(Ok(Vec::new()), |account| ccl_owner::module_log(account.folder()))?)
}

pub fn describe(LoggedLine { game, tick, level, message, .. }: &LoggedLine) -> String {
    plain(&format!("game {game}, tick {tick}  {level}: {message}"))
}
