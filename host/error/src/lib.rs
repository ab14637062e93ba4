//! The one error that a user is told: a code, a cause and a hint.
//!
//! Internal to ccl. A crate with an error type of its own converts it into this one.

mod code;
mod problem;

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::code::Code;
pub use self::problem::Problem;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as the user is told it. Its JSON is part of the interface.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub code: Code,
    /// Names the cause.
    pub message: String,
    /// Gives the next step. An agent follows it, so it never holds text from a player, a module or a server.
    pub hint: String,
}

impl Error {
    pub fn new(code: Code, message: impl Display, hint: impl Into<String>) -> Self {
        Self { code, message: message.to_string(), hint: hint.into() }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Code::Usage, message, "Run the command with `--help`.")
    }

    pub fn io(path: &Path, error: &io::Error) -> Self {
        let (code, hint) = match error.kind() {
            io::ErrorKind::NotFound => (Code::FileNotFound, "Check the path."),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                (Code::DiskFull, "Free some space, and run the command again.")
            }
            _ => (Code::IoError, "Check the path and its permissions."),
        };
        Self::new(code, error, hint).about(path.display())
    }

    /// Replaces the hint.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Says what the error is about, before its cause.
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Names the file in the failure of a file operation.
pub trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> AtPath<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::io(path, &error.into()))
    }
}

/// Converts error types that have `code()` and `hint()` into [`Error`].
#[macro_export]
macro_rules! into_error {
    ($($error:ty),*) => {$(
        impl From<$error> for $crate::Error {
            fn from(error: $error) -> Self {
                Self::new(error.code(), &error, error.hint())
            }
        }
    )*};
}
