//! What this player knows beyond the frame. Every call costs fuel, and none blocks.

use std::sync::OnceLock;

pub use crate::claims::{Claim, ClaimKind, read_claims};
use crate::{Event, Point, Seat, TaskKind, host, names};

/// A room of the map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// Such as `kitchen`.
    pub id: String,
    /// A walkable point well inside it.
    pub centre: Point,
    /// Its corners.
    pub outline: Vec<Point>,
    /// The rooms that a corridor or a door leads to.
    pub neighbours: Vec<String>,
}

/// A place where a task is done, by this player or another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaskSite {
    /// The task's name.
    pub name: String,
    /// Who it is for.
    pub kind: TaskKind,
    /// The room's id.
    pub room: String,
    /// Where it is done.
    pub at: Point,
}

/// Someone in the game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// Their number.
    pub seat: Seat,
    /// Their own choice of text.
    pub name: String,
    /// True until this player learns otherwise.
    pub alive: bool,
}

/// When and where a seat was last in view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LastSeen {
    /// Where.
    pub at: Point,
    /// The room's id, or `hallway`.
    pub room: &'static str,
    /// Game time.
    pub time_ms: u32,
}

/// The numbers in the rules that a player plans with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranges {
    /// In units a second.
    pub speed: f64,
    /// How far a player sees, where no wall is in the way.
    pub vision_radius: f64,
    /// How far a player hears.
    pub audio_radius: f64,
    /// How near a victim must be.
    pub kill_range: f64,
    /// How near a task's site must be.
    pub task_range: f64,
    /// The wait between kills.
    pub kill_cooldown_secs: f64,
    /// The length of a tick.
    pub tick_ms: f64,
}

/// An instance lives for one game, so it fetches the map and rules once. A test process does not.
fn fixed<T>(cell: &'static OnceLock<T>, fetch: fn() -> T) -> &'static T {
    if cfg!(target_arch = "wasm32") { cell.get_or_init(fetch) } else { Box::leak(Box::new(fetch())) }
}

/// Every room but the corridors. Only the first call costs anything.
pub fn rooms() -> &'static [Room] {
    static ROOMS: OnceLock<Vec<Room>> = OnceLock::new();
    fixed(&ROOMS, host::rooms).as_slice()
}

/// The room with this id.
pub fn room(id: &str) -> Option<&'static Room> {
    rooms().iter().find(|room| room.id == id)
}

/// Every task's site. Only the first call costs anything.
pub fn task_sites() -> &'static [TaskSite] {
    static SITES: OnceLock<Vec<TaskSite>> = OnceLock::new();
    fixed(&SITES, host::task_sites).as_slice()
}

/// The site of the task with this name.
pub fn task_site(name: &str) -> Option<&'static TaskSite> {
    task_sites().iter().find(|site| site.name == name)
}

/// Speed, radii and cooldown. Only the first call costs anything.
pub fn ranges() -> &'static Ranges {
    static RANGES: OnceLock<Ranges> = OnceLock::new();
    fixed(&RANGES, || {
        let known = |name| rule(name).expect("every ccl has this rule");
        Ranges {
            speed: known("speed"),
            vision_radius: known("vision_radius"),
            audio_radius: known("audio_radius"),
            kill_range: known("kill_range"),
            task_range: known("task_range"),
            kill_cooldown_secs: known("kill_cooldown_secs"),
            tick_ms: known("tick_ms"),
        }
    })
}

/// A number in the rules by its name, which may be newer than [`Ranges`].
pub fn rule(name: &str) -> Option<f64> {
    host::rule(name)
}

/// A room's id, `hallway` in a corridor, and `None` in a wall.
pub fn room_at(at: Point) -> Option<&'static str> {
    host::room_at(at.x, at.y).map(names::name)
}

/// Whether a player can stand there.
pub fn walkable(at: Point) -> bool {
    host::walkable(at.x, at.y)
}

/// The corners of the shortest walk, ending with its goal.
pub fn route(from: Point, to: Point) -> Option<Vec<Point>> {
    host::route(from, to)
}

/// The length of the shortest walk.
pub fn walking_distance(from: Point, to: Point) -> Option<f64> {
    host::walking_distance(from.x, from.y, to.x, to.y)
}

/// Whether no wall is between two points, however far apart they are.
pub fn line_of_sight(from: Point, to: Point) -> bool {
    host::line_of_sight(from.x, from.y, to.x, to.y)
}

/// Everyone in the game, by seat.
pub fn players() -> Vec<Player> {
    host::players()
}

/// The player in this seat, if there is such a seat.
pub fn player(seat: Seat) -> Option<Player> {
    players().into_iter().find(|player| player.seat == seat)
}

/// The other seats known to be on this player's side.
pub fn teammates() -> Vec<Seat> {
    host::teammates()
}

/// `None` when there is no limit, and 0 for a role that cannot kill.
pub fn kills_left() -> Option<u32> {
    host::kills_left()
}

/// Whether a sabotage is done, so that the alarm may be triggered.
pub fn alarm_ready() -> bool {
    host::alarm_ready()
}

/// Kept by the host on every tick, so it holds what a sleeping module missed.
pub fn last_seen(seat: Seat) -> Option<LastSeen> {
    host::last_seen(seat)
}

/// The newest events that this module may see, oldest first.
pub fn recent_events(most: u32) -> Vec<Event> {
    host::recent_events(most)
}

/// Game time, which starts at 0.
pub fn now_ms() -> u32 {
    host::now_ms()
}

/// At least 0 and below 1, from this instance's seed, so a replay gets the same numbers.
pub fn random() -> f64 {
    host::random()
}

/// One of the items, at random.
pub fn choose<T>(items: &[T]) -> Option<&T> {
    items.get((random() * items.len() as f64) as usize)
}
