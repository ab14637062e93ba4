//! The results of headless games, by all that decides them. Losing the file costs only time.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::open::{DbResult, execute};
use crate::{Cause, Result, StoreError};

/// The format's version is in the table's name, so a later one can stand beside it.
const SCHEMA: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS results_1 (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, value BLOB NOT NULL) STRICT";
/// Shards on one machine share the file.
const BUSY_WAIT: Duration = Duration::from_secs(30);
/// A game with many faults would take the room of hundreds.
const MAX_VALUE_BYTES: usize = 16 << 10;

pub struct ResultStore {
    db: Mutex<Connection>,
    path: PathBuf,
    max_results: u32,
}

impl ResultStore {
    /// The folder must exist. Past `max_results`, the oldest make way.
    pub fn open(path: &Path, max_results: u32) -> Result<Self> {
        let connect = || -> DbResult<_> {
            // SQLite does not wait for another process that is turning WAL on.
            let lock = crate::open::lock_file(path, "open")?;
            lock.lock()?;
            let db = Connection::open(path)?;
            db.busy_timeout(BUSY_WAIT)?;
            db.execute_batch(SCHEMA)?;
            Ok(db)
        };
        let db = connect().map_err(|cause| StoreError { path: path.into(), cause })?;
        Ok(Self { db: db.into(), path: path.into(), max_results })
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let packed: Option<Vec<u8>> = self.attempt(|db| {
            let mut query = db.prepare_cached("SELECT value FROM results_1 WHERE key = ?")?;
            Ok(query.query_row([key], |row| row.get(0)).optional()?)
        })?;
        let unpack =
            |packed: Vec<u8>| serde_json::from_reader(BufReader::new(ZlibDecoder::new(packed.as_slice())));
        packed.map(unpack).transpose().map_err(|error| self.error(Cause::Damaged(error.to_string())))
    }

    pub fn put(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let pack = || -> io::Result<_> {
            let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
            io::Write::write_all(&mut packed, &serde_json::to_vec(value)?)?;
            packed.finish()
        };
        let packed = pack().map_err(|error| self.error(error.into()))?;
        if packed.len() > MAX_VALUE_BYTES {
            return Ok(());
        }
        self.attempt(|db| {
            execute(db, "INSERT OR REPLACE INTO results_1 (key, value) VALUES (?, ?)", params![key, packed])?;
            let oldest = db.last_insert_rowid() - i64::from(self.max_results);
            execute(db, "DELETE FROM results_1 WHERE id <= ?", [oldest]).map(drop)
        })
    }

    fn attempt<T>(&self, work: impl FnOnce(&Connection) -> DbResult<T>) -> Result<T> {
        work(&self.db.lock().unwrap_or_else(PoisonError::into_inner)).map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: Cause) -> StoreError {
        StoreError { path: self.path.clone(), cause }
    }
}

#[test]
fn results_outlive_the_process_and_the_oldest_make_way() {
    let folder = tempfile::tempdir().unwrap();
    let open = || ResultStore::open(&folder.path().join("results.db"), 3).unwrap();
    (1..=5).for_each(|number| open().put(&number.to_string(), &number).unwrap());
    let kept = (1..=5).map(|number| open().get::<i32>(&number.to_string()).unwrap());
    assert_eq!(Vec::from_iter(kept), [None, None, Some(3), Some(4), Some(5)]);
}
