//! The boundary between the Runtime and whatever runs a module.

use std::fmt;

use ccl_game::Name;
use ccl_manifest::Manifest;
use serde::{Deserialize, Serialize};

use crate::Api;

pub trait Module: Send + Sync {
    fn manifest(&self) -> &Manifest;

    /// Runs none of the module: that begins with [`Invocation::Start`].
    fn instantiate(&self, seed: u64) -> Box<dyn Instance>;
}

pub trait Instance: Send {
    /// The first call is a start, and the rest are frames. There is none after a fault.
    fn call(&mut self, invocation: Invocation<'_>, api: Api) -> Reply;
}

#[derive(Clone, Copy, Debug)]
pub enum Invocation<'call> {
    Start {
        inputs: &'call str,
        layer: &'call str,
    },
    /// A `Vec`, since that is what the generated bindings take.
    Frame {
        bytes: &'call Vec<u8>,
        resumed: bool,
    },
}

pub struct Reply {
    /// Lent for the call, and given back.
    pub api: Api,
    pub cost: Cost,
    pub result: Result<Output, Fault>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    pub fuel: u64,
    pub wall_micros: u64,
    pub memory_bytes: u64,
}

/// What a call returned, unchecked. Each kind's world can fill only its own fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Output {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<RawAction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<BehaviorResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<RawEvent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fire: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sleep: Option<Sleep>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RawAction {
    pub kind: String,
    pub seat: u32,
    /// None where the module gave a number that is not finite, which JSON cannot hold.
    pub at: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thinking: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BehaviorResult {
    pub status: String,
    pub reason: Option<String>,
    pub result: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RawEvent {
    #[serde(rename = "type")]
    pub kind: String,
    pub payload: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sleep {
    pub until_ms: Option<u32>,
    pub events: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    #[serde(rename = "kind")]
    pub cause: Cause,
    pub message: String,
    /// The place in the module's source.
    pub at: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Fuel,
    Time,
    Memory,
    Trap,
    Output,
    Exception,
}

/// Enough for a message and a short stack, and little enough to show.
const MAX_FAULT_CHARS: usize = 1000;

impl Output {
    pub fn text_bytes(&self) -> usize {
        let Self { actions, outcome, events, fire, sleep } = self;
        let bytes = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        let actions = actions
            .iter()
            .map(|it| it.kind.len() + bytes(&it.text) + bytes(&it.thinking) + bytes(&it.options));
        let outcome = outcome.iter().map(|it| it.status.len() + bytes(&it.reason) + bytes(&it.result));
        let events = events.iter().map(|it| it.kind.len() + it.payload.len());
        let waking = sleep.iter().flat_map(|sleep| &sleep.events).map(String::len);
        actions.chain(outcome).chain(events).chain(waking).sum::<usize>() + bytes(fire)
    }
}

impl Fault {
    pub fn new(cause: Cause, message: impl AsRef<str>) -> Self {
        Self { cause, message: clip(message.as_ref(), MAX_FAULT_CHARS), at: None }
    }

    pub fn at(self, place: Option<&str>) -> Self {
        Self { at: place.map(|place| clip(place, MAX_FAULT_CHARS)), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.cause.id(), self.message)?;
        self.at.iter().try_for_each(|place| write!(formatter, " (at {place})"))
    }
}

impl std::error::Error for Fault {}

impl Cause {
    pub const fn id(self) -> &'static str {
        match self {
            Self::Fuel => "fuel",
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Trap => "trap",
            Self::Output => "output",
            Self::Exception => "exception",
        }
    }
}

pub(crate) fn clip(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A tag that a module made up, short enough to count and show.
pub(crate) fn tag(text: &str) -> Name {
    clip(text, 64).into()
}
