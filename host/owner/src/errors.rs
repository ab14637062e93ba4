//! The errors that several parts of the Owner give.

use std::fmt::Display;
use std::io;
use std::path::Path;

use ccl_error::{Code, Error};

/// Whether a request failed only because no Owner runs, or because it ended before it answered.
pub fn is_owner_gone(error: &Error) -> bool {
    matches!(error.code, Code::OwnerNotRunning | Code::OwnerLost)
}

pub(crate) fn io(path: &Path, error: &io::Error) -> Error {
    let message = format!("{}: {error}", path.display());
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            Error::new(Code::DiskFull, message, "Free some space, then run `ccl join`.")
        }
        _ => Error::new(Code::IoError, message, "Check the workspace's permissions, then run `ccl join`."),
    }
}

pub(crate) fn internal(cause: impl Display) -> Error {
    Error::new(Code::OwnerFailed, cause, "Run `ccl join`. The account's owner.log may tell more.")
}

pub(crate) fn not_in_game() -> Error {
    let hint = "Wait for `game_started`. In a room, its owner begins a game with `ccl game start-room`.";
    Error::new(Code::NotInGame, "no game is under way", hint)
}

pub fn unknown_outcome() -> Error {
    let hint = "Run the same command again, after `ccl join` if the Owner has ended.";
    Error::new(Code::ActionUnknown, "the action was sent, and no answer came", hint)
}

/// The error for an action that the server refused. The server's reason becomes the code.
pub fn rejected(reason: &str) -> Error {
    let is_word = reason.len() <= 64 && reason.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let code = if is_word && !reason.is_empty() {
        Code::from(&*reason.to_ascii_uppercase())
    } else {
        Code::ActionFailed
    };
    let hint = match reason {
        "not_your_turn" => "Wait for `speech_your_turn`.",
        "speech_too_long" | "too_long" => "Keep to 300 characters in a meeting, and 100 outside one.",
        "wrong_meeting" => "It was for a meeting that is over. If you mean it now, run the command again.",
        "wrong_phase" => "In a meeting, speak on `speech_your_turn` and vote on `vote_phase_start`.",
        "not_alive" => "The dead only listen. Wait for `game_over`, or run `ccl game quit`.",
        _ => "Run `ccl brief` to see where the game stands.",
    };
    Error::new(code, format!("the server refused: {reason}"), hint)
}
