mod agents;
mod compare;
mod explain;
mod league;
mod progress;
mod report;
mod run;
mod serve;
pub mod table;
mod tune;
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
    /// Find out where a module loses its games, beside the bot on the same seeds
    Explain(explain::Args),
    /// Search a module's inputs for those that win most
    Tune(tune::Args),
    /// Rate modules against each other at mixed tables
    League(league::Args),
    /// Merge the shards of a run or a league into one table of ratings and win rates
    Report(report::Args),
    /// Serve an arena for several players
    Serve(serve::Args),
    /// Delete old games from the database of `arena serve`, while it is stopped
    Prune(serve::PruneArgs),
}

impl Command {
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        match self {
            Self::Run(args) => args.run(context, wants_json),
            Self::Compare(args) => args.run(context, wants_json),
            Self::Explain(args) => args.run(context, wants_json),
            Self::Tune(args) => args.run(context, wants_json),
            Self::League(args) => args.run(context, wants_json),
            Self::Report(args) => args.run(),
            Self::Prune(args) => args.run(context),
            Self::Serve(args) => args.run(context, wants_json),
        }
    }
}
