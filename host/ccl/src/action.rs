use ccl_game::{Action as Inner, Request};

use crate::{Point, Seat};

/// What a player can ask of the game. Give it to [`Game::send`](crate::Game::send).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Action(pub(crate) Request);

/// Links a sent action to its outcome.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ActionId(pub(crate) String);

/// What came of an action.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// The game took it.
    #[non_exhaustive]
    Accepted {
        /// How long the move or task will take.
        duration_secs: Option<f64>,
    },
    /// It changed nothing. The reason is a name such as `on_cooldown` or `not_your_turn`.
    Refused(String),
    /// It was sent and no answer came, so it acted once or not at all.
    Unknown,
}

impl Action {
    /// Walks to a point by the shortest way. It interrupts a move or a task.
    pub fn move_to(to: Point) -> Self {
        Self(Inner::move_to(to.inner()).into())
    }

    /// Like [`move_to`](Self::move_to), but stops when another player comes into view.
    pub fn move_until_player(to: Point) -> Self {
        Self(Inner::Move { to: to.inner(), stop_on_player: true }.into())
    }

    /// Ends a move or a task.
    pub fn stop() -> Self {
        Self(Inner::Stop.into())
    }

    /// Begins a task, a sabotage or an emergency's repair, from within the task range.
    pub fn task(name: &str) -> Self {
        Self(Inner::Task { name: name.into() }.into())
    }

    /// Kills a player within the kill range.
    pub fn kill(seat: Seat) -> Self {
        Self(Inner::Kill { seat }.into())
    }

    /// Reports a body in view, which begins a meeting.
    pub fn report() -> Self {
        Self(Inner::Report.into())
    }

    /// Begins an emergency. For a crab who has completed a sabotage.
    pub fn trigger_alarm() -> Self {
        Self(Inner::TriggerAlarm.into())
    }

    /// Speaks up to 100 characters to those in earshot, or up to 300 on one's turn in a meeting.
    pub fn speak(text: impl Into<String>) -> Self {
        Self(Inner::speech(text).into())
    }

    /// Passes one's turn to speak.
    pub fn pass() -> Self {
        Self(Inner::Skip.into())
    }

    /// Votes to exile a player.
    pub fn vote(seat: Seat) -> Self {
        Self(Inner::Vote { seat: Some(seat) }.into())
    }

    /// Votes to exile nobody.
    pub fn vote_skip() -> Self {
        Self(Inner::Vote { seat: None }.into())
    }

    /// Tells spectators a thought, and does nothing else. Not in a meeting.
    pub fn think(thought: impl Into<String>) -> Self {
        Self(Inner::Think.into()).with_thought(thought)
    }

    /// Adds a thought that only spectators see.
    pub fn with_thought(mut self, thought: impl Into<String>) -> Self {
        self.0.thinking = Some(thought.into());
        self
    }
}

impl Outcome {
    pub(crate) fn new(outcome: ccl_client::ActionResult) -> Self {
        match outcome {
            ccl_client::ActionResult::Accepted(done) => Self::Accepted { duration_secs: done.duration_secs },
            ccl_client::ActionResult::Refused(reason) => Self::Refused(reason),
            ccl_client::ActionResult::Unknown => Self::Unknown,
        }
    }
}
