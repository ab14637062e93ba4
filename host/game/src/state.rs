use serde::{Deserialize, Serialize};

use crate::{Name, Point, Seat};

/// All that one player can see at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub tick: u32,
    pub phase: Phase,
    pub you: You,
    pub players: Vec<Sighting>,
    pub bodies: Vec<Sighting>,
    pub tasks: Vec<Task>,
    pub emergency: Option<Emergency>,
    pub task_progress: TaskProgress,
    pub meeting: Option<Meeting>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Wandering,
    Meeting,
    GameOver,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct You {
    pub seat: Seat,
    pub role: Name,
    pub faction: Name,
    pub alive: bool,
    #[serde(flatten)]
    pub at: Point,
    pub room: Name,
    pub moving: bool,
    pub doing_task: bool,
    /// Of the move or task.
    pub remaining_secs: Option<f64>,
    /// None for a role that cannot kill.
    pub kill_cooldown_secs: Option<f64>,
    /// None when there is no limit.
    pub kills_left: Option<u32>,
    pub alarm_ready: bool,
}

/// A player or a body in view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub seat: Seat,
    #[serde(flatten)]
    pub at: Point,
    pub room: Name,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub name: Name,
    #[serde(flatten)]
    pub at: Point,
    pub room: Name,
    pub completed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emergency {
    pub task_name: Name,
    pub remaining_secs: f64,
    #[serde(flatten)]
    pub at: Point,
    pub room: Name,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskProgress {
    pub completed: u32,
    pub goal: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Meeting {
    pub sub_phase: SubPhase,
    pub speaker: Option<Seat>,
    pub alive: Vec<Seat>,
    /// Of the turn or the vote.
    pub remaining_secs: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SubPhase {
    Speech,
    Vote,
}

impl State {
    pub fn is_your_turn(&self) -> bool {
        self.meeting.as_ref().is_some_and(|meeting| meeting.speaker == Some(self.you.seat))
    }

    pub fn is_voting(&self) -> bool {
        self.meeting.as_ref().is_some_and(|meeting| meeting.sub_phase == SubPhase::Vote)
    }

    /// Whether the player can still do anything in this game.
    pub fn is_in_play(&self) -> bool {
        self.you.alive && self.phase != Phase::GameOver
    }
}

impl Phase {
    pub const fn id(self) -> &'static str {
        match self {
            Self::Wandering => "wandering",
            Self::Meeting => "meeting",
            Self::GameOver => "game_over",
        }
    }
}

impl SubPhase {
    pub const fn id(self) -> &'static str {
        match self {
            Self::Speech => "speech",
            Self::Vote => "vote",
        }
    }
}
