use ccl_manifest::Kind;

use super::listing::{self, Named};
use super::switches::{self, Configure};
use crate::context::Context;
use crate::error::Result;
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the Triggers, and any that cannot be used
    List,
    /// Show which Behavior a Trigger starts, and its inputs
    Info(Named),
    /// Let a Trigger start its Behavior, with the Actions that the Behavior has now
    Enable(Named),
    /// Turn a Trigger off
    Disable(Named),
    /// Set a Trigger's inputs
    Configure(Configure),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::List => listing::list(context, Kind::Trigger),
            Self::Info(Named { id }) => listing::info(context, Kind::Trigger, &id),
            Self::Enable(Named { id }) => switches::enable(context, Kind::Trigger, &id),
            Self::Disable(Named { id }) => switches::disable(context, Kind::Trigger, &id),
            Self::Configure(args) => args.run(context, Kind::Trigger),
        }
    }
}
