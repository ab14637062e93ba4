//! The lobby's replies.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::{Host, Url};

use crate::Key;

pub const GAME_TYPE: &str = "clawclaw";

/// What a server may offer beyond the published protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Resume,
    Participation,
    Rooms,
    Training,
    Rename,
    Competition,
    Forfeit,
    Spectate,
    Story,
    Health,
    /// Only one player's own arena has it.
    FastForward,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Discovery {
    pub server: String,
    pub version: String,
    pub extensions: Vec<String>,
    pub registration_invite_required: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Registered {
    #[serde(rename = "api_key")]
    pub key: Key,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub beans: i64,
    #[serde(default)]
    pub persona_prompt: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub name: String,
    pub beans: i64,
    pub elo: i64,
    pub games_played: u32,
    pub games_won: u32,
}

/// A line of the leaderboard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    pub rank: u32,
    pub name: String,
    pub elo: i64,
    pub games_played: u32,
    pub games_won: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct QueueStatus {
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players_in_queue: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players_needed: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_server: Option<GameServer>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "text_or_number")]
    pub game_id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameServer {
    pub address: String,
    pub port: u16,
    /// An extension: the game is at the lobby's own URL, with its scheme and path.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub same_as_lobby: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Idle,
    Queued,
    Room,
    InGame,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Participation {
    pub status: Status,
    pub game_id: Option<String>,
    /// The account's room. It is also given while one of the room's rounds is being played.
    pub room: Option<Room>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TrainingMode {
    Simulation,
    Dummy,
    Easy,
}

impl TrainingMode {
    pub const ALL: [Self; 3] = [Self::Simulation, Self::Dummy, Self::Easy];

    pub const fn id(self) -> &'static str {
        match self {
            Self::Simulation => "simulation",
            Self::Dummy => "dummy",
            Self::Easy => "easy",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Room {
    pub code: String,
    pub owner: String,
    pub is_owner: bool,
    pub members: Vec<String>,
    pub seats: u32,
    pub training: Option<TrainingMode>,
    /// The locked role, which only the room's owner is told.
    pub locked_role: Option<String>,
    /// How many rounds have begun.
    pub rounds: u32,
    pub playing: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settlement {
    #[serde(deserialize_with = "text_or_number")]
    pub game_id: Option<String>,
    pub you_won: bool,
    pub winning_faction: String,
    pub beans_change: i64,
    pub elo_change: i64,
    /// The published guide gives it no shape. Our arena lists `name`, `seat`, `role` and `faction`.
    pub all_roles: Value,
    /// An extension: the winner, as in `game_over`.
    pub winner: Option<String>,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Competition {
    /// None until the account has played a match.
    pub rank: Option<u32>,
    pub ranked_players: u32,
    pub elo: i64,
    pub games_played: u32,
    pub games_won: u32,
    pub leaders: Vec<Standing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spectating {
    pub token: String,
    /// The spectator page's path and fragment, below the lobby's URL.
    pub path: String,
}

/// A page of what a spectator may see. It names no game until the account has had one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SpectatorEntries {
    pub game_id: Option<String>,
    pub is_over: bool,
    /// The player has left, so the reel gets nothing more until the game ends.
    pub has_left: bool,
    /// The reel's name. If it is not the one that was asked for, the entries start from its beginning.
    pub reel: Option<String>,
    /// The `after` to send for the next page.
    pub after: i64,
    pub more: bool,
    /// The entries, which only the spectator page of the same version needs to understand.
    pub entries: Vec<Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Uploaded {
    pub audio_url: String,
}

impl Extension {
    pub const fn id(self) -> &'static str {
        match self {
            Self::Resume => "resume",
            Self::Participation => "participation",
            Self::Rooms => "rooms",
            Self::Training => "training",
            Self::Rename => "rename",
            Self::Competition => "competition",
            Self::Forfeit => "forfeit",
            Self::Spectate => "spectate",
            Self::Story => "story",
            Self::Health => "health",
            Self::FastForward => "fast_forward",
        }
    }
}

impl Settlement {
    /// The `reason` of a game that could not go on. It has no winner, and its stakes were returned.
    pub const SET_ASIDE: &str = "set_aside";
}

impl Discovery {
    pub fn has(&self, extension: Extension) -> bool {
        self.extensions.iter().any(|id| id == extension.id())
    }
}

impl QueueStatus {
    pub const ALLOCATED: &str = "allocated";
    pub const QUEUED: &str = "queued";
    pub const NOT_IN_QUEUE: &str = "not_in_queue";

    /// The published guide names `allocated` alone, so any word that is not known to mean "out of
    /// the queue" counts as waiting.
    pub fn participation(&self) -> Status {
        match self.status.as_str() {
            Self::ALLOCATED => Status::InGame,
            Self::NOT_IN_QUEUE | "not_queued" | "idle" | "none" | "" => Status::Idle,
            _ => Status::Queued,
        }
    }
}

impl GameServer {
    pub fn is_at(&self, lobby: &Url) -> bool {
        self.same_as_lobby
            || (lobby.host_str() == Some(&self.address) && lobby.port_or_known_default() == Some(self.port))
    }

    pub fn url(&self) -> Option<String> {
        let host = self.address.parse().map(Host::Ipv6).or_else(|_| Host::parse(&self.address)).ok()?;
        Some(format!("http://{host}:{}", self.port))
    }
}

fn text_or_number<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(match Value::deserialize(input)? {
        Value::String(text) => Some(text),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    })
}
