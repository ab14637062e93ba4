use std::sync::Arc;

use ccl_agents::ToolSet;
use ccl_owner::Failure;
use clap::CommandFactory;

use crate::cli::Cli;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::output::Printed;
use crate::{lobby, program};

#[derive(clap::Args)]
pub struct Args {
    /// Which tools to serve. None installs, publishes, builds, or reads a file by name
    #[arg(long, value_enum, value_name = "SET", default_value_t = ToolSet::Play)]
    tools: ToolSet,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let (tools, context) = (program::tools(context, self.tools, None)?, context.clone());
        let find_account = Arc::new(move || match lobby::account(&context) {
            Ok(account) => Ok(account.folder().to_owned()),
            Err(CliError { code, message, hint }) => Err(Failure { code, message, hint }),
        });
        ccl_agents::mcp::serve(&Cli::command(), self.tools, tools, find_account)
            .map_err(|error| CliError::new("MCP_FAILED", error, "Send one JSON-RPC message on each line."))?;
        Ok(Printed::nothing())
    }
}
