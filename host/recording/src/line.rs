//! The lines of a recording, as they are stored. Every later ccl must read these.

use ccl_game::event::Fields;
use ccl_game::map::Plan;
use ccl_game::{Event, Ranges, Request, Seat};
use ccl_manifest::{Grant, Manifest, ModuleId};
use ccl_runtime::{Command, LogLine, Options, Outgoing, Policy, Refusal, Refused};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

pub(crate) const FORMAT: &str = "ccl-recording";
pub(crate) const VERSION: u64 = 1;

/// The JSON text of a [patch](crate::patch).
pub(crate) type Patch = Box<RawValue>;

/// The first line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    format: String,
    pub version: u64,
    /// The version of ccl that made it.
    pub ccl: String,
    /// For a live game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<String>,
    /// For a headless game, as is `rules`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Value>,
    /// The seat that a headless game was played for, such as the compared one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub focus: Option<Seat>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Line {
    Begin(Seat, Box<Begin>),
    Install(Seat, Box<Install>),
    Remove(Seat, ModuleId),
    Policy(Seat, Policy),
    Restore(Seat, Restore),
    Epoch(Seat, Box<EpochLine>),
    World(WorldLine),
    End {},
}

/// A new Runtime for a seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Begin {
    pub map: Plan,
    pub ranges: Ranges,
    pub names: Vec<String>,
    pub options: Options,
    pub policy: Policy,
    pub limits: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Install {
    pub manifest: Manifest,
    pub sha256: String,
    pub grant: Grant,
    pub inputs: Fields,
}

/// What a new Owner's Runtime was given of the one before it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Restore {
    /// Only the ccl that wrote it need understand it.
    pub checkpoint: Value,
    pub earlier_events: Vec<Event>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EpochLine {
    /// Without one, the input was a frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Command>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<Patch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<Patch>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub server_refusals: Vec<Refused>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub catch_up: bool,
    /// The agent's own Actions that the server accepted since the last epoch. They bypass the Runtime.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub agent_actions: Vec<Request>,
    /// Each is the number of an install, and a patch to that module's last call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<(usize, Option<Patch>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Outgoing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub derived: Vec<Event>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refusals: Vec<Refusal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Result<u32, String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub logs: Vec<(ModuleId, LogLine)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<Patch>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub agent_messages: Vec<AgentMessage>,
}

/// A part of the conversation with a headless seat's agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentMessage {
    /// `system`, `user`, `reasoning`, `assistant`, `call`, `tool`, `notes` or `error`.
    pub role: String,
    pub text: String,
}

/// A frame's time and state. The tasks are left out, since they are large and seldom change.
#[derive(Serialize, Deserialize)]
pub(crate) struct View {
    pub now_ms: u32,
    pub state: ccl_game::State,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct WorldLine {
    pub overview: Option<Patch>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub story: Vec<Event>,
}

impl Header {
    pub fn live(game_id: impl Into<String>) -> Self {
        Self { game_id: Some(game_id.into()), ..Self::new() }
    }

    pub fn headless(seed: u64, rules: &impl Serialize) -> Self {
        Self { seed: Some(seed), rules: Some(crate::patch::to_json(rules)), ..Self::new() }
    }

    fn new() -> Self {
        let (format, ccl) = (FORMAT.into(), env!("CARGO_PKG_VERSION").into());
        Self { format, version: VERSION, ccl, game_id: None, seed: None, rules: None, focus: None }
    }
}

pub(crate) fn push_line(bytes: &mut Vec<u8>, line: &impl Serialize) {
    crate::patch::push_json(bytes, line);
    bytes.push(b'\n');
}
