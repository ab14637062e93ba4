//! The names by which existing adapters run an Owner. They rerun it after a crash, so each resumes
//! whatever is under way.

use std::time::SystemTime;

use ccl_client::Status;
use ccl_owner::Intent;
use clap::{Args, Subcommand};
use serde_json::json;

use super::play::{Mode, OwnerArgs};
use crate::account::Account;
use crate::context::Context;
use crate::error::Result;
use crate::lobby;
use crate::output::Printed;

/// Hermes's plugin sometimes takes a clean exit for a crash. It has rerun the command by this time.
const RERUN_MS: i64 = 30_000;
const QUIT_KEY: &str = "quit_without_owner_ms";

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
            Self::Start(owner) if is_needless_rerun(&owner, &lobby::account(context)?)? => {
                let message = format!(
                    "The last game has just ended or been quit, so no new match was started. \
                     To play again, start it {} s after that end.",
                    RERUN_MS / 1000
                );
                Ok(Printed::json(json!({"events": ["notice"], "messages": [message]})))
            }
            Self::Start(owner) => {
                resume(context, &owner, Intent::Match { llm_model: owner.llm_model.clone() })
            }
            Self::CreateRoom(owner) => resume(context, &owner, Intent::CreateRoom),
            Self::JoinRoom { code, owner } => resume(context, &owner, Intent::JoinRoom { code }),
        }
    }
}

impl CreateTraining {
    pub fn run(self, context: &Context) -> Result<Printed> {
        resume(context, &self.owner, Intent::Training { mode: self.mode.into(), begins_at_once: false })
    }
}

/// No Owner was there to store a `game_quit`, and the plugin may be about to rerun the one that died.
pub fn note_quit(account: &Account) -> Result<()> {
    Ok(account.store()?.set_value(QUIT_KEY, &now_ms(), None)?)
}

fn resume(context: &Context, owner: &OwnerArgs, intent: Intent) -> Result<Printed> {
    owner.run(context, Intent::UnlessUnderWay(Box::new(intent)), false)
}

fn is_needless_rerun(owner: &OwnerArgs, account: &Account) -> Result<bool> {
    if owner.agent_type.as_deref() != Some("hermes") {
        return Ok(false);
    }
    let store = account.store()?;
    let ends_ms = [
        store.latest_game()?.and_then(|game| game.ended_ms),
        store.latest_visible("game_quit")?.map(|event| event.stored_ms),
        store.value(QUIT_KEY)?,
    ];
    Ok(ends_ms.into_iter().flatten().any(|end_ms| (0..RERUN_MS).contains(&(now_ms() - end_ms)))
        && lobby::visit(account, async |lobby| Ok(lobby.participation().await?.status))? == Status::Idle)
}

fn now_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}
