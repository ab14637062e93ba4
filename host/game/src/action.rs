use serde::{Deserialize, Serialize};

use crate::{Name, Point, Seat};

/// What a player can ask of the game. Other players are named by seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    Move {
        #[serde(flatten)]
        to: Point,
        stop_on_player: bool,
    },
    Stop,
    Task {
        name: Name,
    },
    Kill {
        seat: Seat,
    },
    Report,
    TriggerAlarm,
    Speech {
        text: String,
        audio_url: Option<String>,
    },
    /// Passes one's turn to speak.
    Skip,
    /// No seat is a vote to skip.
    Vote {
        seat: Option<Seat>,
    },
    /// Does nothing but carry a request's thinking.
    Think,
}

/// An Action, with the thought behind it, which only spectators see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thinking: Option<String>,
}

/// What a manifest asks for, and a grant allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    Move,
    Task,
    Kill,
    Report,
    TriggerAlarm,
    Speech,
    Vote,
    Think,
}

impl Action {
    /// The longest speech, in characters, while wandering.
    pub const WANDERING_SPEECH_CHARS: usize = 100;
    /// The longest speech, in characters, in a meeting.
    pub const MEETING_SPEECH_CHARS: usize = 300;
    /// How many Actions one seat may send.
    pub const MAX_PER_SEC: usize = 20;

    pub const fn move_to(to: Point) -> Self {
        Self::Move { to, stop_on_player: false }
    }

    pub fn speech(text: impl Into<String>) -> Self {
        Self::Speech { text: text.into(), audio_url: None }
    }

    pub const fn kind(&self) -> &'static str {
        match self {
            Self::Stop => "stop",
            Self::Skip => "skip",
            _ => self.permission().id(),
        }
    }

    pub const fn permission(&self) -> Permission {
        match self {
            Self::Move { .. } | Self::Stop => Permission::Move,
            Self::Task { .. } => Permission::Task,
            Self::Kill { .. } => Permission::Kill,
            Self::Report => Permission::Report,
            Self::TriggerAlarm => Permission::TriggerAlarm,
            Self::Speech { .. } | Self::Skip => Permission::Speech,
            Self::Vote { .. } => Permission::Vote,
            Self::Think => Permission::Think,
        }
    }
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        Self { action, thinking: None }
    }
}

impl Permission {
    pub const fn id(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Task => "task",
            Self::Kill => "kill",
            Self::Report => "report",
            Self::TriggerAlarm => "trigger_alarm",
            Self::Speech => "speech",
            Self::Vote => "vote",
            Self::Think => "think",
        }
    }
}
