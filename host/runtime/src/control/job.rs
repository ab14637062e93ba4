//! One run of a Behavior, in one layer.

use std::sync::Arc;

use ccl_game::event::Fields;
use ccl_game::{Event, EventType, Permission};
use ccl_manifest::{Grant, ModuleId, check_depth};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::module::clip;
use crate::runner::{CallOptions, Runner};
use crate::runtime::EpochContext;
use crate::{Cause, Fault, Layer, Output, RawAction};

const MAX_REASON_CHARS: usize = 200;
/// It is stored, and goes whole to the agent.
const MAX_RESULT_BYTES: usize = 16 << 10;

/// What was asked for. It is the part of a job that a checkpoint keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobSpec {
    /// Counts up through a game.
    pub run: u32,
    pub behavior: ModuleId,
    pub layer: Layer,
    /// Shared, since a recording looks at the stack in every epoch.
    pub inputs: Arc<Fields>,
    pub trigger: Option<ModuleId>,
    pub timeout_ms: Option<u32>,
    pub hold_ms: Option<u32>,
    /// None until the timeout begins, which for a short started in a meeting is at its end.
    pub deadline_ms: Option<u32>,
}

pub(super) struct Job {
    pub spec: JobSpec,
    pub runner: Runner,
    /// The slot of the Trigger that started it.
    pub trigger: Option<usize>,
    /// Something else has had control since its last call.
    pub was_suspended: bool,
    /// Of the build that its inputs were checked against.
    pub generation: u32,
    /// The reflexes that have kept a short from control, oldest first.
    pub interruptions: Vec<Interruption>,
}

#[derive(PartialEq)]
pub(super) struct Interruption {
    trigger: usize,
    run: u32,
}

/// How a run ended.
pub(super) struct JobEnd {
    status: Status,
    reason: Option<String>,
    result: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Completed,
    Failed,
    TimedOut,
    Faulted,
    Cancelled,
}

impl JobEnd {
    fn new(status: Status, reason: &str) -> Self {
        Self { status, reason: Some(reason.into()), result: None }
    }

    pub fn cancelled(reason: &str) -> Self {
        Self::new(Status::Cancelled, reason)
    }

    pub fn is_cancelled(&self) -> bool {
        self.status == Status::Cancelled
    }
}

impl JobSpec {
    pub(super) fn event(&self, kind: EventType, context: &EpochContext) -> Event {
        let event = context.event(kind).with("behavior", self.behavior.as_str());
        let event = event.with("layer", self.layer.id()).with("run", self.run);
        match &self.trigger {
            Some(trigger) => event.with("trigger", trigger.as_str()),
            None => event,
        }
    }

    pub(super) fn end_event(&self, end: JobEnd, context: &EpochContext) -> Event {
        let event = self.event(EventType::BehaviorEnded, context).with("status", json!(end.status));
        event.with("reason", end.reason).with("result", end.result)
    }
}

impl Job {
    pub fn new(spec: JobSpec, slot: usize, context: &EpochContext) -> Self {
        Self {
            spec,
            runner: Runner::new(slot, context),
            trigger: None,
            was_suspended: false,
            generation: context.modules[slot].generation,
            interruptions: Vec::new(),
        }
    }

    pub fn report(&self, end: JobEnd, context: &mut EpochContext) {
        let has_timed_out = end.status == Status::TimedOut;
        let mut event = self.spec.end_event(end, context);
        if has_timed_out && let Some(last) = self.interruptions.last() {
            event = event.with("interrupted_by", context.modules[last.trigger].id.as_str());
        }
        context.epoch.events.push(event);
    }

    /// Why it cannot go on, if it cannot.
    pub fn forced_end(&mut self, had_meeting: bool, context: &EpochContext) -> Option<JobEnd> {
        let (state, deadline_ms) = (context.state(), self.spec.deadline_ms);
        let reason = if !state.you.alive {
            "dead"
        } else if !state.is_in_play() {
            "game_over"
        } else if !self.is_loaded(context) {
            "disabled"
        } else if context.modules[self.runner.slot].stats.quarantined {
            "quarantined"
        } else if !self.refit_inputs(context) {
            "invalid_inputs"
        } else if had_meeting && deadline_ms.is_some() {
            "meeting"
        } else {
            let has_timed_out = deadline_ms.is_some_and(|deadline_ms| deadline_ms <= context.now_ms());
            return has_timed_out.then(|| JobEnd::new(Status::TimedOut, "timeout"));
        };
        Some(JobEnd::cancelled(reason))
    }

