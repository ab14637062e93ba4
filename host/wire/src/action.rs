use ccl_game::{self as game, Point, Request, Setup};
use serde::{Deserialize, Serialize};

const SKIP_VOTE: &str = "skip";
const UNKNOWN_TARGET: &str = "unknown_target";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    #[serde(flatten)]
    verb: Verb,
    #[serde(skip_serializing_if = "Option::is_none")]
    thinking_content: Option<String>,
    /// An extension: an action whose id was accepted before gets the same answer, and does nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action_id: Option<String>,
    /// An extension: the action is refused unless this is the meeting under way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meeting_id: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
enum Verb {
    Move {
        target_x: f64,
        target_y: f64,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        stop_on_player: bool,
        /// An extension: stops the player. The target is where the client last saw itself, which may be a
        /// step behind.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        stop: bool,
    },
    Task {
        task_name: game::Name,
    },
    Kill {
        target: String,
    },
    Report,
    TriggerAlarm,
    Skip,
    Speech {
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        audio_url: Option<String>,
    },
    Vote {
        target: String,
    },
    Think,
}

/// What the server tells of an action that it accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Done {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_secs: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<f64>,
}

impl Action {
    /// Converts a request to its wire form, or fails with a refusal's reason. `here` is where the player
    /// stands.
    pub fn new(request: &Request, setup: &Setup, here: Point) -> Result<Self, &'static str> {
        let name = |seat| setup.name(seat).map(str::to_owned).ok_or(UNKNOWN_TARGET);
        let verb = match request.action.clone() {
            game::Action::Move { to, .. } if !(to.x.is_finite() && to.y.is_finite()) => {
                return Err("invalid_position_blocked");
            }
            game::Action::Move { to, stop_on_player } => {
                Verb::Move { target_x: to.x, target_y: to.y, stop_on_player, stop: false }
            }
            game::Action::Stop => {
                Verb::Move { target_x: here.x, target_y: here.y, stop_on_player: false, stop: true }
            }
            game::Action::Task { name } => Verb::Task { task_name: name },
            game::Action::Kill { seat } => Verb::Kill { target: name(seat)? },
            game::Action::Report => Verb::Report,
            game::Action::TriggerAlarm => Verb::TriggerAlarm,
            game::Action::Speech { text, audio_url } => Verb::Speech { text, audio_url },
            game::Action::Skip => Verb::Skip,
            game::Action::Vote { seat } => Verb::Vote { target: seat.map_or(Ok(SKIP_VOTE.into()), name)? },
            game::Action::Think => Verb::Think,
        };
        Ok(Self { verb, thinking_content: request.thinking.clone(), action_id: None, meeting_id: None })
    }

    /// Converts the wire form to a request, or fails with a refusal's reason.
    pub fn into_request(self, setup: &Setup) -> Result<Request, &'static str> {
        let seat = |name: &str| setup.seat_of(name).ok_or(UNKNOWN_TARGET);
        let action = match self.verb {
            Verb::Move { stop: true, .. } => game::Action::Stop,
            Verb::Move { target_x, target_y, stop_on_player, .. } => {
                game::Action::Move { to: Point::new(target_x, target_y), stop_on_player }
            }
            Verb::Task { task_name } => game::Action::Task { name: task_name },
            Verb::Kill { target } => game::Action::Kill { seat: seat(&target)? },
            Verb::Report => game::Action::Report,
            Verb::TriggerAlarm => game::Action::TriggerAlarm,
            Verb::Skip => game::Action::Skip,
            Verb::Speech { text, audio_url } => game::Action::Speech { text, audio_url },
            Verb::Vote { target } if target == SKIP_VOTE => game::Action::Vote { seat: None },
            Verb::Vote { target } => game::Action::Vote { seat: Some(seat(&target)?) },
            Verb::Think => game::Action::Think,
        };
        Ok(Request { action, thinking: self.thinking_content })
    }
}
