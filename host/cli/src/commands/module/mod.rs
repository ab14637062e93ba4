mod check;

use crate::context::Context;
use crate::error::Result;
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show a module's manifest, imports and size, and what it may do, without running it
    Check(check::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Check(args) => args.run(context),
        }
    }
}
