//! Leaving a game, and running a room.

use std::process::{Command, Output, Stdio};
use std::time::SystemTime;

use ccl_client::Lobby;
use ccl_error::{AtPath, Code, Error, Result};
use ccl_game::Role;
use ccl_owner::errors::is_owner_gone;
use ccl_wire::{Room, Status, TrainingMode};
use serde::{Deserialize, Serialize};

use crate::account::{self, lobby};
use crate::workspace::Context;
use crate::workspace::accounts::Account;

/// The key under which the store has the time of the last quit that no Owner saw.
pub(crate) const QUIT_KEY: &str = "quit_without_owner_ms";

#[derive(Debug, Serialize, Deserialize)]
pub struct Left {
    /// `queue`, `room`, `game` or `nothing`.
    pub left: String,
}

#[derive(Debug, Serialize)]
pub struct ChangedRoom {
    pub room: Room,
}

#[derive(Debug, Serialize)]
#[serde(tag = "status", rename = "fast_forwarding")]
pub struct FastForwarding {
    hint: &'static str,
}

/// Leaves the queue, room or game, and ends the Owner.
pub fn quit(context: &Context) -> Result<Left> {
    let account = account::in_use(context)?;
    match account.owner()?.map(|owner| owner.quit(account.folder())) {
        Some(Err(error)) if is_owner_gone(&error) => {}
        Some(left) => return left,
        None => {}
    }
    let left = lobby::visit(&account, async |lobby| match lobby.participation().await?.status {
        Status::InGame => Ok(None),
        _ => ccl_owner::leave(lobby).await.map(Some),
    })?;
    let left = match left {
        Some(left) => left,
        None => leave_game(context, &account).map(|()| "game")?,
    };
    if left != "nothing" {
        // No `game_quit` was stored, and an adapter may be about to rerun the Owner that died.
        account.store()?.set_value(QUIT_KEY, &now_ms(), None)?;
    }
    Ok(Left { left: left.into() })
}

/// Leaving a game takes an Owner, which closes it in the store, and under which the embedded arena
/// settles it. An Owner holds its lock until its process ends, so it gets a process of its own.
fn leave_game(context: &Context, account: &Account) -> Result<()> {
    let program = context.pinned(Some(account))?.program()?;
    let mut command = Command::new(&program.path);
    let output = command.arg("_leave").envs(program.env).stdin(Stdio::null()).output().at(&program.path)?;
    owner_result(&output)
}

/// How an Owner that ran as a child has ended.
pub(crate) fn owner_result(output: &Output) -> Result<()> {
    #[derive(Deserialize)]
    struct Failed {
        error: Error,
    }
    if output.status.success() {
        return Ok(());
    }
    let lost = || {
        Error::new(Code::OwnerLost, format!("the Owner ended: {}", output.status), "Run the command again.")
    };
    Err(serde_json::from_slice(&output.stdout).map_or_else(|_| lost(), |Failed { error }| error))
}

/// Has the embedded arena play the rest of the game at once, for a player who is dead.
pub fn fast_forward(context: &Context) -> Result<FastForwarding> {
    // The embedded arena plays only under an Owner.
    context.owner()?;
    lobby::visit(&account::in_use(context)?, async |lobby| Ok(lobby.fast_forward().await?))?;
    Ok(FastForwarding { hint: "Run `ccl next`, or wait for `game_over`." })
}

/// Begins the next game of the account's room.
pub fn start_round(context: &Context) -> Result<ChangedRoom> {
    account::in_use(context)?;
    // A game that began with no Owner would begin without its player.
    context.owner()?;
    change_room(context, async |lobby| lobby.start_room().await)
}

pub fn set_training_mode(context: &Context, mode: TrainingMode) -> Result<ChangedRoom> {
    change_room(context, async |lobby| lobby.set_training_mode(mode).await)
}

/// With no role, it is dealt again.
pub fn lock_role(context: &Context, role: Option<Role>) -> Result<ChangedRoom> {
    change_room(context, async |lobby| lobby.lock_role(role.map(Role::id)).await)
}

fn change_room(
    context: &Context,
    change: impl AsyncFnOnce(&Lobby) -> Result<Room, ccl_client::Error>,
) -> Result<ChangedRoom> {
    lobby::visit(&account::in_use(context)?, async |lobby| Ok(ChangedRoom { room: change(lobby).await? }))
}

pub(crate) fn now_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}
