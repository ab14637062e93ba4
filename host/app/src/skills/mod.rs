//! Installing the folders that teach an agent.

pub mod upkeep;

use std::env;
use std::path::{self, Path, PathBuf};

use ccl_error::{AtPath, Code, Error, Result};
use ccl_skills::{
    AUTHOR_SKILL_NAME, InstallStatus, InstalledSkills, Origin, PLAY_SKILL_NAME, Record, Report, host_folders,
};
use ccl_wire::Status;
use serde::Serialize;

use crate::account::lobby;
use crate::hub;
use crate::workspace::Context;
use crate::workspace::accounts::Account;

#[derive(Debug, Serialize)]
pub struct SkillChanges {
    pub skills: Vec<SkillChange>,
}

#[derive(Debug, Serialize)]
pub struct SkillChange {
    pub bundle_name: String,
    pub path: PathBuf,
    pub status: InstallStatus,
    pub installed_bundle_version: String,
    pub installed_bundle_hash: String,
    /// Where an edited copy went.
    pub backup: Option<PathBuf>,
}

impl From<Report> for SkillChange {
    fn from(Report { record, status, backup }: Report) -> Self {
        let Record { bundle_name, path, installed_bundle_version, installed_bundle_hash, .. } = record;
        Self { bundle_name, path, status, installed_bundle_version, installed_bundle_hash, backup }
    }
}

/// Installs, updates or repairs a skill in `folder`, or else for each agent host that the user has.
pub fn install(context: &Context, origin: &Origin, folder: Option<&Path>) -> Result<SkillChanges> {
    let hosts = folder.map_or_else(found_hosts, |folder| Ok(vec![absolute(folder)?]))?;
    let (fetcher, may_swap) = (hub::fetcher(context)?, || refuse_during_a_game(context));
    let skills = InstalledSkills::new(&context.workspace.state(), &may_swap);
    let reports = skills.install(origin, &hosts, &|url, max_bytes| fetcher.get(url, max_bytes))?;
    Ok(SkillChanges { skills: reports.into_iter().map(SkillChange::from).collect() })
}

/// Removes a skill from `folder`, or else from wherever ccl installed it.
/// With no name, it removes the two that come with ccl.
pub fn uninstall(context: &Context, name: Option<&str>, folder: Option<&Path>) -> Result<SkillChanges> {
    let names = name.map_or(vec![PLAY_SKILL_NAME, AUTHOR_SKILL_NAME], |name| vec![name]);
    let folder = folder.map(absolute).transpose()?;
    let is_meant = |it: &Record| {
        let is_there = folder.as_ref().is_none_or(|folder| it.path == folder.join(&it.bundle_name));
        is_there && names.contains(&it.bundle_name.as_str())
    };
    let may_swap = || refuse_during_a_game(context);
    let skills = InstalledSkills::new(&context.workspace.state(), &may_swap);
    let removed =
        skills.records()?.into_iter().filter(is_meant).map(|record| Ok(skills.uninstall(record)?.into()));
    Ok(SkillChanges { skills: removed.collect::<Result<_>>()? })
}

fn absolute(folder: &Path) -> Result<PathBuf> {
    if folder.to_str().is_none() {
        return Err(Error::usage(format!("the path {} is not Unicode", folder.display())));
    }
    path::absolute(folder).at(folder)
}

fn found_hosts() -> Result<Vec<PathBuf>> {
    let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folders = env::home_dir().map(|home| host_folders(&home, variable)).unwrap_or_default();
    if folders.is_empty() {
        let message = "this user has no folder of Claude Code, Codex, OpenClaw or Hermes";
        return Err(Error::new(
            Code::NoAgentHost,
            message,
            "Name your agent's skills folder with `--dir DIR`.",
        ));
    }
    folders.iter().map(|folder| absolute(folder)).collect()
}

/// The account in use counts even with no Owner, since its agent may be about to rejoin.
fn refuse_during_a_game(context: &Context) -> Result<()> {
    let in_use = context.existing_account()?;
    for account in Account::all(&context.workspace)? {
        let has_owner = account.owner()?.is_some();
        let is_in_use = in_use.as_ref().is_some_and(|in_use| in_use.id() == account.id());
        if !has_owner && !is_in_use {
            continue;
        }
        let status = lobby::visit(&account, async |lobby| Ok(lobby.participation().await?.status));
        // If the lobby cannot say, a running Owner is taken to mean a game.
        if status.map_or(has_owner, |status| status == Status::InGame) {
            let hint = "Run the command again after the game.";
            return Err(Error::new(Code::GameInProgress, "a skill is never swapped during a game", hint));
        }
    }
    Ok(())
}
