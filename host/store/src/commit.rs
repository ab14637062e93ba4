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
    /// The game is over for this player.
    pub ends_game: bool,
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
            if batch.ends_game {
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

    /// The game's log, in the order written.
    pub fn log(&self, game: GameId) -> Result<Vec<Vec<u8>>> {
        self.rows("SELECT entry FROM log WHERE game = ? ORDER BY id", [game], |row| row.get(0))
    }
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
