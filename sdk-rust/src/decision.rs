use serde::Serialize;

use crate::{Action, Sleep};

/// Whether a Behavior or a step goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It wants to be called again.
    #[default]
    Running,
    /// Its job is done.
    Completed,
    /// Its job cannot be done.
    Failed,
}

/// What a Behavior or a step does on one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Decision {
    /// At most 8, sent in order.
    pub actions: Vec<Action>,
    /// Anything but `Running` ends the Behavior.
    pub status: Status,
    /// Tells the agent why it ended.
    pub reason: Option<String>,
    /// JSON for the agent, when it ends.
    pub result: Option<String>,
    /// `None` asks to be called on the next tick.
    pub sleep: Option<Sleep>,
}

impl Decision {
    /// Does nothing, and goes on.
    pub fn running() -> Self {
        Self::default()
    }

    /// Does one thing, and goes on.
    pub fn act(action: Action) -> Self {
        Self::running().with_action(action)
    }

    /// Does nothing, and sleeps.
    pub fn asleep(sleep: Sleep) -> Self {
        Self::running().with_sleep(sleep)
    }

    /// Ends well.
    pub fn completed() -> Self {
        Self { status: Status::Completed, ..Self::default() }
    }

    /// Ends badly. By custom the reason is a `snake_case` word that an agent can match.
    pub fn failed(reason: impl Into<String>) -> Self {
        Self { status: Status::Failed, ..Self::default() }.with_reason(reason)
    }

    /// Adds an Action.
    pub fn with_action(mut self, action: Action) -> Self {
        self.actions.push(action);
        self
    }

    /// Sets the reason.
    pub fn with_reason(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    /// Sets the result. Panics if it cannot be written as JSON.
    #[track_caller]
    pub fn with_result(self, result: impl Serialize) -> Self {
        Self { result: Some(crate::to_json(&result)), ..self }
    }

    /// Sets the sleep.
    pub fn with_sleep(self, sleep: Sleep) -> Self {
        Self { sleep: Some(sleep), ..self }
    }

    /// Shortens the sleep, if there is one, so that it also ends when `wake` would.
    pub fn or_wake(self, wake: Sleep) -> Self {
        Self { sleep: self.sleep.map(|sleep| sleep.or(wake)), ..self }
    }

    /// Whether the status is `Running`.
    pub fn is_running(&self) -> bool {
        self.status == Status::Running
    }
}
