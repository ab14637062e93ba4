//! Small jobs to build a Behavior from.
//!
//! A step is called on each frame until it completes or fails. It sends no repeats, sleeps while it
//! waits, and picks up from wherever the player is if something else had control meanwhile.

mod combine;
mod danger;
mod tasks;
mod walk;

pub use combine::{Steps, repeat, selector, sequence};
pub use danger::{flee, kill, report_body, witnesses};
pub use tasks::{do_task, do_tasks, fake_task, fake_tasks, pretend_at, sabotage, trigger_alarm};
pub use walk::{follow, patrol, wait, walk_to, walk_to_room};

use crate::{Action, Decision, Frame, Sleep};

/// A job that takes several frames. Any `FnMut(&Frame) -> Decision` is one.
pub trait Step {
    /// What to do on this frame. A step that fails may set a sleep, to tell a [`selector`] when it
    /// is worth trying again.
    fn step(&mut self, frame: &Frame) -> Decision;

    /// Hides its type, so that it can be kept in a field.
    fn boxed(self) -> Box<dyn Step>
    where
        Self: Sized + 'static,
    {
        Box::new(self)
    }
}

impl<F: FnMut(&Frame) -> Decision> Step for F {
    fn step(&mut self, frame: &Frame) -> Decision {
        self(frame)
    }
}

impl Step for Box<dyn Step> {
    fn step(&mut self, frame: &Frame) -> Decision {
        (**self).step(frame)
    }
}

/// A step looks again after this long, in case a server lost its Action.
const RECHECK_SECS: f64 = 3.0;

/// Sleeps until the player's move or task is over.
fn busy(frame: &Frame) -> Decision {
    Decision::asleep(Sleep::for_secs(frame, RECHECK_SECS).or_event(&["activity_ended", "action_refused"]))
}

/// Sends the Action, unless the last of its kind was refused for a reason that would hold again.
fn attempt(frame: &Frame, action: Action) -> Decision {
    match frame.refusal(action.kind()) {
        Some(reason) if !matches!(&*reason, "repeat" | "rate_limited" | "wrong_phase") => {
            Decision::failed(reason).with_sleep(Sleep::for_secs(frame, RECHECK_SECS))
        }
        _ => busy(frame).with_action(action),
    }
}

/// Fails, until one of these events makes it worth another try.
fn not_now(reason: &str, events: &[&'static str]) -> Decision {
    Decision::failed(reason).with_sleep(Sleep::until_event(events))
}

/// Completes, and leaves no walk behind.
fn halt(frame: &Frame) -> Decision {
    if frame.is_moving() { Decision::completed().with_action(Action::stop()) } else { Decision::completed() }
}
