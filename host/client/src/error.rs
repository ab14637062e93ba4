use crate::Extension;

/// No variant holds a key or a URL's query.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the server's address is not an http or https URL: {0}")]
    BadUrl(String),
    #[error("cannot set up HTTP: {0}")]
    HttpSetup(String),
    #[error("cannot reach {server}: {cause}")]
    Unreachable { server: String, cause: String },
    #[error("{server} does not answer as a game server does: {cause}")]
    BadReply { server: String, cause: String },
    #[error("this server does not offer the `{}` extension", .0.id())]
    Unsupported(Extension),
    /// The message is the server's own text.
    #[error("{message}")]
    Refused { status: u16, code: String, message: String },
    #[error("too many actions are waiting to be sent")]
    Backlogged,
    #[error("the connection to the game has ended")]
    Closed,
}

impl Error {
    pub fn code(&self) -> &str {
        match self {
            Self::BadUrl(_) => "SERVER_URL_INVALID",
            Self::HttpSetup(_) => "HTTP_SETUP_FAILED",
            Self::Unreachable { .. } => "SERVER_UNREACHABLE",
            Self::BadReply { .. } => "BAD_SERVER_REPLY",
            Self::Unsupported(_) => "UNSUPPORTED_BY_SERVER",
            Self::Refused { code, .. } => code,
            Self::Backlogged => "TOO_MANY_ACTIONS",
            Self::Closed => "NOT_IN_GAME",
        }
    }

    /// Always our own words: an agent follows a hint, so a server must not write one.
    pub fn hint(&self) -> &'static str {
        match self.code() {
            "SERVER_URL_INVALID" => "Give a lobby's URL, such as `--server http://192.168.1.20:7654`.",
            "HTTP_SETUP_FAILED" => "Check the system's CA certificates and proxy settings.",
            "SERVER_UNREACHABLE" => "Check that the server is running, and its address in `ccl config show`.",
            "BAD_SERVER_REPLY" => "Check that `server` in `ccl config show` is the lobby's own URL.",
            "UNSUPPORTED_BY_SERVER" => "Use `--server embedded`, or an arena run by `ccl arena serve`.",
            "UNAUTHORIZED" => "This server does not know the account. Run `ccl account register`.",
            "INVITE_CODE_REQUIRED" | "INVITE_CODE_INVALID" => {
                "Ask the arena's operator, then run `ccl account register --invite-code CODE`."
            }
            "NAME_TAKEN" | "NAME_INVALID" => "Choose another name.",
            "INSUFFICIENT_BEANS" => "Rooms and training are free: run `ccl start training`.",
            "ALREADY_PARTICIPATING" | "GAME_IN_PROGRESS" => "Run `ccl join` to go on, or `ccl game quit`.",
            "NO_ACTIVE_GAME" | "NOT_IN_GAME" | "NO_SETTLEMENT" => "Run `ccl start match` to play.",
            "SETTLEMENT_PENDING" => "Run `ccl account settlement` once the game has ended.",
            "ROOM_NOT_FOUND" | "ROOM_FULL" => {
                "Check the code with the room's owner, or run `ccl start room`."
            }
            "NOT_IN_ROOM" => "Run `ccl start room` or `ccl start training` first.",
            "NOT_ROOM_OWNER" => "Ask the room's owner to do it.",
            "NOT_TRAINING_ROOM" => "Run `ccl game quit`, then `ccl start training`.",
            "UNKNOWN_ROLE" => "Give one of those roles to `ccl game training role-lock`.",
            "PLAYER_ALIVE" => "The seat is held until the player dies or the game ends.",
            "RATE_LIMITED" | "TOO_MANY_ACTIONS" | "SERVER_BUSY" | "GAME_PAUSED" => {
                "Wait a moment, then try again."
            }
            "STORAGE_FAILED" => "Free some space on the arena's disk, then try again.",
            _ => "Run `ccl load` to see where the account stands.",
        }
    }

    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable { .. } | Self::BadReply { .. } | Self::Backlogged => true,
            Self::Refused { status, .. } => matches!(status, 408 | 429 | 500..),
            Self::BadUrl(_) | Self::HttpSetup(_) | Self::Unsupported(_) | Self::Closed => false,
        }
    }
}

/// The innermost cause: the outer ones only say that a request failed, and may quote its URL.
pub fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let mut cause: &dyn std::error::Error = &error;
    while let Some(inner) = cause.source() {
        cause = inner;
    }
    cause.to_string()
}
