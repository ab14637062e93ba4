//! The three kinds of module.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Decision, Frame, Sleep, to_json};

/// Decides what the player does. It gets no receipt for an Action: later frames tell what happened,
/// and [`Frame::refusal`] what did not.
pub trait Behavior: 'static {
    /// Mirrors `[inputs]` in the manifest.
    type Inputs: DeserializeOwned;

    /// Called once, with the manifest's defaults filled in. [`crate::read`] already works.
    fn start(inputs: Self::Inputs) -> Self;

    /// Called at most once a tick, while it is in control and awake.
    fn decide(&mut self, frame: &Frame) -> Decision;
}

/// Turns consecutive frames into `visual.*` events, for Behaviors and the agent.
pub trait Perception: 'static {
    /// Mirrors `[inputs]` in the manifest.
    type Inputs: DeserializeOwned;

    /// Called once, with the manifest's defaults filled in. [`crate::read`] already works.
    fn start(inputs: Self::Inputs) -> Self;

    /// Called at most once a tick, while the player lives and the module is awake.
    fn observe(&mut self, frame: &Frame) -> Observation;
}

/// Asks for the one Behavior that its manifest binds, as a reflex.
pub trait Trigger: 'static {
    /// Mirrors `[inputs]` in the manifest.
    type Inputs: DeserializeOwned;

    /// Called once, with the manifest's defaults filled in. [`crate::read`] already works.
    fn start(inputs: Self::Inputs) -> Self;

    /// Called at most once a tick, while the player lives and the module is awake.
    fn evaluate(&mut self, frame: &Frame) -> Evaluation;
}

/// The inputs of a module that takes none: `{}`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoInputs {}

/// What a Perception makes of one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Observation {
    /// At most 32.
    pub events: Vec<VisualEvent>,
    /// `None` asks to be called on the next tick.
    pub sleep: Option<Sleep>,
}

/// An event from a Perception.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VisualEvent {
    /// As the manifest declares it.
    pub kind: &'static str,
    /// A JSON object.
    pub payload: String,
}

impl Observation {
    /// No events yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an event. Panics if the payload cannot be written as JSON.
    #[track_caller]
    pub fn emit(&mut self, kind: &'static str, payload: impl Serialize) {
        self.events.push(VisualEvent { kind, payload: to_json(&payload) });
    }

    /// Sets the sleep.
    pub fn with_sleep(self, sleep: Sleep) -> Self {
        Self { sleep: Some(sleep), ..self }
    }
}

/// What a Trigger makes of one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Evaluation {
    /// If it fires, the Behavior's inputs as a JSON object.
    pub inputs: Option<String>,
    /// `None` asks to be called on the next tick.
    pub sleep: Option<Sleep>,
}

impl Evaluation {
    /// Leaves the Behavior be.
    pub fn pass() -> Self {
        Self::default()
    }

    /// Asks for the Behavior, with these inputs. Panics if they cannot be written as JSON.
    #[track_caller]
    pub fn fire(inputs: impl Serialize) -> Self {
        Self { inputs: Some(to_json(&inputs)), sleep: None }
    }

    /// Sets the sleep.
    pub fn with_sleep(self, sleep: Sleep) -> Self {
        Self { sleep: Some(sleep), ..self }
    }
}
