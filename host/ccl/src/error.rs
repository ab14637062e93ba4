use std::fmt;

/// Why a call failed. It never holds the account's key.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) ccl_client::Error);

impl Error {
    /// A stable name in upper snake case, such as `SERVER_UNREACHABLE`, `UNSUPPORTED_BY_SERVER` or
    /// `NAME_TAKEN`. A server may add its own.
    pub fn code(&self) -> &str {
        self.0.code()
    }

    /// What a person might do next. Its wording may change.
    pub fn hint(&self) -> &str {
        self.0.hint()
    }

    /// Whether the same call may succeed later.
    pub fn is_transient(&self) -> bool {
        self.0.is_transient()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
