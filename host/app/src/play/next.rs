//! Blocking until the agent must decide something.

use std::time::Duration;

use ccl_error::{Error, Result};
use ccl_game::EventType;
use ccl_mailbox::next::{Decision, Decisions, Due};
use ccl_owner::OwnerClient;
use ccl_store::Store;

use super::fresh_store;
use super::waiting::{USUAL_WAIT, Waited, wait};
use crate::account;
use crate::workspace::Context;

/// Its events stay unread until it is acknowledged.
pub struct Next {
    pub decision: Decision,
    decisions: Decisions,
    store: Store,
}

pub fn next(context: &Context, timeout: Option<Duration>) -> Result<Next> {
    let account = account::in_use(context)?;
    let store = fresh_store(&account)?;
    let decisions = Decisions::open(&store)?;
    let timeout = timeout.unwrap_or(USUAL_WAIT);
    let decision = match wait(account.folder(), &store, timeout, || false, || decisions.poll(&store))? {
        // The stored state is as a dead Owner left it, so the turn cannot be taken.
        Waited::Found(Decision { due: Due::Speech | Due::Vote, .. }) if account.owner()?.is_none() => {
            return Err(no_owner());
        }
        Waited::Found(decision) => decision,
        Waited::TimedOut => Decision::nothing(),
        Waited::NoOwner => {
            let game = store.latest_game()?.filter(|game| game.ended_ms.is_some()).ok_or_else(no_owner)?;
            Decision::ended(store.last_of(game.id, &EventType::GameOver)?)
        }
    };
    Ok(Next { decision, decisions, store })
}

impl Next {
    /// Call it once the decision has reached its reader.
    pub fn acknowledge(mut self) -> Result<()> {
        Ok(self.decisions.acknowledge(&self.store, &self.decision)?)
    }
}

fn no_owner() -> Error {
    let hint = "Run `ccl join --detach` to go on with a game, or `ccl start match --detach` for a new one.";
    OwnerClient::not_running().hint(hint)
}
