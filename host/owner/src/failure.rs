use std::fmt::Display;
use std::io;
use std::path::Path;

use ccl_runtime::CommandError;
use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Failure>;

/// A failure as the user is told it, here or across the socket. The code is part of the interface.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub code: String,
    pub message: String,
    pub hint: String,
}

impl Failure {
    pub const NOT_RUNNING: &str = "OWNER_NOT_RUNNING";
    /// The request was sent, and the Owner ended before it answered.
    pub const LOST: &str = "OWNER_LOST";
    pub const UNKNOWN: &str = "ACTION_UNKNOWN";

    pub fn new(code: &str, message: impl Display, hint: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.to_string(), hint: hint.into() }
    }

    pub(crate) fn io(path: &Path, error: &io::Error) -> Self {
        let message = format!("{}: {error}", path.display());
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                Self::new("DISK_FULL", message, "Free some space, then run `ccl join`.")
            }
            _ => Self::new("IO_ERROR", message, "Check the workspace's permissions, then run `ccl join`."),
        }
    }

    pub(crate) fn internal(cause: impl Display) -> Self {
        Self::new("OWNER_FAILED", cause, "Run `ccl join`. The account's owner.log may tell more.")
    }

    pub(crate) fn not_in_game() -> Self {
        let hint = "Wait for `game_started`. In a room, its owner begins a round with `ccl game start-room`.";
        Self::new("NOT_IN_GAME", "no game is under way", hint)
    }

    pub fn unknown_outcome() -> Self {
        let hint = "Run the same command again, after `ccl join` if the Owner has ended.";
        Self::new(Self::UNKNOWN, "the action was sent, and no answer came", hint)
    }

    /// The server's reason becomes the code.
    pub fn rejected(reason: &str) -> Self {
        let is_word =
            reason.len() <= 64 && reason.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        let code =
            if is_word && !reason.is_empty() { reason.to_ascii_uppercase() } else { "ACTION_FAILED".into() };
        let hint = match reason {
            "not_your_turn" => "Wait for `speech_your_turn`.",
            "speech_too_long" | "too_long" => "Keep to 300 characters in a meeting, and 100 outside one.",
            "wrong_meeting" => {
                "It was for a meeting that is over. If you mean it now, run the command again."
            }
            "wrong_phase" => "In a meeting, speak on `speech_your_turn` and vote on `vote_phase_start`.",
            "not_alive" => "The dead only listen. Wait for `game_over`, or run `ccl game quit`.",
            _ => "Run `ccl brief` to see where the game stands.",
        };
        Self::new(&code, format!("the server refused: {reason}"), hint)
    }
}

impl From<ccl_client::Error> for Failure {
    fn from(error: ccl_client::Error) -> Self {
        Self::new(error.code(), &error, error.hint())
    }
}

impl From<ccl_store::StoreError> for Failure {
    fn from(error: ccl_store::StoreError) -> Self {
        Self::new(error.code(), &error, error.hint())
    }
}

impl From<CommandError> for Failure {
    fn from(error: CommandError) -> Self {
        let (code, hint) = match &error {
            CommandError::NotLoaded(_) => {
                ("BEHAVIOR_NOT_LOADED", "Run `ccl behavior list`, or `ccl module check`.")
            }
            CommandError::Quarantined(_) => {
                ("MODULE_QUARANTINED", "Start another. `ccl module logs` tells why.")
            }
            CommandError::InvalidInputs { .. } => ("INPUT_INVALID", "`ccl behavior info` shows its inputs."),
            CommandError::ReservedLayer => ("USAGE", "Give `--layer short` or `--layer long`."),
            CommandError::NotInPlay => ("NOT_IN_PLAY", "Wait for the next game."),
            CommandError::NothingToCancel => (
                "NOTHING_TO_CANCEL",
                "`ccl behavior status` shows the layers. `ccl behavior fallback none` stops the fallback.",
            ),
        };
        Self::new(code, error, hint)
    }
}
