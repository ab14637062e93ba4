use std::sync::Arc;

/// A place on the map, in map units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// The horizontal position, which grows to the right.
    pub x: f64,
    /// The vertical position, which grows downwards.
    pub y: f64,
}

/// The floor of one game.
#[derive(Clone, Debug)]
pub struct Map {
    inner: Arc<ccl_game::Map>,
    rooms: Vec<Room>,
}

/// A room, as opposed to a corridor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// Its name in states and events.
    pub id: String,
    /// A point well inside it.
    pub centre: Point,
    /// The rooms that are reached from it through corridors alone.
    pub neighbours: Vec<String>,
}

/// The numbers in the rules that a player needs in order to plan. Distances are in map units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranges {
    /// The game time between two ticks.
    pub tick_ms: u32,
    /// The walking speed, in units a second.
    pub speed: f64,
    /// How far a player sees, where no wall is in the way.
    pub vision_radius: f64,
    /// How far a player hears.
    pub audio_radius: f64,
    /// How near a killer must be.
    pub kill_range: f64,
    /// How near a task's site a player must be.
    pub task_range: f64,
    /// The time between two kills by one player.
    pub kill_cooldown_secs: f64,
}

impl Point {
    /// The point at these coordinates.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The distance to another point, in a straight line through any wall.
    pub fn distance(self, other: Self) -> f64 {
        self.inner().distance(other.inner())
    }

    pub(crate) const fn of(point: ccl_game::Point) -> Self {
        Self::new(point.x, point.y)
    }

    pub(crate) const fn inner(self) -> ccl_game::Point {
        ccl_game::Point::new(self.x, self.y)
    }
}

impl Map {
    pub(crate) fn new(setup: &ccl_game::Setup) -> Self {
        let rooms = setup.map.rooms().iter().map(|room| Room {
            id: room.id.to_string(),
            centre: Point::of(room.centre),
            neighbours: room.neighbours.iter().map(ToString::to_string).collect(),
        });
        Self { inner: setup.map.clone(), rooms: rooms.collect() }
    }

    /// Every room but the corridors.
    pub fn rooms(&self) -> &[Room] {
        &self.rooms
    }

    /// The id of the room at a point: `hallway` in a corridor, and `None` off the floor.
    pub fn room_at(&self, point: Point) -> Option<&str> {
        self.inner.room_at(point.inner()).map(|id| id.as_str())
    }

    /// Whether a move may end at this point.
    pub fn is_walkable(&self, point: Point) -> bool {
        self.inner.is_walkable(point.inner())
    }

    /// Whether no wall lies between two points, however far apart.
    pub fn has_line_of_sight(&self, from: Point, to: Point) -> bool {
        self.inner.has_line_of_sight(from.inner(), to.inner())
    }
}

impl Ranges {
    pub(crate) fn new(ranges: ccl_game::Ranges) -> Self {
        let ccl_game::Ranges { tick_ms, speed, vision_radius, audio_radius, kill_range, task_range, .. } =
            ranges;
        let kill_cooldown_secs = ranges.kill_cooldown_secs;
        Self { tick_ms, speed, vision_radius, audio_radius, kill_range, task_range, kill_cooldown_secs }
    }
}
