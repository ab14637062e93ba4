//! The control stack: reflex over short over long, with one layer in control at a time. In a meeting
//! the meeting layer comes before long.

mod commands;
mod job;
mod meeting;
mod pacing;
mod reflexes;
mod status;

use ccl_game::event::Fields;
use ccl_game::{EventType, Phase};

use self::job::{Job, JobEnd, JobSpec};
pub(crate) use self::pacing::Pacing;
pub(crate) use self::reflexes::ReflexRequest;
pub(crate) use self::status::SavedStack;
pub use self::status::{JobStatus, StackStatus};
use crate::checks::ActionRequest;
use crate::notes::RateLimit;
use crate::runner::Runner;
use crate::runtime::{EpochContext, EpochStage};
use crate::{CommandError, Layer, Start};

/// A fallback that has nothing to do would otherwise start and end on every frame.
const FALLBACK_REST_MS: u32 = 3_000;

#[derive(Default)]
pub(crate) struct Control {
    /// By [`Layer`].
    jobs: [Option<Job>; Layer::ALL.len()],
    runs: u32,
    /// The run that had control last, unless none has it now.
    in_control: Option<u32>,
    idle_until_ms: u32,
    fallback_rests_until_ms: u32,
    /// For listing the Actions that the meeting layer asks for outside meetings.
    dropped_action_rate_limit: RateLimit,
}

impl EpochStage for Control {
    fn run(&mut self, context: &mut EpochContext) {
        if let Some(command) = context.command.take() {
            context.epoch.answer = Some(self.handle_command(command, context));
        }
        if !context.knowledge.memory.has_state {
            return;
        }
        self.end_or_suspend_jobs(context);
        self.start_reflex(context);
        self.start_fallback(context);
        let top = self.top(context);
        if top != Some(Layer::Meeting) {
            self.show_frame_to_meeting_layer(context);
        }
        self.give_control(top, context);
    }
}

impl Control {
    fn job(&self, layer: Layer) -> Option<&Job> {
        self.jobs[layer as usize].as_ref()
    }

    fn job_mut(&mut self, layer: Layer) -> Option<&mut Job> {
        self.jobs[layer as usize].as_mut()
    }

    /// `trigger` is the slot of the Trigger that starts a reflex.
    fn start(
        &mut self,
        start: Start,
        trigger: Option<usize>,
        context: &mut EpochContext,
    ) -> Result<u32, CommandError> {
        let Start { behavior, layer, inputs, timeout_ms, hold_ms } = start;
        let (slot, inputs) = context.modules.prepare(&behavior, inputs)?;
        self.end(layer, JobEnd::cancelled("replaced"), context);
        self.runs += 1;
        let spec = JobSpec {
            run: self.runs,
            behavior,
            layer,
            inputs: inputs.into(),
            trigger: trigger.map(|slot| context.modules[slot].id.clone()),
            timeout_ms,
            hold_ms,
            deadline_ms: None,
        };
        context.epoch.events.push(spec.event(EventType::BehaviorStarted, context));
        self.jobs[layer as usize] = Some(Job { trigger, ..Job::new(spec, slot, context) });
        Ok(self.runs)
    }

    fn end(&mut self, layer: Layer, end: JobEnd, context: &mut EpochContext) {
        let Some(job) = self.jobs[layer as usize].take() else { return };
        let now_ms = context.now_ms();
        match (layer, job.trigger) {
            (Layer::Short, _) => {
                let idle_ms = job.spec.hold_ms.unwrap_or(context.policy.idle_ms);
                self.idle_until_ms = now_ms.saturating_add(idle_ms);
            }
            (Layer::Fallback, _) if !end.is_cancelled() => {
                self.fallback_rests_until_ms = now_ms.saturating_add(FALLBACK_REST_MS);
            }
            (_, Some(trigger)) => reflexes::begin_cooldown(trigger, context),
            _ => {}
        }
        job.report(end, context);
    }

    fn end_or_suspend_jobs(&mut self, context: &mut EpochContext) {
        let is_meeting = context.state().phase == Phase::Meeting;
        // In a catch-up a whole meeting may have come and gone.
        let had_meeting = is_meeting || context.server_sent(&EventType::MeetingStart);
        let has_long = self.job(Layer::Long).is_some();
        for layer in Layer::ALL {
            let Some(job) = self.job_mut(layer) else { continue };
            let is_needless_fallback =
                layer == Layer::Fallback && (has_long || !job.is_the_fallback(context));
            let replaced = is_needless_fallback.then(|| JobEnd::cancelled("replaced"));
            if let Some(end) = job.forced_end(had_meeting, context).or(replaced) {
                self.end(layer, end, context);
                continue;
            }
            if had_meeting && !job.takes_part_in_meetings(context) {
                job.suspend();
            }
            if !is_meeting {
                job.begin_timeout(context);
            }
        }
    }

    fn start_fallback(&mut self, context: &mut EpochContext) {
        let has_other_job = self.jobs.iter().flatten().any(|job| job.spec.layer != Layer::Meeting);
        let is_resting = context.now_ms() < self.idle_until_ms.max(self.fallback_rests_until_ms);
        if has_other_job || is_resting || !context.state().is_in_play() {
            return;
        }
        let Some(behavior) = context.policy.fallback_for(&context.state().you.role) else { return };
        let start = Start::new(behavior.clone(), Layer::Fallback, Fields::new());
        if self.start(start, None, context).is_err() {
            // It is disabled or quarantined, which the player has been told, and may come back.
            self.fallback_rests_until_ms = context.now_ms().saturating_add(FALLBACK_REST_MS);
        }
    }

    /// The layer that is to have control.
    fn top(&self, context: &EpochContext) -> Option<Layer> {
        let may_act = |job: &&Job| match (context.state().phase, job.spec.layer) {
            (Phase::Meeting, _) => job.takes_part_in_meetings(context),
            (_, Layer::Reflex | Layer::Short) => true,
            (_, Layer::Meeting) => false,
            (_, Layer::Long | Layer::Fallback) => self.idle_until_ms <= context.now_ms(),
        };
        self.jobs.iter().flatten().find(may_act).map(|job| job.spec.layer)
    }

    fn give_control(&mut self, top: Option<Layer>, context: &mut EpochContext) {
        self.jobs.iter_mut().flatten().filter(|job| Some(job.spec.layer) != top).for_each(Job::suspend);
        let Some(job) = top.and_then(|layer| self.jobs[layer as usize].as_mut()) else {
            context.action_request = self.in_control.take().map(|_| ActionRequest::Stop);
            return;
        };
        let layer = job.spec.layer;
        let has_gained_control = self.in_control.replace(job.spec.run) != Some(job.spec.run);
        if job.was_suspended && job.runner.has_started() {
            context.epoch.events.push(job.spec.event(EventType::BehaviorResumed, context));
            if layer == Layer::Short {
                // Its plan was for a world that the reflex has changed.
                job.runner = Runner::new(job.runner.slot, context);
            }
        }
        let must_wake = has_gained_control || job.was_suspended;
        if !job.is_due(must_wake, context) {
            return;
        }
        let (actions, end) = job.decide(context);
        if !actions.is_empty() {
            let (slot, grant) = (job.runner.slot, job.grant(context));
            context.action_request = Some(ActionRequest::Actions { slot, layer, grant, actions });
        }
        if let Some(end) = end {
            self.end(layer, end, context);
            // A Behavior's last Action is left to run its course.
            if context.action_request.is_some() {
                self.in_control = None;
            }
        }
    }
}
