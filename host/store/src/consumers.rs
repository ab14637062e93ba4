use std::fs::{File, TryLockError};
use std::time::Duration;

use rusqlite::params;

use crate::open::{DbResult, execute, lock_file};
use crate::{Cause, Result, Seq, Store};

/// The tries take two seconds in all: long enough for a short command to finish, or a killed holder to be
/// gone.
const LEASE_TRIES: u32 = 200;
const LEASE_RETRY: Duration = Duration::from_millis(10);
const MAX_NAME_BYTES: usize = 64;

/// The sole right to read a consumer. It is an OS file lock, so it ends with its holder.
#[derive(Debug)]
pub struct Lease {
    name: String,
    _lock: File,
}

/// The position of a consumer that reads in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cursor {
    /// A random id, so that a delivery id made from it is unique across accounts.
    pub id: String,
    pub acknowledged: Seq,
    /// The end of the batch last sent, so that the same batch can be made again after a crash.
    pub offered: Seq,
}

impl Store {
    /// Takes a consumer's lease. It waits up to two seconds for another holder to release it.
    pub fn lease(&self, consumer: &str) -> Result<Lease> {
        self.with_db(|_| {
            let lock = self.consumer_lock(consumer)?;
            for _ in 0..LEASE_TRIES {
                if is_granted(lock.try_lock())? {
                    return Ok(Lease { name: consumer.into(), _lock: lock });
                }
                std::thread::sleep(LEASE_RETRY);
            }
            Err(Cause::ConsumerBusy(consumer.into()))
        })
    }

    pub fn is_leased(&self, consumer: &str) -> Result<bool> {
        self.with_db(|_| Ok(!is_granted(self.consumer_lock(consumer)?.try_lock_shared())?))
    }

    /// Reads or creates a consumer's cursor. A new consumer starts at the beginning of the game in play, or
    /// else after the newest event. One that has been away goes back no further than the last finished
    /// game.
    pub fn cursor(&self, lease: &Lease) -> Result<Cursor> {
        self.transact(|db| {
            let create = "INSERT OR IGNORE INTO consumers (name, acknowledged, offered)
                SELECT ?, start, start FROM (SELECT coalesce(
                    (SELECT min(seq) - 1 FROM events WHERE game =
                        (SELECT id FROM games WHERE id = (SELECT max(id) FROM games) AND ended_ms IS NULL)),
                    (SELECT max(seq) FROM events),
                    0) AS start)";
            execute(db, create, [&lease.name])?;
            let skip = "UPDATE consumers SET acknowledged = oldest, offered = max(offered, oldest)
                FROM (SELECT max(seq) AS oldest FROM events WHERE game = (SELECT max(id) FROM games
                    WHERE id < (SELECT max(id) FROM games WHERE ended_ms IS NOT NULL)))
                WHERE name = ? AND acknowledged < oldest";
            execute(db, skip, [&lease.name])?;
            let select = "SELECT id, acknowledged, offered FROM consumers WHERE name = ?";
            let (id, acknowledged, offered) = db.query_row(select, [&lease.name], |row| row.try_into())?;
            Ok(Cursor { id, acknowledged, offered })
        })
    }

    pub fn save_cursor(&self, lease: &Lease, cursor: &Cursor) -> Result<()> {
        let sql = "UPDATE consumers SET acknowledged = ?, offered = ? WHERE name = ?";
        self.transact(|db| {
            execute(db, sql, params![cursor.acknowledged, cursor.offered, lease.name]).map(drop)
        })
    }

    fn consumer_lock(&self, name: &str) -> DbResult<File> {
        let is_plain = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        if !is_plain || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
            return Err(Cause::ConsumerName(name.into()));
        }
        lock_file(self.path(), &format!("consumer-{name}"))
    }
}

fn is_granted(lock: std::result::Result<(), TryLockError>) -> DbResult<bool> {
    match lock {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}
