//! The state, the brief and the map.

use ccl_error::Result;
use ccl_game::map::TaskKind;
use ccl_game::{Map, Name};
use serde::Serialize;
use serde_json::Value;

use super::{fresh_store, no_game};
use crate::account;
use crate::workspace::config::EMBEDDED;
use crate::workspace::{Context, rules};

#[derive(Debug, Serialize)]
pub struct ShownMap {
    pub rooms: Vec<ShownRoom>,
}

#[derive(Debug, Serialize)]
pub struct ShownRoom {
    pub id: Name,
    pub x: f64,
    pub y: f64,
    pub neighbours: Vec<Name>,
    pub tasks: Vec<ShownTask>,
}

#[derive(Debug, Serialize)]
pub struct ShownTask {
    pub name: Name,
    pub kind: TaskKind,
    pub x: f64,
    pub y: f64,
}

/// The latest state, as the mailbox presents it.
pub fn peek(context: &Context) -> Result<Value> {
    let state = ccl_mailbox::latest_state_json(&fresh_store(&account::in_use(context)?)?)?;
    if state.is_null() { Err(no_game()) } else { Ok(state) }
}

/// What an agent needs in order to speak and vote, as the mailbox presents it.
pub fn brief(context: &Context) -> Result<Value> {
    ccl_mailbox::brief(&fresh_store(&account::in_use(context)?)?)?.ok_or_else(no_game)
}

/// That of the latest game, or before any, the embedded arena's.
pub fn map(context: &Context) -> Result<ShownMap> {
    let account = account::in_use(context)?;
    let store = account.store()?;
    let map = match store.latest_game()? {
        Some(game) => store.setup(game.id)?.map,
        None if account.server == EMBEDDED => rules::of_embedded_arena(context)?.map().clone(),
        None => return Err(no_game()),
    };
    Ok(ShownMap::of(&map))
}

impl ShownMap {
    pub(crate) fn of(map: &Map) -> Self {
        Self { rooms: rooms(map) }
    }
}

fn rooms(map: &Map) -> Vec<ShownRoom> {
    let rooms = map.rooms().iter().map(|room| {
        let tasks = map.tasks().iter().filter(|task| task.room == room.id);
        let tasks = tasks.map(|task| ShownTask {
            name: task.name.clone(),
            kind: task.kind,
            x: task.at.x,
            y: task.at.y,
        });
        ShownRoom {
            id: room.id.clone(),
            x: room.centre.x,
            y: room.centre.y,
            neighbours: room.neighbours.clone(),
            tasks: tasks.collect(),
        }
    });
    rooms.collect()
}
