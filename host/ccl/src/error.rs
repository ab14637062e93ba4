use std::fmt;

/// Why a call failed. It never holds the account's key.
#[derive(Clone, Debug)]
pub struct Error {
    cause: ccl_client::Error,
    code: ccl_error::Code,
}

impl Error {
    pub(crate) fn new(cause: ccl_client::Error) -> Self {
        Self { code: cause.code(), cause }
    }

    /// A stable name in upper snake case, such as `SERVER_UNREACHABLE`, `UNSUPPORTED_BY_SERVER` or
    /// `NAME_TAKEN`. A server may add its own.
    pub fn code(&self) -> &str {
        self.code.as_ref()
    }

    /// What a person might do next. Its wording may change.
    pub fn hint(&self) -> &str {
        self.cause.hint()
    }

    /// Whether the same call may succeed later.
    pub fn is_transient(&self) -> bool {
        self.cause.is_transient()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}
