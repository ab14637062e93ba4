//! A scene's side of `read` and `notes`. `wasm::host` has the same functions.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::world::{ROOM_UNITS, ROOMS, SYMBOLS, TICK_MS, room_of, symbol, with_world};
use crate::read::{LastSeen, Player, Room, TaskSite};
use crate::{Claim, Event, Point, Seat};

const SEATS: Seat = 10;
const STORE_BYTES: usize = 64 * 1024;

pub fn name(symbol: u32) -> Option<String> {
    SYMBOLS.with_borrow(|names| names.get(symbol as usize).cloned())
}

pub fn rooms() -> Vec<Room> {
    let room = |index: usize| {
        let at = |x: f64, y: f64| Point::new(index as f64 + x, y) * ROOM_UNITS;
        let beside = (0..ROOMS.len()).filter(|other| other.abs_diff(index) == 1);
        Room {
            id: ROOMS[index].into(),
            centre: at(0.5, 0.5),
            outline: vec![at(0.0, 0.0), at(1.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)],
            neighbours: beside.map(|other| ROOMS[other].into()).collect(),
        }
    };
    (0..ROOMS.len()).map(room).collect()
}

pub fn task_sites() -> Vec<TaskSite> {
    let site = |(name, kind, at)| TaskSite { name, kind, room: room_of(at).unwrap_or_default().into(), at };
    with_world(|world| world.sites.iter().cloned().map(site).collect())
}

pub fn room_at(x: f64, y: f64) -> Option<u32> {
    room_of(Point::new(x, y)).map(symbol)
}

pub fn walkable(x: f64, y: f64) -> bool {
    room_at(x, y).is_some()
}

pub fn line_of_sight(from_x: f64, from_y: f64, to_x: f64, to_y: f64) -> bool {
    walkable(from_x, from_y) && walkable(to_x, to_y)
}

pub fn route(from: Point, to: Point) -> Option<Vec<Point>> {
    line_of_sight(from.x, from.y, to.x, to.y).then(|| vec![to])
}

pub fn walking_distance(from_x: f64, from_y: f64, to_x: f64, to_y: f64) -> Option<f64> {
    let (from, to) = (Point::new(from_x, from_y), Point::new(to_x, to_y));
    route(from, to).map(|_| from.distance(to))
}

pub fn rule(name: &str) -> Option<f64> {
    match name {
        "speed" => Some(120.0),
        "vision_radius" => Some(270.0),
        "audio_radius" => Some(400.0),
        "kill_range" | "task_range" => Some(110.0),
        "kill_cooldown_secs" => Some(20.0),
        "tick_ms" => Some(TICK_MS.into()),
        _ => None,
    }
}

pub fn players() -> Vec<Player> {
    let dead = with_world(|world| world.dead.clone());
    (1..=SEATS)
        .map(|seat| Player { seat, name: format!("player{seat}"), alive: !dead.contains(&seat) })
        .collect()
}

pub fn teammates() -> Vec<Seat> {
    with_world(|world| world.teammates.clone())
}

pub fn kills_left() -> Option<u32> {
    with_world(|world| world.kills_left())
}

pub fn alarm_ready() -> bool {
    with_world(|world| world.alarm_ready)
}

pub fn last_seen(seat: Seat) -> Option<LastSeen> {
    with_world(|world| world.last_seen.get(&seat).copied())
}

pub fn recent_events(most: u32) -> Vec<Event> {
    with_world(|world| {
        let too_old = world.events.len().saturating_sub(most as usize);
        world.events[too_old..].iter().map(|&(event, _)| event).collect()
    })
}

pub fn event_payload(id: u32) -> Option<String> {
    with_world(|world| Some(world.events.get(id as usize)?.1.to_string()))
}

pub fn read_claims(text: &str, _speaker: Seat) -> Vec<Claim> {
    with_world(|world| world.claims.get(text).cloned().unwrap_or_default())
}

pub fn now_ms() -> u32 {
    with_world(|world| world.now_ms)
}

pub fn random() -> f64 {
    let mut hasher = DefaultHasher::new();
    with_world(|world| {
        world.draws += 1;
        world.draws.hash(&mut hasher);
    });
    f64::from(hasher.finish() as u32) / (f64::from(u32::MAX) + 1.0)
}

pub fn log(level: &str, message: &str) {
    with_world(|world| world.log.push(format!("{level}: {message}")));
}

pub fn mark(shape: &str, _: &[Point], label: &str) {
    with_world(|world| world.marks.push(format!("{shape}: {label}")));
}

pub fn store_get(key: &str) -> Option<String> {
    with_world(|world| world.store.get(key).cloned())
}

pub fn store_set(key: &str, value: Option<&str>) -> bool {
    with_world(|world| {
        let Some(value) = value else {
            world.store.remove(key);
            return true;
        };
        let others = world.store.iter().filter(|(other, _)| *other != key);
        let used: usize = others.map(|(key, value)| key.len() + value.len()).sum();
        let fits = used + key.len() + value.len() <= STORE_BYTES;
        if fits {
            world.store.insert(key.into(), value.into());
        }
        fits
    })
}
