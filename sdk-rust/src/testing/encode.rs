//! A scene's frames are real ones, so tests go through the same decoding as a game.

use super::world::{TICK_MS, World, room_of, symbol};
use crate::frame::slot;
use crate::read::LastSeen;
use crate::{Faction, Phase, Point, Role, Seat};

const ABSENT: f64 = -1.0;
const SECS_LEFT: f64 = 45.0;
const TASK_GOAL: f64 = 20.0;

pub fn next_frame(world: &mut World) -> Vec<u8> {
    world.now_ms += TICK_MS;
    for &(seat, at) in &world.players {
        let room = room_of(at).unwrap_or_default();
        world.last_seen.insert(seat, LastSeen { at, room, time_ms: world.now_ms });
    }
    let mut numbers = header(world);
    for &(seat, at) in world.players.iter().chain(&world.bodies) {
        numbers.extend([seat.into(), at.x, at.y, room(at)]);
    }
    for (task, at, completed) in &world.tasks {
        numbers.extend([name(task), at.x, at.y, room(*at), f64::from(*completed)]);
    }
    for (event, _) in &world.events[world.events_shown..] {
        numbers.extend([event.id, event.symbol, event.tick].map(f64::from));
        numbers.extend([event.actor, event.target].map(seat));
    }
    world.events_shown = world.events.len();
    numbers.into_iter().flat_map(f64::to_le_bytes).collect()
}

fn header(world: &World) -> Vec<f64> {
    let mut header = vec![ABSENT; slot::ROWS];
    let mut put = |slot: usize, numbers: &[f64]| header[slot..][..numbers.len()].copy_from_slice(numbers);
    let phase = if world.meeting.is_some() { Phase::Meeting } else { Phase::Wandering };
    let faction = match world.role {
        Role::Crab => Faction::Crab,
        Role::ParadiseFish | Role::Octopus => Faction::Neutral,
        _ => Faction::Lobster,
    };
    put(slot::TICK, &[(world.now_ms / TICK_MS).into(), world.now_ms.into(), name(phase.id())]);
    put(slot::SEAT, &[1.0, name(world.role.id()), name(faction.id()), 1.0]);
    put(slot::AT, &[world.at.x, world.at.y, room(world.at)]);
    put(slot::MOVING, &[world.moving.into(), world.doing_task.into()]);
    if world.kills_left() != Some(0) {
        put(
            slot::KILL_COOLDOWN_SECS,
            &[f64::from(world.kill_ready_ms.saturating_sub(world.now_ms)) / 1000.0],
        );
    }
    put(slot::TASK_PROGRESS, &[0.0, TASK_GOAL]);
    if let Some((task, at)) = &world.emergency {
        put(slot::EMERGENCY, &[name(task), SECS_LEFT, at.x, at.y, room(*at)]);
    }
    if let Some((sub_phase, speaker)) = world.meeting {
        put(slot::MEETING, &[name(sub_phase.id()), seat(speaker), SECS_LEFT]);
    }
    let events = world.events.len() - world.events_shown;
    let counts = [world.players.len(), world.bodies.len(), world.tasks.len(), events, 0];
    put(slot::ROW_COUNTS, &counts.map(|count| count as f64));
    header
}

fn name(name: &str) -> f64 {
    symbol(name).into()
}

fn room(at: Point) -> f64 {
    room_of(at).map_or(ABSENT, name)
}

fn seat(seat: Option<Seat>) -> f64 {
    seat.map_or(ABSENT, f64::from)
}
