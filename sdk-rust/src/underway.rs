//! A frame says that the player is walking, but not where to. This remembers what a Behavior asked
//! for, so that steps need no memory of their own and never send a repeat.

use crate::{Action, Decision, Frame};

/// A remote server may take this long to show an Action in a frame.
const ECHO_MS: u32 = 500;

#[derive(Debug, Default)]
pub(crate) struct Underway {
    action: Option<Action>,
    sent_ms: u32,
}

impl Underway {
    pub(crate) fn around(&mut self, mut frame: Frame, decide: impl FnOnce(&Frame) -> Decision) -> Decision {
        frame.underway = self.action.take().filter(|action| self.goes_on(action, &frame));
        let decision = decide(&frame);
        self.action = frame.underway.take();
        for action in &decision.actions {
            match action.kind {
                "move" | "task" => *self = Self { action: Some(action.clone()), sent_ms: frame.now_ms() },
                "stop" | "kill" | "report" => self.action = None,
                _ => {}
            }
        }
        decision
    }

    fn goes_on(&self, action: &Action, frame: &Frame) -> bool {
        let shown = if action.kind == "move" { frame.is_moving() } else { frame.is_doing_task() };
        let awaited = || frame.now_ms() < self.sent_ms + ECHO_MS && frame.event("activity_ended").is_none();
        !frame.resumed
            && (shown || awaited())
            && frame.refusal(action.kind).is_none_or(|reason| reason == "repeat")
    }
}
