//! The database: one writer, which holds the file's lock, and one reader.

mod accounts;
mod checkpoints;
mod games;
mod lobby;
mod pruning;
mod reader;
mod spectating;

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Result, Row, ToSql};
use rusqlite_migration::{M, Migrations};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::accounts::NewAccount;
use self::checkpoints::Checkpoints;
pub(crate) use self::games::{GameKey, GameKind, GameRow, SeatRow};
pub(crate) use self::lobby::RoomRow;
pub use self::pruning::{Pruned, prune};
pub(crate) use self::reader::Reader;
pub(crate) use self::spectating::EVERYTHING;
use crate::Error;

pub(crate) type AccountId = i64;

const MIGRATIONS: &[M] = &[
    M::up(include_str!("001_first.sql")),
    M::up(include_str!("002_spectating.sql")),
    M::up(include_str!("003_upkeep.sql")),
];
const LOCK_RETRY: Duration = Duration::from_millis(5);
const CACHED_STATEMENTS: usize = 64;

pub(crate) struct Store {
    /// Declared first, since the last connection to close leaves the database as one file.
    checkpoints: Option<Checkpoints>,
    db: Db,
    /// Declared last, so that it is released after the connection has closed.
    _lock: File,
}

/// The queries, on either connection.
pub(crate) struct Db(Connection);

/// A column that holds JSON.
struct Json<T>(T);

impl Store {
    pub fn open(path: &Path, lock_wait: Duration) -> Result<Self, Error> {
        let lock = lock(path, lock_wait)?;
        let failed = |error| Error::database(path, error);
        let mut connection = Connection::open(path).map_err(failed)?;
        let version: i64 =
            connection.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(failed)?;
        if version > MIGRATIONS.len() as i64 {
            return Err(Error::NewerSchema(path.to_owned()));
        }
        // NORMAL loses nothing when the process is killed, and spares every tick a flush.
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL").map_err(failed)?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection).map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => failed(err),
            other => Error::Damaged { path: path.to_owned(), cause: other.to_string() },
        })?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Ok(Self { checkpoints: None, db: Db(connection), _lock: lock })
    }

    pub fn checkpoint_in_background(&mut self, path: &Path) -> Result<(), Error> {
        self.checkpoints = Some(Checkpoints::take_over(&self.db.0, path)?);
        Ok(())
    }

    /// Commits all that `write` does, or none of it.
    pub fn atomically<T, E: From<rusqlite::Error>>(
        &self,
        write: impl FnOnce(&Db) -> Result<T, E>,
    ) -> Result<T, E> {
        let transaction = self.db.0.unchecked_transaction()?;
        let value = write(&self.db)?;
        transaction.commit()?;
        Ok(value)
    }
}

impl std::ops::Deref for Store {
    type Target = Db;
    fn deref(&self) -> &Db {
        &self.db
    }
}

fn lock(database: &Path, wait: Duration) -> Result<File, Error> {
    let path = database.with_added_extension("lock");
    let failed = |error: std::io::Error| Error::Storage { path: path.clone(), cause: error.to_string() };
    database.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
    let file = File::options().create(true).truncate(false).write(true).open(&path).map_err(failed)?;
    let began = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if began.elapsed() < wait => std::thread::sleep(LOCK_RETRY),
            Err(TryLockError::WouldBlock) => return Err(Error::InUse(database.to_owned())),
            Err(TryLockError::Error(error)) => return Err(failed(error)),
        }
    }
}

impl Db {
    pub fn open_read_only(path: &Path) -> Result<Self> {
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map(Self)
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.0.prepare_cached(sql)?.execute(params).map(drop)
    }

    fn one<T>(&self, sql: &str, params: impl Params, read: impl FnOnce(&Row) -> Result<T>) -> Result<T> {
        self.0.prepare_cached(sql)?.query_row(params, read)
    }

    fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        self.one(sql, params, |row| row.get(0)).optional()
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>> {
        self.0.prepare_cached(sql)?.query_map(params, read)?.collect()
    }
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        text.map(ToSqlOutput::from).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    row.get(column).map(|Json(value)| value)
}
