use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::play::{game, watch};
use ccl_error::Result;
use ccl_store::GameId;
use clap::Subcommand;

use super::adapter;
use super::play::Mode;
use crate::args::RoleArg;
use crate::output::Printed;

#[derive(Subcommand)]
pub enum Command {
    /// Give the address of a page that shows your game
    Watch {
        /// Save your latest game so far as one file, with the inspector for your modules
        #[arg(long, value_name = "OUT")]
        html: Option<PathBuf>,
        /// Save this stored game as one file, counting from 1
        #[arg(long, value_name = "N")]
        game: Option<GameId>,
    },
    /// Leave the queue, room or game, and end the Owner
    Quit,
    /// Once you are dead, have the embedded arena play the rest of the game at once
    FastForward,
    /// Begin the next game of your room; bots take the empty seats
    StartRoom,
    /// Set up your training room
    #[command(subcommand)]
    Training(Training),
    #[command(flatten)]
    Adapter(adapter::Command),
}

#[derive(Subcommand)]
pub enum Training {
    /// Choose the bots of the next game
    Mode {
        #[arg(value_enum)]
        mode: Mode,
    },
    /// Play this role from the next game on
    RoleLock { role: RoleArg },
    /// Have your role dealt again
    RoleUnlock,
    /// Begin the next game
    Start,
    /// Open a training room that waits for `game training start`, or go on with what is under way
    #[command(hide = true)]
    Create(adapter::CreateTraining),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Watch { html, game } => watch::watch(context, game, html).map(Printed::json),
            Self::Quit => game::quit(context).map(Printed::json),
            Self::FastForward => game::fast_forward(context).map(Printed::json),
            Self::StartRoom => game::start_round(context).map(Printed::json),
            Self::Training(training) => training.run(context),
            Self::Adapter(command) => command.run(context),
        }
    }
}

impl Training {
    fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Mode { mode } => game::set_training_mode(context, mode.into()).map(Printed::json),
            Self::RoleLock { role } => game::lock_role(context, Some(role.0)).map(Printed::json),
            Self::RoleUnlock => game::lock_role(context, None).map(Printed::json),
            Self::Start => game::start_round(context).map(Printed::json),
            Self::Create(create) => create.run(context),
        }
    }
}
