use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use ccl_error::Code;

use crate::options::SPEEDS;

/// Why a server did not start.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("another arena is using {}", .0.display())]
    InUse(PathBuf),
    #[error("{} was written by a newer ccl", .0.display())]
    NewerSchema(PathBuf),
    #[error("{} is damaged: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("cannot write {}: {cause}", path.display())]
    Storage { path: PathBuf, cause: String },
    #[error("cannot listen on {address}: {source}")]
    Listen { address: SocketAddr, source: io::Error },
    #[error("a speed of {0} is not between {min} and {max}", min = SPEEDS.start(), max = SPEEDS.end())]
    Speed(f64),
    #[error("cannot run the arena's threads: {0}")]
    Thread(io::Error),
}

ccl_error::into_error!(Error);

impl Error {
    pub fn code(&self) -> Code {
        match self {
            Self::InUse(_) => Code::ArenaInUse,
            Self::NewerSchema(_) => Code::DatabaseTooNew,
            Self::Damaged { .. } => Code::DatabaseDamaged,
            Self::Storage { .. } => Code::StorageFailed,
            Self::Listen { .. } => Code::ListenFailed,
            Self::Speed(_) => Code::SpeedInvalid,
            Self::Thread(_) => Code::ArenaFailed,
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::InUse(_) => "Stop the other arena, or use another `--workspace-dir`.",
            Self::NewerSchema(_) => "Install the newer ccl. The file was not changed.",
            Self::Damaged { .. } => {
                "Restore the file from a copy. Moving it away begins afresh, without its accounts."
            }
            Self::Storage { .. } => "Check that the disk has room and that the folder is writable.",
            Self::Listen { .. } => "Choose another address with `--listen`.",
            Self::Speed(_) => "Give another `--speed`, such as 1.",
            Self::Thread(_) => "Close some programs, then try again.",
        }
    }

    pub(crate) fn database(path: &Path, error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
        let (path, cause) = (path.to_owned(), error.to_string());
        match error.sqlite_error_code() {
            None | Some(DatabaseCorrupt | NotADatabase | Unknown) => Self::Damaged { path, cause },
            Some(_) => Self::Storage { path, cause },
        }
    }
}
