//! Small named values.

use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json::Json;
use crate::open::execute;
use crate::{GameId, Result, Store};

impl Store {
    pub fn value<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.row("SELECT value FROM named_values WHERE key = ?", [key], |row| {
            row.get(0).map(|Json(value)| value)
        })
    }

    /// Stores a value. Keys are shared by the whole database. A value that is tied to a game is pruned with
    /// it.
    pub fn set_value(&self, key: &str, value: &impl Serialize, game: Option<GameId>) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO named_values VALUES (?, ?, ?)";
        self.transact(|db| execute(db, sql, params![key, game, Json(value)]).map(drop))
    }

    pub fn remove_value(&self, key: &str) -> Result<()> {
        self.transact(|db| execute(db, "DELETE FROM named_values WHERE key = ?", [key]).map(drop))
    }
}
