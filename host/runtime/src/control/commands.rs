//! What the agent asks of the stack.

use ccl_game::Phase;

use super::Control;
use super::job::JobEnd;
use crate::runtime::EpochContext;
use crate::{Command, CommandError, Layer, Start};

const DEFAULT_SHORT_TIMEOUT_MS: u32 = 60_000;

impl Control {
    /// Gives the run that it started or cancelled.
    pub(super) fn handle_command(
        &mut self,
        command: Command,
        context: &mut EpochContext,
    ) -> Result<u32, CommandError> {
        match command {
            Command::Start(start) => self.start_by_command(start, context),
            Command::Cancel { layer } => self.cancel(layer, context),
        }
    }

    fn start_by_command(&mut self, start: Start, context: &mut EpochContext) -> Result<u32, CommandError> {
        let layer = start.layer;
        if matches!(layer, Layer::Reflex | Layer::Fallback) {
            return Err(CommandError::ReservedLayer);
        }
        if context.knowledge.memory.has_state && !context.state().is_in_play() {
            return Err(CommandError::NotInPlay);
        }
        let timeout_ms =
            (layer == Layer::Short).then(|| start.timeout_ms.unwrap_or(DEFAULT_SHORT_TIMEOUT_MS));
        let run = self.start(Start { timeout_ms, ..start }, None, context)?;
        // The character was standing still until the agent said what it should do next.
        if layer != Layer::Meeting {
            self.idle_until_ms = 0;
        }
        if layer == Layer::Short {
            self.end_repeated_reflex(context);
        }
        Ok(run)
    }

    fn cancel(&mut self, layer: Option<Layer>, context: &mut EpochContext) -> Result<u32, CommandError> {
        let is_meeting = context.state().phase == Phase::Meeting;
        let is_meant = |candidate: Layer| match (layer, candidate) {
            (_, Layer::Fallback) => false,
            (Some(named), _) => named == candidate,
            // An agent that stops its character's walk does not mean to lose its voice too.
            (None, Layer::Meeting) => is_meeting,
            (None, _) => true,
        };
        let job = self.jobs.iter().flatten().find(|job| is_meant(job.spec.layer));
        let job = job.ok_or(CommandError::NothingToCancel)?;
        let (layer, run) = (job.spec.layer, job.spec.run);
        if let Some(trigger) = job.trigger {
            let now_ms = context.now_ms();
            context.modules[trigger].pacing.reflex_cancelled(now_ms);
        }
        self.end(layer, JobEnd::cancelled("by_command"), context);
        Ok(run)
    }
}
