//! ccl's side of `read` and `notes`, in the SDK's types. `testing::host` has the same functions.

pub(crate) use super::imports::clawclaw::game::notes::{log, store_get, store_set};
pub(crate) use super::imports::clawclaw::game::read::{
    alarm_ready, event_payload, kills_left, line_of_sight, name, now_ms, random, room_at, rule, teammates,
    walkable, walking_distance,
};
use super::imports::clawclaw::game::{notes, read, types};
use super::speech::clawclaw::speech::reader;
use crate::read::{LastSeen, Player, Room, TaskSite};
use crate::{Claim, ClaimKind, Event, Point, Seat, TaskKind, names};

fn lift(point: types::Point) -> Point {
    Point::new(point.x, point.y)
}

fn lift_all(points: Vec<types::Point>) -> Vec<Point> {
    points.into_iter().map(lift).collect()
}

pub(crate) fn rooms() -> Vec<Room> {
    let room = |read::Room { id, centre, outline, neighbours }| Room {
        id,
        centre: lift(centre),
        outline: lift_all(outline),
        neighbours,
    };
    read::rooms().into_iter().map(room).collect()
}

pub(crate) fn task_sites() -> Vec<TaskSite> {
    let site = |read::TaskSite { name, kind, room, at }| TaskSite {
        name,
        kind: TaskKind::from_id(&kind),
        room,
        at: lift(at),
    };
    read::task_sites().into_iter().map(site).collect()
}

pub(crate) fn route(from: Point, to: Point) -> Option<Vec<Point>> {
    read::route(from.x, from.y, to.x, to.y).map(lift_all)
}

pub(crate) fn players() -> Vec<Player> {
    read::players()
        .into_iter()
        .map(|read::Player { seat, name, alive }| Player { seat, name, alive })
        .collect()
}

pub(crate) fn last_seen(seat: Seat) -> Option<LastSeen> {
    let read::Sighting { at, room, time_ms } = read::last_seen(seat)?;
    Some(LastSeen { at: lift(at), room: names::name(room), time_ms })
}

pub(crate) fn recent_events(most: u32) -> Vec<Event> {
    let event =
        |read::Event { id, type_, tick, actor, target }| Event { id, symbol: type_, tick, actor, target };
    read::recent_events(most).into_iter().map(event).collect()
}

pub(crate) fn read_claims(text: &str, speaker: Seat) -> Vec<Claim> {
    let lift_claim = |claim: reader::Claim| Claim {
        kind: ClaimKind::from_id(&claim.kind),
        about: claim.about,
        other: claim.other,
        room: claim.room,
        role: claim.role,
        witnessed: claim.witnessed,
        topic: claim.topic.as_deref().map(ClaimKind::from_id),
        source: claim.source,
        quote: claim.quote,
    };
    reader::read_claims(text, speaker).into_iter().map(lift_claim).collect()
}

pub(crate) fn mark(shape: &str, points: &[Point], label: &str) {
    let points: Vec<_> = points.iter().map(|&Point { x, y }| types::Point { x, y }).collect();
    notes::mark(shape, &points, label);
}
