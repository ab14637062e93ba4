//! The agents that the configuration names, and their personas.

use std::path::PathBuf;

use ccl_agent_driver::{AgentConfig, Roster, expand_home};
use ccl_error::{Code, Error, Result};

use super::{Context, files};

pub(crate) const SKILL: &str = include_str!("../../../../skill/SKILL.md");

pub(crate) fn roster(context: &Context) -> Result<Roster> {
    let config = context.config()?;
    let file = context.workspace.root().join(expand_home(&config.agents_from));
    let is_named = !config.agents_from.as_os_str().is_empty();
    let text =
        is_named.then(|| files::read_text(&file)).transpose().map_err(|it| it.about("`agents_from`"))?;
    Roster::new(&config.agents, &config.default_agent, &config.agent_workspace, text.as_deref()).map_err(
        |cause| {
            Error::new(Code::ConfigInvalid, cause, "Correct that file, or change `agents_from`.")
                .about(file.display())
        },
    )
}

/// The file that the agent's `persona` names, with its text. None if it names none.
pub(crate) fn persona(
    context: &Context,
    name: &str,
    config: &AgentConfig,
) -> Result<Option<(PathBuf, String)>> {
    if config.persona.as_os_str().is_empty() {
        return Ok(None);
    }
    let file = context.workspace.root().join(expand_home(&config.persona));
    let text = files::read_text(&file).map_err(|error| error.about(format!("`agents.{name}.persona`")))?;
    Ok(Some((file, text)))
}

/// Holds a working directory for each agent that names none.
pub(crate) fn folders(context: &Context) -> PathBuf {
    context.workspace.state().join("agents")
}

pub(crate) fn replies_file(context: &Context) -> PathBuf {
    context.workspace.state().join("replies.db")
}
