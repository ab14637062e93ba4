//! Every way in which the Hub refuses or fails, each with its code and its next step.

use std::fmt::Display;
use std::io;
use std::path::Path;

use ccl_manifest::ManifestError;
use serde::Serialize;

pub type Result<T> = std::result::Result<T, Error>;

/// A message can quote what a server sent.
const MAX_MESSAGE_CHARS: usize = 2000;

#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: String,
    pub message: String,
    /// Never holds text from an index, a module or a bundle.
    pub hint: String,
}

pub struct Problem {
    pub code: &'static str,
    pub hint: &'static str,
}

macro_rules! problems {
    ($($code:ident: $hint:expr,)*) => {
        $(pub const $code: Problem = Problem { code: stringify!($code), hint: $hint };)*
    };
}

const TELL_THE_HOST: &str = "Nothing was changed. Tell whoever runs the index.";

problems! {
    AMBIGUOUS_MODULE: "Give the whole id.",
    API_TOO_NEW: "Update ccl. `ccl hub info ID` shows which releases this one can run.",
    BUNDLE_HASH_MISMATCH: "Nothing was changed. Try again later, or tell whoever serves the bundle.",
    BUNDLE_INVALID: "Check that the URL is that of a bundle's manifest, such as /api/docs/skill.json.",
    CONSENT_REQUIRED: "Nothing was changed. If you agree, run the command again with `--allow` naming these.",
    DIGEST_MISMATCH: TELL_THE_HOST,
    DISK_FULL: "Free some space, and run the command again.",
    DOWNLOAD_FAILED: "Check the address and the network, and run the command again.",
    DOWNLOAD_TIMEOUT: "Run the command again. On a slow network, raise `hub.download_secs`.",
    DOWNLOAD_TOO_LARGE: "Nothing was changed. Check the address, or tell whoever serves the file.",
    DUPLICATE_ID: "Remove your own module from user-data/modules, or give one of the two another id.",
    FEED_INVALID: "Check `release_feed` in `ccl config show`.",
    FILE_DAMAGED: "Repair the file, or move it away to start afresh.",
    FILE_NOT_FOUND: "Check the path.",
    FORMAT_TOO_NEW: "Update ccl. The file has not been changed.",
    GAME_IN_PROGRESS: "Run the command again after the game.",
    INDEX_INVALID: "Check that the source is a Hub index, which `ccl hub publish` makes.",
    INDEX_UNREACHABLE: "Check the network, and `hub.sources` in `ccl config show`.",
    IO_ERROR: "Check the path and its permissions.",
    KEY_INVALID: "Restore the key from your backup. It must be a minisign secret key with no password.",
    MANIFEST_MISMATCH: TELL_THE_HOST,
    MODULE_CHANGED: "Install it again with `ccl hub install`.",
    MODULE_NOT_FOUND: "Run `ccl hub search`. `hub.sources` in `ccl config show` lists the indexes.",
    NOTHING_TO_ROLL_BACK: "`ccl hub install ID@VERSION` installs any release.",
    NOT_INSTALLED: "Run `ccl hub installed`.",
    OCI_ARTIFACT_INVALID: "Check the reference: it must name a Wasm artifact with one `application/wasm` layer.",
    OCI_PUSH_FAILED: "Check the reference, CLAWCLAW_OCI_USERNAME and CLAWCLAW_OCI_PASSWORD.",
    PUBLISHER_CHANGED: "Nothing was changed. Only if the publisher confirms the new key, pass `--accept-key KEY`.",
    RELEASE_CHANGED: TELL_THE_HOST,
    RELEASE_EXISTS: "A published release never changes. Raise `version` in ccl-module.toml, and build again.",
    RESERVED_PUBLISHER: "`ccl/` is for the starter modules, and `local/` is never published. Use another publisher name.",
    SIGNATURE_INVALID: "Nothing was changed. Tell the publisher, or whoever runs the index.",
    SIGNATURE_REQUIRED: "Install the signed module by its id, or build this one with another id.",
    SKILL_FOLDER_TAKEN: "Move that folder away, or choose another place with `--dir`.",
    UNSAFE_PATH: "Nothing was changed. Tell whoever serves it.",
    VERSION_NOT_FOUND: "`ccl hub info ID` lists the releases.",
}

impl Problem {
    pub fn because(&self, message: impl Display) -> Error {
        let message = message.to_string().chars().take(MAX_MESSAGE_CHARS).collect();
        Error { code: self.code.to_owned(), message, hint: self.hint.to_owned() }
    }
}

impl Error {
    pub fn is(&self, problem: &Problem) -> bool {
        self.code == problem.code
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Says what the error is about, before its cause.
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }
}

impl From<ManifestError> for Error {
    fn from(error: ManifestError) -> Self {
        Problem { code: error.code(), hint: error.hint() }.because(error)
    }
}

pub(crate) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> AtPath<T> for std::result::Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(Into::into).map_err(|error: io::Error| {
            let problem = match error.kind() {
                io::ErrorKind::NotFound => FILE_NOT_FOUND,
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => DISK_FULL,
                _ => IO_ERROR,
            };
            problem.because(error).about(path.display())
        })
    }
}

/// The outer causes only say that a request failed, and may quote a URL with its password.
pub(crate) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
