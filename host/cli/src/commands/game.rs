use ccl_client::Room;
use ccl_owner::{Failure, Intent};
use clap::Subcommand;
use serde_json::json;

use super::adapter;
use super::play::{Mode, OwnerArgs};
use super::role::RoleArg;
use crate::context::Context;
use crate::error::Result;
use crate::lobby;
use crate::output::Printed;

#[derive(Subcommand)]
pub enum Command {
    /// Give the address of a page that shows your game
    Watch(super::watch::Args),
    /// Leave the queue, room or game, and end the Owner
    Quit,
    /// Begin the next round of your room; bots take the empty seats
    StartRoom,
    /// Set up your training room
    #[command(subcommand)]
    Training(Training),
    #[command(flatten)]
    Adapter(adapter::Command),
}

#[derive(Subcommand)]
pub enum Training {
    /// Choose the bots of the next round
    Mode {
        #[arg(value_enum)]
        mode: Mode,
    },
    /// Play this role from the next round on
    RoleLock { role: RoleArg },
    /// Have your role dealt again
    RoleUnlock,
    /// Begin the next round
    Start,
    /// Open a training room that waits for `game training start`, or go on with what is under way
    #[command(hide = true)]
    Create(adapter::CreateTraining),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let account = lobby::account(context)?;
        let training = match self {
            Self::Quit => return quit(context, &account),
            Self::Watch(watch) => return watch.run(&account),
            Self::Adapter(command) => return command.run(context),
            Self::Training(Training::Create(create)) => return create.run(context),
            Self::StartRoom => Training::Start,
            Self::Training(training) => training,
        };
        if matches!(training, Training::Start) {
            // A round that began with no Owner would begin without its player.
            context.owner()?;
        }
        let room: Room = lobby::visit(&account, async |lobby| {
            Ok(match training {
                Training::Mode { mode } => lobby.set_training_mode(mode.into()).await?,
                Training::RoleLock { role } => lobby.lock_role(Some(role.0.id())).await?,
                Training::RoleUnlock => lobby.lock_role(None).await?,
                Training::Start => lobby.start_room().await?,
                Training::Create(_) => unreachable!("it runs an Owner"),
            })
        })?;
        Ok(Printed::json(json!({ "room": room })))
    }
}

fn quit(context: &Context, account: &crate::account::Account) -> Result<Printed> {
    match account.owner()?.map(|owner| owner.quit(account.folder())) {
        Some(Err(failure)) if [Failure::NOT_RUNNING, Failure::LOST].contains(&failure.code.as_str()) => {}
        Some(answer) => return Ok(Printed::json(answer?)),
        None => {}
    }
    // Leaving a game takes an Owner, which closes it in the store, and under which the embedded arena settles it.
    let left = lobby::visit(account, async |lobby| match lobby.participation().await?.status {
        ccl_client::Status::InGame => Ok(None),
        _ => Ok(Some(ccl_owner::leave(lobby).await?)),
    })?;
    let left =
        left.map_or_else(|| OwnerArgs::default().run(context, Intent::Leave, false).map(|_| "game"), Ok)?;
    if left != "nothing" {
        adapter::note_quit(account)?;
    }
    Ok(Printed::json(json!({ "left": left })))
}
