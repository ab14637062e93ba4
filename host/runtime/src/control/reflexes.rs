//! Decides which Trigger, if any, starts its reflex.

use std::cmp::Reverse;

use ccl_game::{EventType, Phase};
use ccl_manifest::Binding;

use super::Control;
use super::job::JobEnd;
use super::pacing::Pause;
use crate::runtime::{EpochContext, RefusedOutput};
use crate::{CommandError, Layer, Start};

/// A short starts afresh after each reflex, so one that is interrupted without end never finishes.
const MAX_INTERRUPTIONS_BY_ONE_TRIGGER: usize = 3;

pub(crate) struct ReflexRequest {
    /// Its slot.
    pub trigger: usize,
    pub inputs: String,
}

impl Control {
    pub(super) fn start_reflex(&mut self, context: &mut EpochContext) {
        let mut requests = std::mem::take(&mut context.reflex_requests);
        let now_ms = context.now_ms();
        for request in &requests {
            context.modules[request.trigger].pacing.fired(now_ms);
        }
        if context.state().phase != Phase::Wandering {
            return;
        }
        requests.sort_by_key(|request| (Reverse(priority(request.trigger, context)), request.trigger));
        for request in requests {
            if !self.has_its_turn(request.trigger, context) {
                continue;
            }
            match self.pause(request.trigger, context) {
                Some(pause) => report_pause(request.trigger, pause, context),
                None => self.start_requested_reflex(&request, context),
            }
        }
        if let Some(reflex) = self.job_mut(Layer::Reflex) {
            reflex.begin_timeout(context);
        }
        self.count_interruption();
    }

    /// A reflex that only repeats the one before it makes way for a short.
    pub(super) fn end_repeated_reflex(&mut self, context: &mut EpochContext) {
        if self.running_trigger().is_some_and(|trigger| context.modules[trigger].pacing.has_repeated()) {
            self.end(Layer::Reflex, JobEnd::cancelled(Pause::KeptFiring.id()), context);
        }
    }

    fn running_trigger(&self) -> Option<usize> {
        self.job(Layer::Reflex)?.trigger
    }

    /// Whether its priority and its cooldown allow the Trigger a reflex.
    fn has_its_turn(&self, trigger: usize, context: &EpochContext) -> bool {
        let outranks = |running| priority(trigger, context) > priority(running, context);
        self.running_trigger().is_none_or(outranks)
            && context.modules[trigger].ready_at_ms <= context.now_ms()
    }

    fn pause(&self, trigger: usize, context: &EpochContext) -> Option<Pause> {
        let (pacing, now_ms) = (&context.modules[trigger].pacing, context.now_ms());
        let would_starve_short = self.job(Layer::Short).is_some_and(|short| {
            pacing.would_repeat(now_ms) || short.interruptions_by(trigger) >= MAX_INTERRUPTIONS_BY_ONE_TRIGGER
        });
        pacing.pause(now_ms).or(would_starve_short.then_some(Pause::KeptFiring))
    }

    fn start_requested_reflex(&mut self, request: &ReflexRequest, context: &mut EpochContext) {
        let trigger = request.trigger;
        let Some(Binding { behavior, timeout_ms, .. }) = binding(trigger, context).cloned() else { return };
        let Ok(inputs) = serde_json::from_str(&request.inputs) else {
            return context.refuse(trigger, RefusedOutput::Reflex, &behavior, "invalid_inputs");
        };
        let start =
            Start { timeout_ms: Some(timeout_ms), ..Start::new(behavior.clone(), Layer::Reflex, inputs) };
        match self.start(start, Some(trigger), context) {
            Ok(_) => {
                let now_ms = context.now_ms();
                context.modules[trigger].stats.reflexes += 1;
                context.modules[trigger].pacing.reflex_started(now_ms);
            }
            Err(CommandError::InvalidInputs { .. }) => {
                context.refuse(trigger, RefusedOutput::Reflex, &behavior, "invalid_inputs");
            }
            Err(_) => context.refuse(trigger, RefusedOutput::Reflex, &behavior, "behavior_unavailable"),
        }
    }

    fn count_interruption(&mut self) {
        let Some(reflex) = self.job(Layer::Reflex) else { return };
        if let (Some(trigger), run) = (reflex.trigger, reflex.spec.run)
            && let Some(short) = self.job_mut(Layer::Short)
        {
            short.add_interruption(trigger, run);
        }
    }
}

pub(super) fn begin_cooldown(trigger: usize, context: &mut EpochContext) {
    let cooldown_ms = binding(trigger, context).map_or(0, |binding| binding.cooldown_ms);
    let now_ms = context.now_ms();
    let slot = &mut context.modules[trigger];
    slot.ready_at_ms = now_ms.saturating_add(cooldown_ms);
    slot.pacing.reflex_ended(now_ms, cooldown_ms);
}

fn report_pause(trigger: usize, pause: Pause, context: &mut EpochContext) {
    if context.modules[trigger].pacing.should_report_pause() {
        let event = context.event(EventType::TriggerPaused);
        let event = event.with("trigger", context.modules[trigger].id.as_str()).with("reason", pause.id());
        context.epoch.events.push(event);
    }
}

fn binding(trigger: usize, context: &EpochContext) -> Option<&Binding> {
    context.modules[trigger].manifest().trigger.as_ref()
}

fn priority(trigger: usize, context: &EpochContext) -> Option<i32> {
    binding(trigger, context).map(|binding| binding.priority)
}
