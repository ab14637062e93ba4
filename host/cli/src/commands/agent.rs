//! `agent list` and `agent detect`, and the Owner's output for `--agent`.

use std::path::{Path, PathBuf};

use ccl_agents::ToolSet;
use ccl_driver::{Character, Driver, Parts, Roster, expand_home};
use ccl_owner::{Remote, Request};
use serde_json::{Value, json};

use crate::account::Account;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::output::Printed;
use crate::{files, program};

const SKILL: &str = include_str!("../../../../skill/SKILL.md");

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the agents that `--agent` takes: configured, from RingClaw, and installed
    List,
    /// Look for installed agents on the PATH; it runs and saves nothing
    Detect,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        Ok(Printed::json(match self {
            Self::List => {
                let roster = roster(context)?;
                json!({"agents": roster.list(), "warnings": roster.warnings()})
            }
            Self::Detect => {
                let found = ccl_driver::detect().into_iter().map(
                    |(name, it)| json!({"name": name, "type": it.kind, "command": it.command, "args": it.args}),
                );
                json!({ "agents": found.collect::<Value>() })
            }
        }))
    }
}

/// The output that drives the agent of this name or alias, and the model that it is set to use.
pub fn driver(context: &Context, account: &Account, word: &str) -> Result<(Driver, Option<String>)> {
    let roster = roster(context)?;
    let (name, config) = roster.find(word)?;
    let model = Some(config.model.clone()).filter(|model| !model.is_empty());
    let (persona, memory, folder) =
        (account.persona_file(), account.memory_file(), account.folder().to_owned());
    let parts = Parts {
        name,
        config,
        warnings: roster.warnings(),
        tools: program::tools(context, ToolSet::Turn, Some(account))?,
        skill: SKILL,
        character: Box::new(move || Character { persona: notes(&persona), memory: notes(&memory) }),
        notify: Box::new(move |code, message| notify(folder.clone(), code, message)),
        workspace: context.workspace.root().into(),
        homes: context.workspace.state().join("agents"),
        account_folder: account.folder().into(),
    };
    Ok((Driver::new(parts)?, model))
}

fn roster(context: &Context) -> Result<Roster> {
    let config = context.config()?;
    let file = context.workspace.root().join(expand_home(&config.agents_from));
    let is_named = !config.agents_from.as_os_str().is_empty();
    let text =
        is_named.then(|| files::read_text(&file)).transpose().map_err(|it| it.about("`agents_from`"))?;
    Roster::new(&config.agents, &config.default_agent, &config.agent_workspace, text.as_deref()).map_err(
        |cause| {
            CliError::new("CONFIG_INVALID", cause, "Correct that file, or change `agents_from`.")
                .about(file.display())
        },
    )
}

/// A file that cannot be read should not keep the agent from its turn.
fn notes(file: &Path) -> String {
    let text = files::read_text_if_there(file)
        .inspect_err(|error| tracing::warn!(error.message, "notes are left out"));
    text.ok().flatten().unwrap_or_default()
}

/// Through this Owner's own socket, since only its writer commits events.
fn notify(folder: PathBuf, code: &str, message: String) {
    let notice = Request::Notice { code: code.into(), message };
    std::thread::spawn(move || {
        let owner = Remote::find(&folder).and_then(|owner| owner.ok_or_else(Remote::not_running));
        if let Err(failure) = owner.and_then(|owner| owner.ask::<()>(&notice)) {
            tracing::debug!(failure.message, "a notice was not given");
        }
    });
}
