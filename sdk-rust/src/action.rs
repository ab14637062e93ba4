use crate::{Point, Seat};

/// A request to act. The manifest's `actions` must allow it.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Action {
    pub(crate) kind: &'static str,
    pub(crate) seat: Option<Seat>,
    pub(crate) goal: Option<Point>,
    pub(crate) text: Option<String>,
    pub(crate) thinking: Option<String>,
    pub(crate) stop_on_player: bool,
}

impl Action {
    const fn bare(kind: &'static str) -> Self {
        Self { kind, seat: None, goal: None, text: None, thinking: None, stop_on_player: false }
    }

    /// Walks to `goal` by the shortest way.
    pub fn move_to(goal: Point) -> Self {
        Self { goal: Some(goal), ..Self::bare("move") }
    }

    /// Like [`Self::move_to`], but stops when another player comes into view.
    pub fn move_until_player(goal: Point) -> Self {
        Self { stop_on_player: true, ..Self::move_to(goal) }
    }

    /// Ends the move or task. Allowed by `move`.
    pub const fn stop() -> Self {
        Self::bare("stop")
    }

    /// Does a task, a sabotage or the emergency, within `task_range` of its site.
    pub fn task(name: impl Into<String>) -> Self {
        Self { text: Some(name.into()), ..Self::bare("task") }
    }

    /// Kills a player within `kill_range`.
    pub fn kill(seat: Seat) -> Self {
        Self { seat: Some(seat), ..Self::bare("kill") }
    }

    /// Reports a body in view, which starts a meeting.
    pub const fn report() -> Self {
        Self::bare("report")
    }

    /// Starts an emergency, once a sabotage is done.
    pub const fn trigger_alarm() -> Self {
        Self::bare("trigger_alarm")
    }

    /// Says up to 300 characters on one's turn in a meeting, or 100 while wandering.
    pub fn speech(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::bare("speech") }
    }

    /// Passes one's turn to speak. Allowed by `speech`.
    pub const fn skip() -> Self {
        Self::bare("skip")
    }

    /// Votes to exile a seat, or with `None` to exile nobody.
    pub fn vote(seat: Option<Seat>) -> Self {
        Self { seat, ..Self::bare("vote") }
    }

    /// Shows a thought to spectators, while wandering.
    pub fn think(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::bare("think") }
    }

    /// Adds the thought behind it, which only spectators see.
    pub fn with_thinking(self, thinking: impl Into<String>) -> Self {
        Self { thinking: Some(thinking.into()), ..self }
    }

    /// Its name on the wire, such as `move`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// Whom a kill or a vote is aimed at.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// Where a move goes.
    pub fn goal(&self) -> Option<Point> {
        self.goal
    }

    /// A task's name, or the words of a speech or thought.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// What [`Self::with_thinking`] added.
    pub fn thinking(&self) -> Option<&str> {
        self.thinking.as_deref()
    }
}
