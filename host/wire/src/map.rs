use std::sync::Arc;

use ccl_game::map::{MapError, Plan, RoomPlan, TaskKind, TaskPlan};
use ccl_game::{Faction, Map, Name, Point, Ranges, Setup};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::state::Task;

/// The published guide gives no numbers, so these stand in for a server that tells none.
const ASSUMED_RANGES: Ranges = Ranges {
    tick_ms: 100,
    speed: 100.0,
    vision_radius: 300.0,
    audio_radius: 450.0,
    kill_range: 100.0,
    task_range: 100.0,
    kill_cooldown_secs: 30.0,
    task_secs: None,
};

/// The reply of `/game/map`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GameMap {
    rooms: Vec<Room>,
    your_tasks: Vec<Task>,
    all_task_locations: Vec<Site>,
    /// An extension to the published protocol.
    ranges: Value,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Room {
    id: Name,
    /// A point reads from `[x, y]` and from `{x, y}` alike.
    polygon: Vec<Value>,
    task_locations: serde_json::Map<String, Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Site {
    name: Name,
    x: f64,
    y: f64,
    room: Name,
    faction: Name,
    /// An extension to the published protocol.
    kind: Name,
}

impl GameMap {
    pub fn new(setup: &Setup, tasks: &[ccl_game::Task]) -> Self {
        let rooms = setup.map.plan().rooms.iter().map(|room| Room {
            id: room.id.clone(),
            polygon: room.polygon.iter().map(|corner| json!(corner)).collect(),
            task_locations: room.tasks.iter().map(|task| (task.name.to_string(), json!(task.at))).collect(),
        });
        let sites = setup.map.tasks().iter().map(|site| Site {
            name: site.name.clone(),
            x: site.at.x,
            y: site.at.y,
            room: site.room.clone(),
            faction: if site.kind == TaskKind::Sabotage { Faction::Crab } else { Faction::Lobster }
                .id()
                .into(),
            kind: site.kind.id().into(),
        });
        Self {
            rooms: rooms.collect(),
            your_tasks: tasks.iter().map(Task::from).collect(),
            all_task_locations: sites.collect(),
            ranges: json!(setup.ranges),
        }
    }

    /// Converts the map to a setup. The names come with the first state, so they are left empty.
    pub fn to_setup(&self) -> Result<Setup, MapError> {
        let rooms = self.rooms.iter().map(|room| self.plan(room)).filter(|room| room.polygon.len() >= 3);
        let map = Arc::new(Map::new(Plan { rooms: rooms.collect() })?);
        Ok(Setup { map, ranges: self.ranges(), names: Vec::new() })
    }

    fn plan(&self, room: &Room) -> RoomPlan {
        let tasks = room.task_locations.iter().filter_map(|(name, at)| {
            let at = pair(at)?;
            Some(TaskPlan { name: name.into(), at, kind: self.kind_of(name, at) })
        });
        RoomPlan {
            id: room.id.clone(),
            polygon: room.polygon.iter().filter_map(pair).collect(),
            tasks: tasks.collect(),
        }
    }

    fn kind_of(&self, name: &str, at: [f64; 2]) -> TaskKind {
        let is_same_site =
            |site: &&Site| site.name == name || (site.name.is_empty() && [site.x, site.y] == at);
        match self.all_task_locations.iter().find(is_same_site) {
            Some(site) if site.kind == TaskKind::Emergency.id() => TaskKind::Emergency,
            Some(site) if site.faction.eq_ignore_ascii_case(Faction::Crab.id()) => TaskKind::Sabotage,
            _ => TaskKind::Task,
        }
    }

    fn ranges(&self) -> Ranges {
        let given = |name: &str, assumed: f64| self.ranges[name].as_f64().unwrap_or(assumed);
        Ranges {
            tick_ms: (given("tick_ms", ASSUMED_RANGES.tick_ms.into()) as u32).max(1),
            speed: given("speed", ASSUMED_RANGES.speed),
            vision_radius: given("vision_radius", ASSUMED_RANGES.vision_radius),
            audio_radius: given("audio_radius", ASSUMED_RANGES.audio_radius),
            kill_range: given("kill_range", ASSUMED_RANGES.kill_range),
            task_range: given("task_range", ASSUMED_RANGES.task_range),
            kill_cooldown_secs: given("kill_cooldown_secs", ASSUMED_RANGES.kill_cooldown_secs),
            task_secs: self.ranges["task_secs"].as_f64(),
        }
    }
}

fn pair(value: &Value) -> Option<[f64; 2]> {
    Point::deserialize(value).ok().map(|point| [point.x, point.y])
}
