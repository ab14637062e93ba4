//! The short commands of a live game. Each reads the account's history, or asks its Owner.

pub mod act;
pub mod behavior;
pub mod data;
pub mod events;
pub mod game;
pub mod inspector;
pub mod load;
pub mod look;
pub mod next;
pub mod review;
mod stored;
pub mod values;
mod voice;
pub mod waiting;
pub mod watch;

use ccl_error::{Code, Error, Result};
use ccl_owner::Request;
use ccl_store::Store;

use crate::workspace::accounts::Account;

/// The store, with every epoch that a running Owner has closed.
fn fresh_store(account: &Account) -> Result<Store> {
    // An Owner that cannot be reached leaves the store a moment behind, which is still worth reading.
    if let Some(Err(failure)) = account.owner()?.map(|owner| owner.ask::<()>(&Request::Flush)) {
        tracing::debug!(failure.message, "reading without the Owner");
    }
    account.store()
}

fn no_game() -> Error {
    Error::new(Code::GameNotFound, "this account has not played yet", "Run `ccl start match`.")
}
