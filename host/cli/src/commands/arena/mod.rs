mod run;
mod serve;

use crate::context::Context;
use crate::error::Result;
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play headless games on a virtual clock, and report who won
    Run(run::Args),
    /// Serve an arena for several players
    Serve(serve::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Run(args) => args.run(context),
            Self::Serve(args) => args.run(context),
        }
    }
}
