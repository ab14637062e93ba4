//! What goes into one pass of the Runtime, and what comes out.

use ccl_game::{Event, Name, Request, State};
use ccl_manifest::ModuleId;
use serde::{Deserialize, Serialize};

use crate::{Command, CommandError, Cost, Fault, Layer, LogLine, Mark, Output};

/// Where frames come from and Actions go: a server, an arena in this process, or a recording.
pub trait Source {
    fn poll_input(&mut self) -> Option<Input>;

    /// Gives no receipt. A refusal comes with a later frame.
    fn submit(&mut self, action: &Outgoing);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Frame(Box<Frame>),
    Command(Command),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Game time.
    pub now_ms: u32,
    pub state: State,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refusals: Vec<Refused>,
    /// The events happened while the player was away, so they must fire no Trigger.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub catch_up: bool,
}

/// The server's refusal of an [`Outgoing`] Action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refused {
    pub id: u64,
    pub reason: Name,
}

/// An Action that has passed the checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outgoing {
    pub id: u64,
    pub request: Request,
    /// None for the Runtime's own `stop`, when no layer has control.
    pub from: Option<(Layer, ModuleId)>,
}

/// All that came of one pass of the Runtime.
#[derive(Debug, Default)]
pub struct Epoch {
    pub actions: Vec<Outgoing>,
    /// The server's events, then those that the Runtime and the Perceptions made.
    pub events: Vec<Event>,
    /// How many of `events` are the server's.
    pub server_events: usize,
    /// For a command: the run that it started or cancelled.
    pub answer: Option<Result<u32, CommandError>>,
    /// Diagnostics, as the logs are: they are not for the agent.
    pub refusals: Vec<Refusal>,
    pub logs: Vec<(ModuleId, LogLine)>,
    /// Every call into a module, if [`crate::Options::trace`] asks for them.
    pub calls: Vec<Call>,
    /// What the modules changed in their stores, if [`crate::Options::trace`] asks for it.
    pub store_writes: Vec<StoreWrite>,
    /// Wall time decided something, so the same frames may go another way next time.
    pub ran_late: bool,
}

/// One key of a module's store, with its new value. `None` deletes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoreWrite {
    pub module: ModuleId,
    pub key: String,
    pub value: Option<String>,
}

/// An Action, event or reflex that a module asked for in vain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    pub module: ModuleId,
    #[serde(rename = "type")]
    pub kind: Name,
    pub reason: Name,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub module: ModuleId,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_start: bool,
    pub cost: Cost,
    pub result: Result<Output, Fault>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
}