    /// Gives the inputs a new build's defaults. False if they do not fit it.
    fn refit_inputs(&mut self, context: &EpochContext) -> bool {
        let slot = &context.modules[self.runner.slot];
        if self.generation == slot.generation {
            return true;
        }
        let Ok(inputs) = slot.manifest().inputs.complete(Fields::clone(&self.spec.inputs)) else {
            return false;
        };
        (self.generation, self.spec.inputs) = (slot.generation, inputs.into());
        true
    }

    fn is_loaded(&self, context: &EpochContext) -> bool {
        [self.runner.slot].into_iter().chain(self.trigger).all(|slot| !context.modules[slot].is_removed)
    }

    /// Whether the policy names its Behavior for the player's role.
    pub fn is_the_fallback(&self, context: &EpochContext) -> bool {
        context.policy.fallback_for(&context.state().you.role) == Some(&self.spec.behavior)
    }

    pub fn begin_timeout(&mut self, context: &EpochContext) {
        if let (None, Some(timeout_ms)) = (self.spec.deadline_ms, self.spec.timeout_ms) {
            self.spec.deadline_ms = Some(context.now_ms().saturating_add(timeout_ms));
        }
    }

    /// The meeting layer misses no frame, so it is never suspended.
    pub fn suspend(&mut self) {
        self.was_suspended = self.spec.layer != Layer::Meeting;
    }

    pub fn add_interruption(&mut self, trigger: usize, run: u32) {
        let interruption = Interruption { trigger, run };
        if self.interruptions.last() != Some(&interruption) {
            self.interruptions.push(interruption);
        }
    }

    pub fn interruptions_by(&self, trigger: usize) -> usize {
        self.interruptions.iter().filter(|interruption| interruption.trigger == trigger).count()
    }

    pub fn grant(&self, context: &EpochContext) -> Grant {
        let own = &context.modules[self.runner.slot].loaded.grant;
        match self.trigger {
            Some(trigger) => own & &context.modules[trigger].loaded.grant,
            None => own.clone(),
        }
    }

    pub fn takes_part_in_meetings(&self, context: &EpochContext) -> bool {
        let grant = &context.modules[self.runner.slot].loaded.grant;
        let may_speak_or_vote = grant.contains(&Permission::Speech) || grant.contains(&Permission::Vote);
        match self.spec.layer {
            Layer::Reflex | Layer::Short => false,
            Layer::Meeting => may_speak_or_vote,
            Layer::Long | Layer::Fallback => may_speak_or_vote && !context.policy.agent_has_floor,
        }
    }

    /// Whether to call it in this epoch. A change of phase ends its sleep, as `must_wake` does.
    pub fn is_due(&mut self, must_wake: bool, context: &EpochContext) -> bool {
        if must_wake || context.has_phase_changed() {
            self.runner.wake();
        } else if context.new_frame.is_none() {
            return false;
        }
        self.runner.is_awake(context)
    }

    pub fn decide(&mut self, context: &mut EpochContext) -> (Vec<RawAction>, Option<JobEnd>) {
        let resumed = std::mem::take(&mut self.was_suspended) && self.runner.has_started();
        let options = CallOptions { inputs: Some(&self.spec.inputs), layer: self.spec.layer.id(), resumed };
        match self.runner.run(context, options, accept) {
            Ok(decision) => decision,
            Err(fault) => (Vec::new(), Some(JobEnd::new(Status::Faulted, fault.cause.id()))),
        }
    }
}

fn accept(output: Output) -> Result<(Vec<RawAction>, Option<JobEnd>), Fault> {
    let Some(outcome) = output.outcome else { return Ok((output.actions, None)) };
    let status = match outcome.status.as_str() {
        "running" => return Ok((output.actions, None)),
        "completed" => Status::Completed,
        "failed" => Status::Failed,
        other => {
            let message = format!("its status is {:?}, not \"completed\" or \"failed\"", clip(other, 64));
            return Err(Fault::new(Cause::Output, message));
        }
    };
    let result = outcome.result.as_deref().map(read_result).transpose();
    let result = result.map_err(|message| Fault::new(Cause::Output, message))?;
    let reason = outcome.reason.map(|reason| clip(&reason, MAX_REASON_CHARS));
    Ok((output.actions, Some(JobEnd { status, reason, result })))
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
