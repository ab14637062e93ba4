//! `peek`, `brief` and `map`.

use ccl_game::Map;
use serde_json::{Value, json};

use super::events::fresh_store;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lobby;
use crate::output::Printed;

pub fn no_game() -> CliError {
    CliError::new("GAME_NOT_FOUND", "this account has not played yet", "Run `ccl start match`.")
}

pub fn peek(context: &Context) -> Result<Printed> {
    let state = ccl_mailbox::latest_state_json(&fresh_store(&lobby::account(context)?)?)?;
    if state.is_null() { Err(no_game()) } else { Ok(Printed::json(state)) }
}

pub fn brief(context: &Context) -> Result<Printed> {
    ccl_mailbox::brief(&fresh_store(&lobby::account(context)?)?)?.map(Printed::json).ok_or_else(no_game)
}

/// That of the latest game, or before any, the embedded arena's.
pub fn map(context: &Context) -> Result<Printed> {
    let account = lobby::account(context)?;
    let store = account.store()?;
    let map = match store.latest_game()? {
        Some(game) => store.setup(game.id)?.map,
        None if account.server == crate::config::EMBEDDED => lobby::embedded_rules(context)?.map().clone(),
        None => return Err(no_game()),
    };
    Ok(Printed::json(json!({ "rooms": rooms(&map) })))
}

fn rooms(map: &Map) -> Value {
    let rooms = map.rooms().iter().map(|room| {
        let tasks = map.tasks().iter().filter(|task| task.room == room.id);
        let tasks =
            tasks.map(|task| json!({"name": task.name, "kind": task.kind, "x": task.at.x, "y": task.at.y}));
        json!({
            "id": room.id,
            "x": room.centre.x,
            "y": room.centre.y,
            "neighbours": room.neighbours,
            "tasks": tasks.collect::<Value>(),
        })
    });
    rooms.collect()
}
