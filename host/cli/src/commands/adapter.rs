//! The names by which existing adapters run an Owner.

use ccl_app::Context;
use ccl_app::owner::{Intent, adapter};
use ccl_error::{Error, Result};
use clap::{Args, Subcommand};

use super::play::{Mode, OwnerArgs};
use crate::output::Printed;

#[derive(Subcommand)]
pub enum Command {
    /// Queue for a match, or go on with what is under way
    #[command(hide = true)]
    Start(OwnerArgs),
    /// Open a room, or go on with what is under way
    #[command(hide = true)]
    CreateRoom(OwnerArgs),
    /// Join a room, or go on with what is under way
    #[command(hide = true)]
    JoinRoom {
        code: String,
        #[command(flatten)]
        owner: OwnerArgs,
    },
}

#[derive(Args)]
pub struct CreateTraining {
    #[arg(long, value_enum, default_value_t = Mode::Simulation)]
    mode: Mode,
    #[command(flatten)]
    owner: OwnerArgs,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Start(owner) => {
                resume(context, Intent::Match { llm_model: owner.llm_model.clone() }, owner)
            }
            Self::CreateRoom(owner) => resume(context, Intent::CreateRoom, owner),
            Self::JoinRoom { code, owner } => resume(context, Intent::JoinRoom { code }, owner),
        }
    }
}

impl CreateTraining {
    pub fn run(self, context: &Context) -> Result<Printed> {
        resume(
            context,
            Intent::Training { mode: self.mode.into(), begins_at_once: false, role: None },
            self.owner,
        )
    }
}

fn resume(context: &Context, intent: Intent, owner: OwnerArgs) -> Result<Printed> {
    if owner.detach {
        return Err(Error::usage("`--detach` is for `ccl start` and `ccl join`"));
    }
    Ok(adapter::resume(context, intent, owner.options(false))?.map_or_else(Printed::nothing, Printed::json))
}
