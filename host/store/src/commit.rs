use ccl_game::State;
use rusqlite::{Connection, params};
use serde_json::Value;

use crate::events::VariantName;
use crate::json::Json;
use crate::open::{DbResult, execute};
use crate::{Cause, Class, GameId, Inbox, NewEvent, Result, Seq, Store, history};

/// The data of one or more closed epochs of a game, committed together.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub events: Vec<NewEvent>,
    /// The states, in order. Give every one: the store keeps the last, and those in which something
    /// changed.
    pub states: Vec<State>,
    /// Entries to append to the game's log. The store does not parse them.
    pub log: Vec<Vec<u8>>,
    /// Replaces the game's checkpoint, unless it is `None`. The store does not parse it.
    pub checkpoint: Option<Value>,
    /// Changes to the modules' stores, in order.
    pub module_values: Vec<ModuleValue>,
    /// The game is over for this player, so its modules' stores go.
    pub ends_game: bool,
    /// Deletes the game's log, which is safely stored elsewhere.
    pub drops_log: bool,
}

/// One key of a module's store. `None` deletes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleValue {
    pub module: String,
    pub key: String,
    pub value: Option<String>,
}

impl Store {
    /// Stores the whole batch or none of it, and gives the new Ready View. A game that has ended
    /// still takes events, such as its settlement.
    pub fn commit(&self, game: GameId, batch: &Batch) -> Result<Seq> {
        self.transact(|db| {
            let sql = "UPDATE progress SET checkpoint = coalesce(?, checkpoint) WHERE game = ?";
            if execute(db, sql, params![batch.checkpoint.as_ref().map(Json), game])? == 0 {
                return Err(Cause::NoSuchGame(game));
            }
            append_events(db, Some(game), &batch.events)?;
            history::append(db, game, &batch.states)?;
            for entry in &batch.log {
                execute(db, "INSERT INTO log (game, entry) VALUES (?, ?)", params![game, entry])?;
            }
            batch.module_values.iter().try_for_each(|value| write_module_value(db, game, value))?;
            if batch.drops_log {
                execute(db, "DELETE FROM log WHERE game = ?", [game])?;
            }
            if batch.ends_game {
                execute(db, "DELETE FROM module_values WHERE game = ?", [game])?;
                let sql = "UPDATE games SET ended_ms = CAST(unixepoch('subsec') * 1000 AS INTEGER)
                           WHERE id = ? AND ended_ms IS NULL";
                execute(db, sql, [game])?;
            }
            self.last_seq().map_err(|error| error.cause)
        })
    }

    /// Stores events that belong to no game, such as those of the queue or a room.
    pub fn commit_outside_game(&self, events: &[NewEvent]) -> Result<Seq> {
        self.transact(|db| {
            append_events(db, None, events)?;
            self.last_seq().map_err(|error| error.cause)
        })
    }

    pub fn checkpoint(&self, game: GameId) -> Result<Option<Value>> {
        let sql = "SELECT checkpoint FROM progress WHERE game = ? AND checkpoint IS NOT NULL";
        self.row(sql, [game], |row| row.get(0).map(|Json(checkpoint)| checkpoint))
    }

    pub fn module_values(&self, game: GameId) -> Result<Vec<ModuleValue>> {
        self.rows("SELECT module, key, value FROM module_values WHERE game = ?", [game], |row| {
            let (module, key, value) = row.try_into()?;
            Ok(ModuleValue { module, key, value })
        })
    }

    /// The game's log, in the order written.
    pub fn log(&self, game: GameId) -> Result<Vec<Vec<u8>>> {
        Ok(self.log_after(game, 0)?.into_iter().map(|(_, entry)| entry).collect())
    }

    /// The log's entries after the one with this id, each with its own id.
    pub fn log_after(&self, game: GameId, id: i64) -> Result<Vec<(i64, Vec<u8>)>> {
        self.rows("SELECT id, entry FROM log WHERE game = ? AND id > ? ORDER BY id", [game, id], |row| {
            row.try_into()
        })
    }
}

fn write_module_value(
    db: &Connection,
    game: GameId,
    ModuleValue { module, key, value }: &ModuleValue,
) -> DbResult<()> {
    let Some(value) = value else {
        let sql = "DELETE FROM module_values WHERE game = ? AND module = ? AND key = ?";
        return execute(db, sql, params![game, module, key]).map(drop);
    };
    let sql =
        "INSERT INTO module_values VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value";
    execute(db, sql, params![game, module, key, value]).map(drop)
}

fn append_events(db: &Connection, game: Option<GameId>, events: &[NewEvent]) -> DbResult<()> {
    for NewEvent { event, source, class } in events {
        execute(
            db,
            "INSERT INTO events (game, source, class, type, tick, fields) VALUES (?, ?, ?, ?, ?, ?)",
            params![
                game,
                VariantName(source),
                VariantName(class),
                event.kind.as_str(),
                event.tick,
                Json(&event.fields)
            ],
        )?;
        let inbox = match class {
            Class::Internal => continue,
            Class::EventsOnly => Inbox::Events,
            _ => Inbox::Monitor,
        };
        execute(db, "INSERT INTO unread VALUES (?, ?)", params![VariantName(inbox), db.last_insert_rowid()])?;
    }
    Ok(())
}
