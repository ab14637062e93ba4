use ccl_game::{Event, EventType};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite::{Row, params};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde::{Deserialize, Serialize};

use crate::json::Json;
use crate::{GameId, Result, Seq, Store};

pub(crate) const SELECT_EVENTS: &str =
    "SELECT seq, game, source, class, stored_ms, type, tick, fields FROM events";

/// Who made an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Server,
    Runtime,
    Module,
    Owner,
}

/// An event's delivery class and urgency, from least urgent to most. The mailbox's catalog picks it.
/// All above `EventsOnly` may wake the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// Stored and exported, and shown to no agent.
    Internal,
    EventsOnly,
    /// A frequent event, of which the newest supersedes the rest.
    Spatial,
    Ordinary,
    /// A Perception's key change.
    Key,
    Immediate,
    Deadline,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NewEvent {
    pub event: Event,
    pub source: Source,
    pub class: Class,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredEvent {
    pub seq: Seq,
    /// The event's game, or `None` for an event of the queue or a room.
    pub game: Option<GameId>,
    pub source: Source,
    pub class: Class,
    /// Milliseconds since the Unix epoch.
    pub stored_ms: i64,
    pub event: Event,
}

impl Store {
    /// The newest event's number, or 0. A commit holds whole epochs, so this is a Ready View.
    pub fn last_seq(&self) -> Result<Seq> {
        let sql = "SELECT seq FROM sqlite_sequence WHERE name = 'events'";
        Ok(self.row(sql, [], |row| row.get(0))?.unwrap_or(0))
    }

    /// The number just before the newest game's first event, or 0.
    pub fn seq_before_latest_game(&self) -> Result<Seq> {
        let sql = "SELECT seq - 1 FROM events WHERE game = (SELECT max(id) FROM games) ORDER BY seq LIMIT 1";
        Ok(self.row(sql, [], |row| row.get(0))?.unwrap_or(0))
    }

    /// The first `limit` events after `seq` that are not internal.
    pub fn visible_after(&self, seq: Seq, limit: u32) -> Result<Vec<StoredEvent>> {
        let sql = "INDEXED BY visible_events WHERE class != 'internal' AND seq > ? ORDER BY seq LIMIT ?";
        self.rows(&format!("{SELECT_EVENTS} {sql}"), params![seq, limit], read_event)
    }

    pub fn count_visible_after(&self, seq: Seq) -> Result<usize> {
        self.count(
            "SELECT count(*) FROM events INDEXED BY visible_events WHERE class != 'internal' AND seq > ?",
            [seq],
        )
    }

    pub fn has_deadline_after(&self, seq: Seq) -> Result<bool> {
        Ok(self.count("SELECT count(*) FROM events WHERE seq > ? AND class = 'deadline'", [seq])? > 0)
    }

    /// The newest event of a type, unless it is internal.
    pub fn latest_visible(&self, kind: &EventType) -> Result<Option<StoredEvent>> {
        let sql = format!("{SELECT_EVENTS} WHERE class != 'internal' AND type = ? ORDER BY seq DESC LIMIT 1");
        self.row(&sql, [kind.as_str()], read_event)
    }

    /// A game's last event of a type.
    pub fn last_of(&self, game: GameId, kind: &EventType) -> Result<Option<StoredEvent>> {
        let sql = format!(
            "{SELECT_EVENTS} INDEXED BY events_by_game WHERE game = ? AND type = ? ORDER BY seq DESC LIMIT 1"
        );
        self.row(&sql, params![game, kind.as_str()], read_event)
    }

    /// All of one game's events in order, internal ones included.
    pub fn events_of(&self, game: GameId) -> Result<Vec<StoredEvent>> {
        self.rows(&format!("{SELECT_EVENTS} WHERE game = ? ORDER BY seq"), [game], read_event)
    }
}

pub(crate) fn read_event(row: &Row<'_>) -> rusqlite::Result<StoredEvent> {
    let (seq, game, VariantName(source), VariantName(class), stored_ms, kind, tick, Json(fields)) =
        row.try_into()?;
    let event = Event { kind: String::as_str(&kind).into(), tick, fields };
    Ok(StoredEvent { seq, game, source, class, stored_ms, event })
}

/// A column that holds the name of an enum's variant.
pub(crate) struct VariantName<T>(pub T);

impl<T: Serialize> ToSql for VariantName<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        match serde_json::to_value(&self.0) {
            Ok(serde_json::Value::String(word)) => Ok(word.into()),
            _ => Err(rusqlite::Error::ToSqlConversionFailure("not a plain variant".into())),
        }
    }
}

impl<T: DeserializeOwned> FromSql for VariantName<T> {
    fn column_result(column: ValueRef<'_>) -> FromSqlResult<Self> {
        T::deserialize(column.as_str()?.into_deserializer())
            .map(Self)
            .map_err(FromSqlError::other::<value::Error>)
    }
}
