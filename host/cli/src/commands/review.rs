use std::path::PathBuf;

use ccl_app::play::review;
use ccl_app::{Context, replay};
use ccl_error::Result;
use ccl_game::Seat;
use ccl_store::GameId;

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// A recording, in place of one of your games
    #[arg(value_name = "FILE", conflicts_with_all = ["game", "all"])]
    file: Option<PathBuf>,
    /// The recording's seat to review [default: your own, or the compared one]
    #[arg(long, value_name = "N", requires = "file")]
    seat: Option<Seat>,
    /// Which game, counting from 1 [default: the latest that is finished]
    #[arg(long, value_name = "N")]
    game: Option<GameId>,
    /// Give every claim, and not only those that matter most
    #[arg(long)]
    full: bool,
    /// Give your record by role, over all games
    #[arg(long, conflicts_with_all = ["game", "full"])]
    all: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self.file {
            Some(file) => {
                replay::review::of_recording(context, &file, self.seat, self.full).map(Printed::json)
            }
            None if self.all => review::record(context).map(Printed::json),
            None => review::of_game(context, self.game, self.full).map(Printed::json),
        }
    }
}
