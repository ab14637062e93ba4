//! `skill`: the folder that teaches an agent to play.

pub mod upkeep;

use std::env;
use std::path::{self, Path, PathBuf};

use ccl_client::Status;
use ccl_hub::error::GAME_IN_PROGRESS;
use ccl_hub::skill::{BUILT_IN_NAME, Origin, Record, Report, Shelf, host_folders};
use serde_json::{Value, json};

use super::hub;
use crate::account::Account;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lobby;
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Install, update or repair a skill for the agent hosts on this machine
    Install {
        /// A bundle's manifest, such as an arena's /api/docs/skill.json
        #[arg(value_name = "URL", value_parser = |text: &str| ccl_hub::web_url(text).map(Origin::Url))]
        bundle: Option<Origin>,
        /// The play skill that comes with ccl [default, without a URL]
        #[arg(long, conflicts_with = "bundle")]
        builtin: bool,
        /// The skills folder to put it in [default: that of each agent host found]
        #[arg(long, value_name = "DIR")]
        dir: Option<PathBuf>,
    },
    /// Remove a skill that ccl installed
    Uninstall {
        /// The bundle's name
        #[arg(default_value = BUILT_IN_NAME)]
        name: String,
        /// Only from this skills folder [default: everywhere]
        #[arg(long, value_name = "DIR")]
        dir: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let may_swap = || refuse_during_a_game(context);
        let shelf = Shelf::new(&context.workspace.state(), &may_swap);
        let reports = match self {
            Self::Install { bundle, builtin: _, dir } => {
                let hosts = dir.map_or_else(found_hosts, |dir| Ok(vec![absolute(&dir)?]))?;
                shelf.install(&bundle.unwrap_or(Origin::BuiltIn), &hosts, &hub::fetcher(context)?)?
            }
            Self::Uninstall { name, dir } => {
                let path = dir.map(|dir| absolute(&dir.join(&name))).transpose()?;
                let is_meant =
                    |it: &Record| it.bundle_name == name && path.as_ref().is_none_or(|path| it.path == *path);
                let records = shelf.records()?.into_iter().filter(is_meant);
                records.map(|record| shelf.uninstall(record)).collect::<ccl_hub::Result<_>>()?
            }
        };
        Ok(Printed::json(json!({"skills": reports.iter().map(shown).collect::<Value>()})))
    }
}

fn absolute(folder: &Path) -> Result<PathBuf> {
    if folder.to_str().is_none() {
        return Err(CliError::usage(format!("the path {} is not Unicode", folder.display())));
    }
    path::absolute(folder).map_err(|error| CliError::io(folder, &error))
}

fn found_hosts() -> Result<Vec<PathBuf>> {
    let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folders = env::home_dir().map(|home| host_folders(&home, variable)).unwrap_or_default();
    if folders.is_empty() {
        let message = "this user has no folder of Claude Code, Codex, OpenClaw or Hermes";
        return Err(CliError::new(
            "NO_AGENT_HOST",
            message,
            "Name your agent's skills folder with `--dir DIR`.",
        ));
    }
    folders.iter().map(|folder| absolute(folder)).collect()
}

/// The account in use counts even with no Owner, since its agent may be about to rejoin.
fn refuse_during_a_game(context: &Context) -> ccl_hub::Result<()> {
    let playing = || {
        let in_use = context.existing_account()?;
        for account in Account::all(&context.workspace)? {
            let has_owner = account.owner()?.is_some();
            if has_owner || in_use.as_ref().is_some_and(|it| it.folder() == account.folder()) {
                let status = lobby::visit(&account, async |lobby| Ok(lobby.participation().await?.status));
                // A lobby that cannot say leaves only the Owner to go by.
                if status.map_or(has_owner, |status| status == Status::InGame) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    };
    match playing().map_err(hub::into_hub_error)? {
        true => Err(GAME_IN_PROGRESS.because("a skill is never swapped during a game")),
        false => Ok(()),
    }
}

fn shown(Report { record, outcome, backup }: &Report) -> Value {
    json!({
        "bundle_name": record.bundle_name,
        "path": record.path,
        "status": outcome,
        "installed_bundle_version": record.installed_bundle_version,
        "installed_bundle_hash": record.installed_bundle_hash,
        "backup": backup,
    })
}
