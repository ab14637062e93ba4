//! One run of a Behavior, in one layer.

use ccl_game::event::Fields;
use ccl_game::{Event, EventType, Permission};
use ccl_manifest::{Grant, ModuleId, check_depth};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::module::clip;
use crate::runner::{Runner, Setting};
use crate::runtime::Pass;
use crate::{Cause, Fault, Layer, Output, RawAction};

const MAX_REASON_CHARS: usize = 200;
/// It is stored, and goes whole to the agent.
const MAX_RESULT_BYTES: usize = 16 << 10;

/// What was asked for. This much outlasts the process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Counts up through a game.
    pub run: u32,
    pub behavior: ModuleId,
    pub layer: Layer,
    pub inputs: Fields,
    pub trigger: Option<ModuleId>,
    pub timeout_ms: Option<u32>,
    pub hold_ms: Option<u32>,
    /// None until the timeout begins, which for a short started in a meeting is at its end.
    pub deadline_ms: Option<u32>,
}

pub(super) struct Job {
    pub order: Order,
    pub runner: Runner,
    /// The Trigger's place in the roster.
    pub trigger: Option<usize>,
    /// Something else has had control since its last call.
    pub was_suspended: bool,
    /// Of the build that its inputs were checked against.
    pub generation: u32,
}

pub(super) struct Ending {
    pub status: &'static str,
    reason: Option<String>,
    result: Option<Value>,
}

impl Ending {
    pub fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, reason: Some(reason.into()), result: None }
    }

    pub fn cancelled(reason: &str) -> Self {
        Self::new("cancelled", reason)
    }
}

impl Order {
    pub(super) fn event(&self, kind: EventType, pass: &Pass) -> Event {
        let event = pass.event(kind).with("behavior", self.behavior.as_str());
        let event = event.with("layer", self.layer.id()).with("run", self.run);
        self.trigger.iter().fold(event, |event, trigger| event.with("trigger", trigger.as_str()))
    }

    pub(super) fn report(&self, ending: Ending, pass: &mut Pass) {
        let event = self.event(EventType::BehaviorEnded, pass).with("status", ending.status);
        pass.epoch.events.push(event.with("reason", ending.reason).with("result", ending.result));
    }
}

impl Job {
    pub fn new(order: Order, slot: usize, pass: &Pass) -> Self {
        let generation = pass.roster[slot].generation;
        Self { order, runner: Runner::new(slot, pass), trigger: None, was_suspended: false, generation }
    }

    /// Gives the inputs a new build's defaults. False if they do not fit it.
    pub fn refit_inputs(&mut self, pass: &Pass) -> bool {
        let slot = &pass.roster[self.runner.slot];
        std::mem::replace(&mut self.generation, slot.generation) == slot.generation
            || (slot.manifest().inputs.complete(self.order.inputs.clone()))
                .map(|inputs| self.order.inputs = inputs)
                .is_ok()
    }

    pub fn begin_timeout(&mut self, pass: &Pass) {
        let from_now = self.order.timeout_ms.map(|timeout_ms| pass.now_ms().saturating_add(timeout_ms));
        self.order.deadline_ms = self.order.deadline_ms.or(from_now);
    }

    pub fn is_loaded(&self, pass: &Pass) -> bool {
        [self.runner.slot].into_iter().chain(self.trigger).all(|slot| !pass.roster[slot].is_removed)
    }

    pub fn grant(&self, pass: &Pass) -> Grant {
        let own = &pass.roster[self.runner.slot].loaded.grant;
        self.trigger.map_or_else(|| own.clone(), |trigger| own & &pass.roster[trigger].loaded.grant)
    }

    pub fn takes_part_in_meetings(&self, pass: &Pass) -> bool {
        let grant = &pass.roster[self.runner.slot].loaded.grant;
        self.order.layer >= Layer::Long
            && (grant.contains(&Permission::Speech) || grant.contains(&Permission::Vote))
    }

    pub fn decide(&mut self, pass: &mut Pass) -> (Vec<RawAction>, Option<Ending>) {
        let resumed = std::mem::take(&mut self.was_suspended) && self.runner.has_started();
        let setting = Setting { inputs: Some(&self.order.inputs), layer: self.order.layer.id(), resumed };
        (self.runner.run(pass, setting, accept))
            .unwrap_or_else(|fault| (Vec::new(), Some(Ending::new("faulted", fault.cause.id()))))
    }
}

fn accept(output: Output) -> Result<(Vec<RawAction>, Option<Ending>), Fault> {
    let Some(outcome) = output.outcome else { return Ok((output.actions, None)) };
    let status = match outcome.status.as_str() {
        "running" => return Ok((output.actions, None)),
        "completed" => "completed",
        "failed" => "failed",
        other => {
            let message = format!("its status is {:?}, not \"completed\" or \"failed\"", clip(other, 64));
            return Err(Fault::new(Cause::Output, message));
        }
    };
    let result = outcome.result.as_deref().map(read_result).transpose();
    let result = result.map_err(|message| Fault::new(Cause::Output, message))?;
    let reason = outcome.reason.map(|reason| clip(&reason, MAX_REASON_CHARS));
    Ok((output.actions, Some(Ending { status, reason, result })))
}

fn read_result(json: &str) -> Result<Value, String> {
    if json.len() > MAX_RESULT_BYTES {
        return Err(format!("its result is larger than {} KiB", MAX_RESULT_BYTES >> 10));
    }
    let result: Value =
        serde_json::from_str(json).map_err(|error| format!("its result is not JSON: {error}"))?;
    check_depth(&result).map_err(|cause| format!("in its result, {cause}"))?;
    Ok(result)
}
