//! One epoch of one seat, in full.

use ccl_game::{Event, Request};
use ccl_manifest::ModuleId;
use ccl_runtime::{Call, Epoch, Input, LogLine, Outgoing, Refusal, StackStatus};
use serde::Serialize;

#[derive(Clone, Debug)]
pub struct RecordedEpoch {
    pub input: Input,
    pub decided: Decided,
    /// What the agent did by itself since the last epoch.
    pub agent_actions: Vec<Request>,
    /// What the agent was told and replied in that time.
    pub agent_messages: Vec<crate::AgentMessage>,
    /// Their wall times are 0 unless `is_late`.
    pub calls: Vec<Call>,
    pub logs: Vec<(ModuleId, LogLine)>,
    pub stack: StackStatus,
    /// Wall time decided something.
    pub is_late: bool,
}

/// What came of an epoch, however the modules got there.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Decided {
    pub actions: Vec<Outgoing>,
    /// Those of the Runtime and the Perceptions, faults among them.
    pub events: Vec<Event>,
    pub refusals: Vec<Refusal>,
    pub answer: Option<Result<u32, String>>,
}

impl From<&Epoch> for Decided {
    fn from(epoch: &Epoch) -> Self {
        Self {
            actions: epoch.actions.clone(),
            events: epoch.events[epoch.server_events..].to_vec(),
            refusals: epoch.refusals.clone(),
            answer: epoch.answer.clone().map(|answer| answer.map_err(|error| error.to_string())),
        }
    }
}
