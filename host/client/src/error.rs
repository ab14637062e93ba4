use ccl_error::Code;
use ccl_wire::Extension;

/// Why a request or a connection failed. No variant holds a key or a URL's query.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the server's address is not an http or https URL: {0}")]
    BadUrl(String),
    #[error("cannot set up HTTP: {0}")]
    HttpSetup(String),
    #[error("cannot reach {server}: {cause}")]
    Unreachable { server: String, cause: String },
    #[error("the proxy {proxy} passes no WebSocket to {server}: {cause}")]
    NoTunnel { proxy: String, server: String, cause: String },
    #[error("{server} does not answer as a game server does: {cause}")]
    BadReply { server: String, cause: String },
    #[error("{server} is not a ClawClaw lobby: it answered {status} on a route that every lobby has")]
    NotALobby { server: String, status: u16 },
    #[error("this server does not offer the `{}` extension", .0.id())]
    Unsupported(Extension),
    /// The message is the server's own text.
    #[error("{message}")]
    Refused { status: u16, code: Code, message: String },
    #[error("too many actions are waiting to be sent")]
    Backlogged,
    #[error("the connection to the game has ended")]
    Closed,
}

ccl_error::into_error!(Error);

impl Error {
    pub fn code(&self) -> Code {
        match self {
            Self::BadUrl(_) => Code::ServerUrlInvalid,
            Self::HttpSetup(_) => Code::HttpSetupFailed,
            Self::Unreachable { .. } | Self::NoTunnel { .. } => Code::ServerUnreachable,
            Self::BadReply { .. } => Code::BadServerReply,
            Self::NotALobby { .. } => Code::NotALobby,
            Self::Unsupported(_) => Code::UnsupportedByServer,
            Self::Refused { code, .. } => code.clone(),
            Self::Backlogged => Code::TooManyActions,
            Self::Closed => Code::NotInGame,
        }
    }

    /// The next step to take. It is always ccl's own text, because an agent follows hints and a server must
    /// not write one.
    pub fn hint(&self) -> &'static str {
        match self.code() {
            _ if *self == Self::Unsupported(Extension::FastForward) => {
                "Only the embedded arena can. Wait for `game_over`, or run `ccl game quit`."
            }
            _ if matches!(self, Self::NoTunnel { .. }) => {
                "Have the proxy allow CONNECT to that port, or add the host to NO_PROXY. Then run `ccl join`."
            }
            Code::ServerUrlInvalid => "Give a lobby's URL, such as `--server http://192.168.1.20:7654`.",
            Code::HttpSetupFailed => "Check the system's CA certificates and proxy settings.",
            Code::ServerUnreachable => {
                "Check that the server is running, and its address in `ccl config show`."
            }
            Code::BadServerReply => "Check that `server` in `ccl config show` is the lobby's own URL.",
            Code::NotALobby => {
                "Ask the arena's operator for its address, and run `ccl config set server URL`."
            }
            Code::UnsupportedByServer => "Use `--server embedded`, or an arena run by `ccl arena serve`.",
            Code::Unauthorized => "This server does not know the account. Run `ccl account register`.",
            Code::InviteCodeRequired | Code::InviteCodeInvalid => {
                "Ask the arena's operator, then run `ccl account register --invite-code CODE`."
            }
            Code::NameTaken | Code::NameInvalid => "Choose another name.",
            Code::InsufficientBeans => "Rooms and training are free: run `ccl start training`.",
            Code::AlreadyParticipating | Code::GameInProgress => {
                "Run `ccl join` to go on, or `ccl game quit`."
            }
            Code::NoActiveGame | Code::NotInGame | Code::NoSettlement => "Run `ccl start match` to play.",
            Code::SettlementPending => "Run `ccl account settlement` once the game has ended.",
            Code::RoomNotFound | Code::RoomFull => {
                "Check the code with the room's owner, or run `ccl start room`."
            }
            Code::NotInRoom => "Run `ccl start room` or `ccl start training` first.",
            Code::NotRoomOwner => "Ask the room's owner to do it.",
            Code::NotTrainingRoom => "Run `ccl game quit`, then `ccl start training`.",
            Code::UnknownRole => "Give one of those roles to `ccl game training role-lock`.",
            Code::PlayerAlive => "The seat is held until the player dies or the game ends.",
            Code::RateLimited | Code::TooManyActions | Code::ServerBusy | Code::GamePaused => {
                "Wait a moment, then try again."
            }
            Code::StorageFailed => "Free some space on the arena's disk, then try again.",
            _ => "Run `ccl load` to see where the account stands.",
        }
    }

    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable { .. } | Self::BadReply { .. } | Self::Backlogged => true,
            Self::Refused { status, .. } => matches!(status, 408 | 429 | 500..),
            Self::BadUrl(_)
            | Self::HttpSetup(_)
            | Self::NoTunnel { .. }
            | Self::NotALobby { .. }
            | Self::Unsupported(_)
            | Self::Closed => false,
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
