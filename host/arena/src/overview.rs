use ccl_game::{Emergency, Meeting, Name, Phase, Point, Role, Seat, Sighting, TaskProgress};
use serde::{Deserialize, Serialize};

use crate::player::{Life, Player};
use crate::{Game, GameResult};

/// The whole game at one moment, secrets included. It is for spectators, never for a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub tick: u32,
    pub phase: Phase,
    pub players: Vec<PlayerOverview>,
    pub bodies: Vec<Sighting>,
    /// The real count, which players see only after a meeting.
    pub task_progress: TaskProgress,
    pub emergency: Option<Emergency>,
    pub meeting: Option<Meeting>,
    pub octopus_time_remaining_secs: Option<f64>,
    pub outcome: Option<GameResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerOverview {
    pub seat: Seat,
    pub role: Role,
    pub alive: bool,
    #[serde(flatten)]
    pub at: Point,
    pub room: Name,
    pub doing_task: bool,
}

impl Game {
    pub fn overview(&self) -> Overview {
        let world = &self.world;
        let players = world.players.iter().map(|player| PlayerOverview {
            seat: player.seat,
            role: player.role,
            alive: player.is_alive(),
            at: player.at,
            room: player.room.clone(),
            doing_task: player.working_on().is_some(),
        });
        let bodies = world.players.iter().filter(|player| player.life == Life::Body);
        Overview {
            tick: world.tick,
            phase: self.phase(),
            players: players.collect(),
            bodies: bodies.map(Player::sighting).collect(),
            task_progress: TaskProgress { completed: world.tasks_done, goal: self.task_goal() },
            emergency: self.emergency_view(),
            meeting: self.meeting_view(),
            octopus_time_remaining_secs: world.octopus_win_tick.map(|tick| self.secs_until(tick)),
            outcome: world.outcome.clone(),
        }
    }
}
