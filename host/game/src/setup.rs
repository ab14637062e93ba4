use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Map, Seat};

/// What every player knows from the start, and never changes in a game.
#[derive(Clone, Debug)]
pub struct Setup {
    pub map: Arc<Map>,
    pub ranges: Ranges,
    /// By seat, from seat 1.
    pub names: Vec<String>,
}

/// The numbers in the rules that a player needs in order to plan.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ranges {
    pub tick_ms: u32,
    /// In units a second.
    pub speed: f64,
    pub vision_radius: f64,
    pub audio_radius: f64,
    pub kill_range: f64,
    pub task_range: f64,
    pub kill_cooldown_secs: f64,
    /// How long a task takes. Not every server tells it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task_secs: Option<f64>,
}

impl Setup {
    pub fn seats(&self) -> std::ops::RangeInclusive<Seat> {
        1..=self.names.len() as Seat
    }

    pub fn name(&self, seat: Seat) -> Option<&str> {
        self.names.get((seat as usize).checked_sub(1)?).map(String::as_str)
    }

    pub fn seat_of(&self, name: &str) -> Option<Seat> {
        self.names.iter().position(|known| known == name).map(|index| index as Seat + 1)
    }
}

impl Ranges {
    pub fn by_name(&self, name: &str) -> Option<f64> {
        Some(match name {
            "tick_ms" => self.tick_ms.into(),
            "speed" => self.speed,
            "vision_radius" => self.vision_radius,
            "audio_radius" => self.audio_radius,
            "kill_range" => self.kill_range,
            "task_range" => self.task_range,
            "kill_cooldown_secs" => self.kill_cooldown_secs,
            "task_secs" => self.task_secs?,
            _ => return None,
        })
    }
}
