//! The agents that ccl can drive, and the Owner's output that drives one.

mod check;
mod meeting;

use std::path::{Path, PathBuf};

use ccl_agent_driver::{Character, Driver, DriverDeps, Kind, ListedAgent};
use ccl_error::{Code, Result};
use ccl_owner::{OwnerClient, Request};
use serde::Serialize;

pub use self::check::check;
use crate::tools::ToolSet;
use crate::workspace::accounts::Account;
use crate::workspace::agents::{self, SKILL, roster};
use crate::workspace::{Context, files};

#[derive(Serialize)]
pub struct AgentList {
    pub agents: Vec<ListedAgent>,
    /// About the agents' settings.
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct DetectedAgents {
    pub agents: Vec<DetectedAgent>,
}

#[derive(Debug, Serialize)]
pub struct DetectedAgent {
    pub name: &'static str,
    #[serde(rename = "type")]
    pub kind: Option<Kind>,
    pub command: String,
    pub args: Vec<String>,
}

/// Those that are configured, from RingClaw, and installed.
pub fn list(context: &Context) -> Result<AgentList> {
    let roster = roster(context)?;
    Ok(AgentList { agents: roster.list(), warnings: roster.warnings() })
}

/// Looks on the PATH. It runs and saves nothing.
pub fn detect() -> DetectedAgents {
    let found = ccl_agent_driver::detect().into_iter();
    let agents =
        found.map(|(name, it)| DetectedAgent { name, kind: it.kind, command: it.command, args: it.args });
    DetectedAgents { agents: agents.collect() }
}

/// The output that drives the agent of this name or alias, and the model that it is set to use.
pub(super) fn driver(context: &Context, account: &Account, word: &str) -> Result<(Driver, Option<String>)> {
    let deps = driver_deps(context, word, context, account)?;
    let model = Some(deps.config.model.clone()).filter(|model| !model.is_empty());
    Ok((Driver::new(deps)?, model))
}

/// The agent's settings and folder are those of `context`. It plays as `account`, which is in `game_context`.
fn driver_deps(
    context: &Context,
    word: &str,
    game_context: &Context,
    account: &Account,
) -> Result<DriverDeps> {
    let roster = roster(context)?;
    let (name, config) = roster.find(word)?;
    let persona = agents::persona(context, &name, &config)?.map_or_else(|| account.persona_file(), |it| it.0);
    let (memory, folder) = (account.memory_file(), account.folder().to_owned());
    Ok(DriverDeps {
        name,
        config,
        warnings: roster.warnings(),
        tools: ToolSet::Turn.tools(game_context, Some(account))?,
        skill: SKILL,
        character: Box::new(move || Character { persona: notes(&persona), memory: notes(&memory) }),
        notify: Box::new(move |code, message| notify(folder.clone(), code, message)),
        workspace: context.workspace.root().into(),
        agent_folders: agents::folders(context),
        account_folder: account.folder().into(),
    })
}

/// A file that cannot be read should not keep the agent from its turn.
fn notes(file: &Path) -> String {
    let text = files::read_text_if_there(file)
        .inspect_err(|error| tracing::warn!(error.message, "notes are left out"));
    text.ok().flatten().unwrap_or_default()
}

/// Through this Owner's own socket, since only its writer commits events.
fn notify(folder: PathBuf, code: Code, message: String) {
    let notice = Request::Notice { code, message };
    std::thread::spawn(move || {
        let owner = OwnerClient::find(&folder).and_then(|owner| owner.ok_or_else(OwnerClient::not_running));
        if let Err(failure) = owner.and_then(|owner| owner.ask::<()>(&notice)) {
            tracing::debug!(failure.message, "a notice was not given");
        }
    });
}
