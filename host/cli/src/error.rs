use std::fmt::Display;
use std::io;
use std::path::Path;

use ccl_arena::DealError;
use ccl_lab::BatchError;
use ccl_manifest::{LookupError, ManifestError};
use ccl_sandbox::LoadError;
use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, CliError>;

const USAGE: &str = "USAGE";

/// Every failure of a command. The code is part of the interface.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CliError {
    pub code: String,
    /// Names the cause.
    pub message: String,
    /// Gives the next step. It never holds text from a player, a module or a Hub.
    pub hint: String,
}

impl CliError {
    pub fn new(code: &str, message: impl Display, hint: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.to_string(), hint: hint.into() }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(USAGE, message, "Run the command with `--help`.")
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Says what the error is about, before its cause.
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    pub fn io(path: &Path, error: &io::Error) -> Self {
        let (code, hint) = match error.kind() {
            io::ErrorKind::NotFound => ("FILE_NOT_FOUND", "Check the path."),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                ("DISK_FULL", "Free some space, and run the command again.")
            }
            io::ErrorKind::InvalidData => ("FILE_NOT_UTF8", "Save the file as UTF-8."),
            _ => ("IO_ERROR", "Check the path and its permissions."),
        };
        Self::new(code, error, hint).about(path.display())
    }

    pub fn exit_code(&self) -> u8 {
        if self.code == USAGE { 2 } else { 1 }
    }
}

/// For the parts' errors that know their own code and hint.
macro_rules! from_coded {
    ($($error:ty),*) => {$(
        impl From<$error> for CliError {
            fn from(error: $error) -> Self {
                Self::new(error.code(), &error, error.hint())
            }
        }
    )*};
}

from_coded!(ccl_project::ProjectError, LoadError, ManifestError);

from_coded!(ccl_lab::MergeError, ccl_lab::ShardFileError);

from_coded!(ccl_client::Error, ccl_server::Error, ccl_store::StoreError);

impl From<ccl_owner::Failure> for CliError {
    fn from(failure: ccl_owner::Failure) -> Self {
        Self { code: failure.code, message: failure.message, hint: failure.hint }
    }
}

impl From<LookupError> for CliError {
    fn from(error: LookupError) -> Self {
        let (code, hint) = match &error {
            LookupError::NotFound(_) => (
                "MODULE_NOT_FOUND",
                "Run `ccl behavior list`, `ccl perception list` or `ccl trigger list`.".into(),
            ),
            LookupError::Ambiguous { .. } => ("AMBIGUOUS_MODULE", "Give the whole id.".into()),
            LookupError::Unusable { why, .. } => (why.code, why.hint.clone()),
            LookupError::WrongKind { wanted, .. } => {
                ("WRONG_KIND", format!("Run `ccl {} list`.", wanted.id()))
            }
        };
        Self::new(code, error, hint)
    }
}

impl From<ccl_hub::Error> for CliError {
    fn from(ccl_hub::Error { code, message, hint }: ccl_hub::Error) -> Self {
        Self { code, message, hint }
    }
}

impl From<DealError> for CliError {
    fn from(error: DealError) -> Self {
        Self::new("DEAL_INVALID", error, "Change the seats or the rules, and run the command again.")
    }
}

impl From<BatchError> for CliError {
    fn from(error: BatchError) -> Self {
        Self::new("IO_ERROR", error, "Run it with fewer `--jobs`.")
    }
}
