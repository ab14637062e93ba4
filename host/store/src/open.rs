use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, OptionalExtension, Params, Row, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::{Cause, Result, StoreError};

/// A released migration never changes; add the next one.
const MIGRATIONS: &[M<'_>] =
    &[M::up(include_str!("migrations/1.sql")), M::up(include_str!("migrations/2.sql"))];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"ccl1");

/// Writes take milliseconds, apart from a large prune.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
/// More than there are statements, so that each is prepared once.
const CACHED_STATEMENTS: usize = 64;

/// A connection to one account's database.
#[derive(Debug)]
pub struct Store {
    pub(crate) db: Connection,
    path: PathBuf,
}

impl Store {
    /// Creates the file and its folder if need be, and brings the schema up to date. Any number of
    /// processes may do so at once. Lock files go in a folder beside it, `FILE.locks`.
    pub fn open(path: &Path) -> Result<Self> {
        let db = connect(path).map_err(|cause| StoreError { path: path.into(), cause })?;
        Ok(Self { db, path: path.into() })
    }

    /// One that ends with the value, for a seat of a headless game. It has no consumers.
    pub fn in_memory() -> Result<Self> {
        let connect = || -> DbResult<_> {
            let mut db = Connection::open_in_memory()?;
            db.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
            Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
            Ok(db)
        };
        let path = PathBuf::from(":memory:");
        connect().map(|db| Self { db, path: path.clone() }).map_err(|cause| StoreError { path, cause })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs `reads` on the database as of one commit: a Ready View. Do not write inside it.
    pub fn snapshot<T>(&self, reads: impl FnOnce() -> Result<T>) -> Result<T> {
        let _view =
            self.with_db(|db| Ok(db.is_autocommit().then(|| db.unchecked_transaction()).transpose()?))?;
        reads()
    }

    pub(crate) fn error(&self, cause: Cause) -> StoreError {
        StoreError { path: self.path.clone(), cause }
    }

    pub(crate) fn with_db<'a, T>(&'a self, work: impl FnOnce(&'a Connection) -> DbResult<T>) -> Result<T> {
        work(&self.db).map_err(|cause| self.error(cause))
    }

    /// Runs `work` in a transaction. The write lock is taken first, since SQLite does not wait to upgrade a
    /// read.
    pub(crate) fn transact<T>(&self, work: impl FnOnce(&Connection) -> DbResult<T>) -> Result<T> {
        self.with_db(|db| {
            let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let done = work(db)?;
            transaction.commit()?;
            Ok(done)
        })
    }

    pub(crate) fn row<T>(&self, sql: &str, params: impl Params, read: RowReader<T>) -> Result<Option<T>> {
        self.with_db(|db| Ok(db.prepare_cached(sql)?.query_row(params, read).optional()?))
    }

    pub(crate) fn rows<T>(&self, sql: &str, params: impl Params, read: RowReader<T>) -> Result<Vec<T>> {
        self.with_db(|db| {
            Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
        })
    }

    pub(crate) fn count(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.row(sql, params, |row| row.get::<_, u32>(0))?.unwrap_or_default() as usize)
    }
}

pub(crate) type DbResult<T> = std::result::Result<T, Cause>;
type RowReader<T> = fn(&Row<'_>) -> rusqlite::Result<T>;

pub(crate) fn execute(db: &Connection, sql: &str, params: impl Params) -> DbResult<usize> {
    Ok(db.prepare_cached(sql)?.execute(params)?)
}

pub(crate) fn lock_file(database: &Path, name: &str) -> DbResult<File> {
    let folder = database.with_added_extension("locks");
    fs::create_dir_all(&folder)?;
    Ok(File::options().create(true).truncate(false).write(true).open(folder.join(name))?)
}

fn connect(path: &Path) -> DbResult<Connection> {
    // SQLite's own waiting covers neither the switch to WAL nor reading the version before migrating.
    let lock = lock_file(path, "open")?;
    lock.lock()?;
    let mut db = Connection::open(path)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    // Until the file is known to be ours and sound, even closing it must not write to it.
    db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let version = check_origin(&db)?;
    if version == 0 {
        db.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
    }
    // With NORMAL a killed process loses nothing, and a power cut loses at most the last commits.
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
    if version < MIGRATIONS.len() as i64 {
        Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
    }
    db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    drop(lock);
    Ok(db)
}

/// Checks that the database is ccl's and not too new, and returns its schema's version.
fn check_origin(db: &Connection) -> DbResult<i64> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    let known = MIGRATIONS.len() as i64;
    match db.query_row(sql, [], |row| <(i32, i64, i64)>::try_from(row))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, found, _) if found > known => Err(Cause::NewerSchema { found, known }),
        (APPLICATION_ID, found, _) => Ok(found),
        _ => Err(Cause::Foreign),
    }
}
