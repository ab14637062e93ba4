//! The replies of language models in headless games. They were paid for, so none is deleted unasked.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json::Json;
use crate::open::{DbResult, execute, lock_file};
use crate::{Result, StoreError};

/// The format's version is in the table's name, so a later one can stand beside it. With FULL, not even a
/// power cut loses a reply.
const SCHEMA: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    CREATE TABLE IF NOT EXISTS replies_1 (agent TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (agent, key)) STRICT";
/// Shards on one machine share the file.
const BUSY_WAIT: Duration = Duration::from_secs(30);

pub struct ReplyStore {
    db: Mutex<Connection>,
    path: PathBuf,
}

impl ReplyStore {
    pub fn open(path: &Path) -> Result<Self> {
        let connect = || -> DbResult<_> {
            // SQLite does not wait for another process that is turning WAL on.
            let lock = lock_file(path, "open")?;
            lock.lock()?;
            let db = Connection::open(path)?;
            db.busy_timeout(BUSY_WAIT)?;
            db.execute_batch(SCHEMA)?;
            Ok(db)
        };
        let db = connect().map_err(|cause| StoreError { path: path.into(), cause })?;
        Ok(Self { db: db.into(), path: path.into() })
    }

    pub fn get<T: DeserializeOwned>(&self, agent: &str, key: &str) -> Result<Option<T>> {
        self.with_db(|db| {
            let mut query = db.prepare_cached("SELECT value FROM replies_1 WHERE agent = ? AND key = ?")?;
            Ok(query.query_row([agent, key], |row| row.get(0).map(|Json(value)| value)).optional()?)
        })
    }

    /// Gives the value that the key now has: an earlier one is never replaced.
    pub fn keep<T: Serialize + DeserializeOwned>(&self, agent: &str, key: &str, value: T) -> Result<T> {
        let sql = "INSERT OR IGNORE INTO replies_1 VALUES (?, ?, ?)";
        let is_new = self.with_db(|db| execute(db, sql, params![agent, key, Json(&value)]))? > 0;
        Ok(if is_new { value } else { self.get(agent, key)?.unwrap_or(value) })
    }

    /// Deletes an agent's replies, and gives their number.
    pub fn forget(&self, agent: &str) -> Result<usize> {
        self.with_db(|db| execute(db, "DELETE FROM replies_1 WHERE agent = ?", [agent]))
    }

    fn with_db<T>(&self, work: impl FnOnce(&Connection) -> DbResult<T>) -> Result<T> {
        let db = self.db.lock().unwrap_or_else(PoisonError::into_inner);
        work(&db).map_err(|cause| StoreError { path: self.path.clone(), cause })
    }
}

#[test]
fn the_first_reply_stands_until_its_agent_is_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let open = || ReplyStore::open(&folder.path().join("replies.db")).unwrap();
    let kept = [("a", 1), ("a", 2), ("b", 3)].map(|(agent, value)| open().keep(agent, "key", value).unwrap());
    assert_eq!((kept, open().forget("a").unwrap()), ([1, 1, 3], 1));
    assert_eq!(["a", "b"].map(|agent| open().get::<i32>(agent, "key").unwrap()), [None, Some(3)]);
}
