use ccl_manifest::Kind;

use super::listing::{self, Named};
use crate::context::Context;
use crate::error::Result;
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the Behaviors, and any that cannot be used
    List,
    /// Show what a Behavior may do, and its inputs
    Info(Named),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::List => listing::list(context, Kind::Behavior),
            Self::Info(Named { id }) => listing::info(context, Kind::Behavior, &id),
        }
    }
}
