use ccl_app::Context;
use ccl_app::owner::agent;
use ccl_error::Result;

use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the agents that `--agent` takes: configured, from RingClaw, and installed
    List,
    /// Look for installed agents on the PATH; it runs and saves nothing
    Detect,
    /// Have an agent speak and vote in a throwaway meeting, and tell what is wrong
    Check {
        /// Its name, an alias, or `default`
        name: String,
    },
    /// Delete the replies that headless games have kept of an agent, so that it is asked again
    Forget {
        /// Its name, or an alias
        name: String,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::List => agent::list(context).map(Printed::json),
            Self::Detect => Ok(Printed::json(agent::detect())),
            Self::Forget { name } => ccl_app::arena::agents::forget(context, &name).map(Printed::json),
            Self::Check { name } => agent::check(context, &name).map(Printed::json),
        }
    }
}
