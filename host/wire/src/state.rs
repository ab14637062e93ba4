mod read;
mod write;

use ccl_game::{self as game, Faction, Name, Phase, Point, Role, Seat, Setup, SubPhase};
use serde::{Deserialize, Serialize};

/// This is far more than any known game has. A seat's number sizes a list, so it needs a bound.
const MAX_SEATS: Seat = 64;
const COMPLETED: &str = "completed";

/// A state, less its `new_events`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub tick: u32,
    phase: Name,
    you: You,
    visible_players: Vec<Sighting>,
    #[serde(skip_serializing)]
    players: Vec<Sighting>,
    nearby_corpses: Vec<Sighting>,
    #[serde(skip_serializing)]
    corpses: Vec<Sighting>,
    your_tasks: Vec<Task>,
    emergency: Option<Emergency>,
    task_progress: Progress,
    all_players: Vec<Player>,
    meeting: Option<Meeting>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct You {
    name: String,
    seat: Seat,
    role: Name,
    faction: Name,
    is_alive: Option<bool>,
    x: f64,
    y: f64,
    room: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    kill_cooldown_secs: Option<f64>,
    currently_moving: bool,
    doing_task: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    remaining_secs: Option<f64>,
    /// An extension to the published protocol.
    kills_left: Option<u32>,
    /// An extension to the published protocol.
    alarm_ready: Option<bool>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Player {
    name: String,
    seat: Seat,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Sighting {
    name: String,
    seat: Option<Seat>,
    x: f64,
    y: f64,
    room: Name,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Task {
    name: Name,
    x: f64,
    y: f64,
    room: Name,
    status: Name,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Emergency {
    task_name: Name,
    remaining_secs: f64,
    x: Option<f64>,
    y: Option<f64>,
    room: Name,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Progress {
    completed: u32,
    goal: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Meeting {
    sub_phase: Name,
    current_speaker: Option<String>,
    alive_players: Vec<Player>,
    remaining_secs: Option<f64>,
}
