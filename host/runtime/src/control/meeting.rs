//! The meeting layer while it does not have control. Its Behavior still gets every frame, so that
//! it has something to say when the meeting comes.

use super::Control;
use crate::checks::parse_granted;
use crate::module::tag;
use crate::runtime::{EpochContext, MAX_REFUSALS_LISTED_PER_MINUTE};
use crate::{Layer, Refusal};

impl Control {
    pub(super) fn show_frame_to_meeting_layer(&mut self, context: &mut EpochContext) {
        let Some(job) = self.job_mut(Layer::Meeting) else { return };
        let is_new = !job.runner.has_started();
        if !job.is_due(is_new, context) {
            return;
        }
        let (slot, grant) = (job.runner.slot, job.grant(context));
        let (actions, end) = job.decide(context);
        for action in &actions {
            let reason = parse_granted(action, &grant).err().unwrap_or("wrong_phase");
            self.drop_action(slot, &action.kind, reason, context);
        }
        if let Some(end) = end {
            self.end(Layer::Meeting, end, context);
        }
    }

    /// It counts as refused, but the module gets no event. The same module may be playing as long,
    /// and would take the refusal for its own.
    fn drop_action(&mut self, slot: usize, kind: &str, reason: &str, context: &mut EpochContext) {
        let (kind, now_ms) = (tag(kind), context.now_ms());
        let module = &mut context.modules[slot];
        module.stats.add_refusal(&kind, reason);
        if self.dropped_action_rate_limit.take(1, MAX_REFUSALS_LISTED_PER_MINUTE, now_ms) {
            context.epoch.refusals.push(Refusal { module: module.id.clone(), kind, reason: reason.into() });
        }
    }
}
