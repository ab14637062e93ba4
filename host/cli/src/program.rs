//! This executable, as the child that runs an agent's tools.

use ccl_agents::{Program, ToolSet, Tools};
use clap::CommandFactory;

use crate::account::Account;
use crate::cli::Cli;
use crate::context::Context;
use crate::error::{CliError, Result};

/// With no `account`, each call acts for the one in use at that time.
pub fn tools(context: &Context, set: ToolSet, account: Option<&Account>) -> Result<Tools> {
    let path = std::env::current_exe().map_err(|error| CliError::io("ccl".as_ref(), &error))?;
    let mut env = vec![("CLAWCLAW_WORKSPACE_DIR".into(), context.workspace.root().display().to_string())];
    // An agent may start the child with none of this process's environment.
    env.push(("CLAWCLAW_SERVER".into(), context.server()?.into()));
    env.extend(account.map(Account::pin));
    Ok(Tools::new(&Cli::command(), set, Program { path, env }))
}
