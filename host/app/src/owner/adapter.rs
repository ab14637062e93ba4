//! Running an Owner for an existing adapter. It reruns the Owner after a crash, so whatever is under
//! way is resumed.

use ccl_error::Result;
use ccl_game::EventType;
use ccl_wire::Status;
use serde::Serialize;

use super::{Intent, OwnerOptions};
use crate::account::{self, lobby};
use crate::play::game::{QUIT_KEY, now_ms};
use crate::workspace::Context;
use crate::workspace::accounts::Account;

/// Hermes's plugin sometimes takes a clean exit for a crash. It has rerun the command by this time.
const RERUN_MS: i64 = 30_000;

/// Why no Owner was run, in the shape of a Monitor's line.
#[derive(Debug, Serialize)]
pub struct NotStarted {
    events: [EventType; 1],
    messages: [String; 1],
}

pub fn resume(context: &Context, intent: Intent, options: OwnerOptions) -> Result<Option<NotStarted>> {
    let is_hermes_match =
        options.agent_type.as_deref() == Some("hermes") && matches!(intent, Intent::Match { .. });
    if is_hermes_match && has_just_left(&account::in_use(context)?)? {
        let message = format!(
            "The last game has just ended or been quit, so no new match was started. \
             To play again, start it {} s after that end.",
            RERUN_MS / 1000
        );
        return Ok(Some(NotStarted { events: [EventType::Notice], messages: [message] }));
    }
    super::run(context, Intent::UnlessUnderWay(Box::new(intent)), options).map(|()| None)
}

fn has_just_left(account: &Account) -> Result<bool> {
    let store = account.store()?;
    let ends_ms = [
        store.latest_game()?.and_then(|game| game.ended_ms),
        store.latest_visible(&EventType::GameQuit)?.map(|event| event.stored_ms),
        store.value(QUIT_KEY)?,
    ];
    let is_recent = |end_ms: i64| (0..RERUN_MS).contains(&(now_ms() - end_ms));
    if !ends_ms.into_iter().flatten().any(is_recent) {
        return Ok(false);
    }
    lobby::visit(account, async |lobby| Ok(lobby.participation().await?.status == Status::Idle))
}
