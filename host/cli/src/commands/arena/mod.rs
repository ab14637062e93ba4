mod compare;
mod report;
mod run;
mod serve;
pub mod table;
mod verdict;

use ccl_app::Context;
use ccl_error::Result;

use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play headless games on a virtual clock, and report who won
    Run(run::Args),
    /// Find out whether B wins more often than A, on paired games
    Compare(compare::Args),
    /// Merge the shards of a run into one table of ratings and win rates
    Report(report::Args),
    /// Serve an arena for several players
    Serve(serve::Args),
}

impl Command {
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        match self {
            Self::Run(args) => args.run(context, wants_json),
            Self::Compare(args) => args.run(context, wants_json),
            Self::Report(args) => args.run(),
            Self::Serve(args) => args.run(context, wants_json),
        }
    }
}
