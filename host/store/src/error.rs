use std::io;
use std::path::PathBuf;

use ccl_error::Code;
use rusqlite::{ErrorCode, ffi};

use crate::GameId;

/// A failure of the store. A transaction that fails changes nothing in the database.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct StoreError {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("the disk is full")]
    DiskFull,
    #[error("the database is damaged ({0})")]
    Damaged(String),
    #[error("the database has schema {found}, and this ccl reads up to schema {known}")]
    NewerSchema { found: i64, known: i64 },
    #[error("the database belongs to another program")]
    Foreign,
    #[error("another process keeps the database locked")]
    Busy,
    #[error("another process is reading the `{0}` consumer")]
    ConsumerBusy(String),
    #[error("{0:?} cannot name a consumer")]
    ConsumerName(String),
    #[error("game {0} is not stored")]
    NoSuchGame(GameId),
    #[error("the export cannot be written: {0}")]
    Export(io::Error),
    #[error("the database cannot be used: {0}")]
    Unavailable(String),
}

ccl_error::into_error!(StoreError);

impl StoreError {
    pub fn code(&self) -> Code {
        self.code_and_hint().0
    }

    pub fn hint(&self) -> &'static str {
        self.code_and_hint().1
    }

    fn code_and_hint(&self) -> (Code, &'static str) {
        const MOVE_ASIDE_HINT: &str =
            "Move the file aside, with its -wal and -shm files, and ccl will start a new one.";
        match self.cause {
            Cause::DiskFull => {
                (Code::DiskFull, "Free some space, then run the command again. Nothing stored is lost.")
            }
            Cause::Damaged(_) => (Code::DatabaseDamaged, MOVE_ASIDE_HINT),
            Cause::Foreign => (Code::DatabaseForeign, MOVE_ASIDE_HINT),
            Cause::NewerSchema { .. } => {
                (Code::DatabaseTooNew, "Upgrade ccl. The database was left as it is.")
            }
            Cause::Busy => {
                (Code::DatabaseBusy, "Close other programs that have the file open, then try again.")
            }
            Cause::ConsumerBusy(_) => (Code::ConsumerBusy, "Let the other reader finish, then try again."),
            Cause::ConsumerName(_) => {
                (Code::ConsumerInvalid, "Use up to 64 lower-case letters, digits and hyphens.")
            }
            Cause::NoSuchGame(_) => {
                (Code::GameNotFound, "Name a stored game, or play one with `ccl start match`.")
            }
            Cause::Export(_) => {
                (Code::ExportFailed, "Give `--out` a file that can be written, on a disk with space.")
            }
            Cause::Unavailable(_) => (
                Code::DatabaseUnavailable,
                "Check that the folder can be written, and that its disk has space.",
            ),
        }
    }
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType};
        if let FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..) = error {
            return Self::Damaged(error.to_string());
        }
        match error.sqlite_error().map(|failure| (failure.code, failure.extended_code)) {
            // On a full disk, growing the WAL's index is often the first write to fail.
            Some((ErrorCode::DiskFull, _) | (_, ffi::SQLITE_IOERR_SHMSIZE)) => Self::DiskFull,
            Some((ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase, _)) => {
                Self::Damaged(error.to_string())
            }
            Some((ErrorCode::DatabaseBusy, _)) => Self::Busy,
            _ => Self::Unavailable(error.to_string()),
        }
    }
}

impl From<rusqlite_migration::Error> for Cause {
    fn from(error: rusqlite_migration::Error) -> Self {
        match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Self::Unavailable(other.to_string()),
        }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Unavailable(error.to_string()),
        }
    }
}

impl From<serde_json::Error> for Cause {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
