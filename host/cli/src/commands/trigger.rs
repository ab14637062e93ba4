use ccl_manifest::Kind;

use super::listing::{self, Named};
use crate::context::Context;
use crate::error::Result;
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the Triggers, and any that cannot be used
    List,
    /// Show what a Trigger may do, and its inputs
    Info(Named),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::List => listing::list(context, Kind::Trigger),
            Self::Info(Named { id }) => listing::info(context, Kind::Trigger, &id),
        }
    }
}
