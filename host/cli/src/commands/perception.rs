use ccl_manifest::Kind;

use super::listing::{self, Named};
use super::switches::{self, Configure};
use crate::context::Context;
use crate::error::Result;
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the Perceptions, and any that cannot be used
    List,
    /// Show the events that a Perception emits, and its inputs
    Info(Named),
    /// Turn a Perception on
    Enable(Named),
    /// Turn a Perception off
    Disable(Named),
    /// Set a Perception's inputs
    Configure(Configure),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::List => listing::list(context, Kind::Perception),
            Self::Info(Named { id }) => listing::info(context, Kind::Perception, &id),
            Self::Enable(Named { id }) => switches::enable(context, Kind::Perception, &id),
            Self::Disable(Named { id }) => switches::disable(context, Kind::Perception, &id),
            Self::Configure(args) => args.run(context, Kind::Perception),
        }
    }
}
