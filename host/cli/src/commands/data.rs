use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::play::data;
use ccl_error::Result;
use ccl_store::GameId;
use clap::Subcommand;

use crate::output::Printed;

#[derive(Subcommand)]
pub enum Command {
    /// Print where the account's history and recordings are
    Path,
    /// Write a game's states and events as JSON Lines
    Export {
        /// The file to write, which must be new
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Which game, counting from 1 [default: the latest]
        #[arg(long, value_name = "N")]
        game: Option<GameId>,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Delete old games, with their events and recordings, and module files that are no longer needed
    Prune {
        /// How many of the newest games to keep
        #[arg(long, value_name = "N", default_value_t = 20)]
        keep: usize,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Path => data::paths(context).map(Printed::json),
            Self::Export { out, game, force } => data::export(context, &out, game, force).map(Printed::json),
            Self::Prune { keep } => data::prune(context, keep).map(Printed::json),
        }
    }
}
