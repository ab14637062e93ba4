//! The map: rooms, tasks, and what can be walked or seen between them.

mod box_index;
mod geometry;
mod routes;
#[cfg(test)]
mod tests;
mod walls;

use serde::{Deserialize, Serialize};

use self::box_index::BoxIndex;
use self::geometry::{Bounds, Polygon};
use self::routes::Routes;
use self::walls::Walls;
use crate::{Name, Point};

pub use self::routes::Route;

/// The room id of every corridor.
pub const HALLWAY: &str = "hallway";

/// Finding walls and routes takes time cubic in this, and a map may come from a server.
const MAX_VERTICES: usize = 1000;

/// A map as it is stored and sent. The floor is the union of the rooms' polygons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub rooms: Vec<RoomPlan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoomPlan {
    pub id: Name,
    pub polygon: Vec<[f64; 2]>,
    #[serde(default)]
    pub tasks: Vec<TaskPlan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskPlan {
    pub name: Name,
    pub at: [f64; 2],
    #[serde(default)]
    pub kind: TaskKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskKind {
    #[default]
    Task,
    Sabotage,
    Emergency,
}

#[derive(Debug, thiserror::Error)]
pub enum MapError {
    #[error("the map has no rooms")]
    Empty,
    #[error("the map has {0} corners, and at most {MAX_VERTICES} are allowed")]
    TooLarge(usize),
    #[error("the polygon of room `{0}` needs three or more corners, all finite")]
    BadPolygon(Name),
}

#[derive(Debug)]
pub struct Room {
    pub id: Name,
    pub centre: Point,
    pub outline: Vec<Point>,
    pub neighbours: Vec<Name>,
}

#[derive(Debug)]
pub struct TaskSite {
    pub name: Name,
    pub kind: TaskKind,
    pub room: Name,
    pub at: Point,
}

#[derive(Debug)]
pub struct Map {
    plan: Plan,
    /// Rooms before corridors, so that a doorway counts as its room.
    floor: Vec<(Name, Polygon)>,
    floor_index: BoxIndex,
    rooms: Vec<Room>,
    tasks: Vec<TaskSite>,
    bounds: Bounds,
    walls: Walls,
    routes: Routes,
}

impl Map {
    pub fn new(plan: Plan) -> Result<Self, MapError> {
        let vertices = plan.rooms.iter().map(|room| room.polygon.len()).sum();
        if vertices > MAX_VERTICES {
            return Err(MapError::TooLarge(vertices));
        }
        let mut floor = Vec::new();
        for room in &plan.rooms {
            let polygon = Polygon::new(&room.polygon).ok_or_else(|| MapError::BadPolygon(room.id.clone()))?;
            floor.push((room.id.clone(), polygon));
        }
        floor.sort_by_key(|(id, _)| id == HALLWAY);
        let polygons: Vec<_> = floor.iter().map(|(_, polygon)| polygon).collect();
        let bounds = Bounds::around(polygons.iter().flat_map(|polygon| polygon.corners.iter().copied()))
            .ok_or(MapError::Empty)?;
        let walls = Walls::around(&polygons);
        let rooms: Vec<_> =
            (0..floor.len()).filter(|&index| floor[index].0 != HALLWAY).map(|i| room(&floor, i)).collect();
        let sites = plan.rooms.iter().flat_map(|room| room.tasks.iter().map(move |task| (room, task)));
        let tasks: Vec<_> = sites
            .map(|(room, task)| TaskSite {
                name: task.name.clone(),
                kind: task.kind,
                room: room.id.clone(),
                at: task.at.into(),
            })
            .collect();
        let goals = tasks.iter().map(|task| task.at).chain(rooms.iter().map(|room| room.centre));
        let routes =
            Routes::new(&walls, |point| polygons.iter().any(|polygon| polygon.contains(point)), goals);
        let floor_index = BoxIndex::new(&Vec::from_iter(polygons.iter().map(|polygon| polygon.bounds)));
        Ok(Self { plan, floor, floor_index, rooms, tasks, bounds, walls, routes })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Every room but the corridors.
    pub fn rooms(&self) -> &[Room] {
        &self.rooms
    }

    pub fn room(&self, id: &str) -> Option<&Room> {
        self.rooms.iter().find(|room| room.id == id)
    }

    pub fn tasks(&self) -> &[TaskSite] {
        &self.tasks
    }

    pub fn task(&self, name: &str) -> Option<&TaskSite> {
        self.tasks.iter().find(|task| task.name == name)
    }

    /// Whether the point is inside the rectangle around the map. NaN is not.
    pub fn covers(&self, point: Point) -> bool {
        self.bounds.contains(point)
    }

    pub fn room_at(&self, point: Point) -> Option<&Name> {
        let found =
            self.floor_index.find(&Bounds::near(point, 0.0), |index| self.floor[index].1.contains(point))?;
        Some(&self.floor[found].0)
    }

    pub fn is_walkable(&self, point: Point) -> bool {
        self.room_at(point).is_some() && !self.walls.touch(point)
    }

    pub fn has_line_of_sight(&self, from: Point, to: Point) -> bool {
        self.covers(from) && self.covers(to) && !self.walls.block(from, to)
    }

    /// The shortest walk. It may start right beside a wall, but not end there.
    pub fn route(&self, from: Point, to: Point) -> Option<Route> {
        if self.room_at(from).is_none() || !self.is_walkable(to) {
            return None;
        }
        self.routes.find(&self.walls, from, to)
    }
}

/// A room's neighbours are the rooms reached from it through corridors alone.
fn room(floor: &[(Name, Polygon)], start: usize) -> Room {
    let mut reached = vec![start];
    let mut frontier = vec![start];
    let mut neighbours = Vec::new();
    while let Some(from) = frontier.pop() {
        for (index, (id, polygon)) in floor.iter().enumerate() {
            if !reached.contains(&index) && floor[from].1.meets(polygon) {
                reached.push(index);
                if id == HALLWAY { frontier.push(index) } else { neighbours.push(id.clone()) }
            }
        }
    }
    neighbours.sort();
    let (id, polygon) = &floor[start];
    Room { id: id.clone(), centre: polygon.inner_point(), outline: polygon.corners.clone(), neighbours }
}

impl TaskKind {
    pub const fn id(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Sabotage => "sabotage",
            Self::Emergency => "emergency",
        }
    }
}
