//! A scene's frames are real ones, so tests go through the same decoding as a game.

use super::world::{TICK_MS, World, room_of, symbol};
use crate::frame::layout::{event, header, sighting, task};
use crate::read::LastSeen;
use crate::{Event, Faction, Phase, Point, Role, Seat};

const ABSENT: f64 = -1.0;
const SECS_LEFT: f64 = 45.0;
const TASK_GOAL: f64 = 20.0;

pub fn next_frame(world: &mut World) -> Vec<u8> {
    world.now_ms += TICK_MS;
    for &(seat, at) in &world.players {
        let room = room_of(at).unwrap_or_default();
        world.last_seen.insert(seat, LastSeen { at, room, time_ms: world.now_ms });
    }
    let mut numbers = header_row(world).to_vec();
    for &(seat, at) in world.players.iter().chain(&world.bodies) {
        numbers.extend(sighting_row(seat, at));
    }
    for (task, at, completed) in &world.tasks {
        numbers.extend(task_row(task, *at, *completed));
    }
    for (event, _) in &world.events[world.events_shown..] {
        numbers.extend(event_row(event));
    }
    world.events_shown = world.events.len();
    numbers.into_iter().flat_map(f64::to_le_bytes).collect()
}

fn header_row(world: &World) -> [f64; header::WIDTH] {
    let phase = if world.meeting.is_some() { Phase::Meeting } else { Phase::Wandering };
    let faction = match world.role {
        Role::Crab => Faction::Crab,
        Role::ParadiseFish | Role::Octopus => Faction::Neutral,
        _ => Faction::Lobster,
    };
    let mut row = [ABSENT; header::WIDTH];
    row[header::TICK] = (world.now_ms / TICK_MS).into();
    row[header::GAME_TIME] = world.now_ms.into();
    row[header::PHASE] = name(phase.id());
    row[header::OWN_SEAT] = 1.0;
    row[header::ROLE] = name(world.role.id());
    row[header::FACTION] = name(faction.id());
    row[header::ALIVE] = 1.0;
    row[header::X] = world.at.x;
    row[header::Y] = world.at.y;
    row[header::ROOM] = room(world.at);
    row[header::MOVING] = world.moving.into();
    row[header::DOING_A_TASK] = world.doing_task.into();
    if world.kills_left() != Some(0) {
        row[header::KILL_COOLDOWN] = f64::from(world.kill_ready_ms.saturating_sub(world.now_ms)) / 1000.0;
    }
    row[header::TASKS_COMPLETED] = 0.0;
    row[header::TASK_GOAL] = TASK_GOAL;
    if let Some((task, at)) = &world.emergency {
        row[header::EMERGENCY_TASK] = name(task);
        row[header::EMERGENCY_SECONDS_LEFT] = SECS_LEFT;
        row[header::EMERGENCY_X] = at.x;
        row[header::EMERGENCY_Y] = at.y;
        row[header::EMERGENCY_ROOM] = room(*at);
    }
    if let Some((sub_phase, speaker)) = world.meeting {
        row[header::MEETING_SUB_PHASE] = name(sub_phase.id());
        row[header::CURRENT_SPEAKER] = seat(speaker);
        row[header::MEETING_SECONDS_LEFT] = SECS_LEFT;
    }
    row[header::NUMBER_OF_PLAYERS] = world.players.len() as f64;
    row[header::NUMBER_OF_BODIES] = world.bodies.len() as f64;
    row[header::NUMBER_OF_TASKS] = world.tasks.len() as f64;
    row[header::NUMBER_OF_EVENTS] = (world.events.len() - world.events_shown) as f64;
    row[header::EVENTS_LEFT_OUT] = 0.0;
    row
}

fn sighting_row(seat: Seat, at: Point) -> [f64; sighting::WIDTH] {
    let mut row = [ABSENT; sighting::WIDTH];
    row[sighting::SEAT] = seat.into();
    row[sighting::X] = at.x;
    row[sighting::Y] = at.y;
    row[sighting::ROOM] = room(at);
    row
}

fn task_row(task_name: &str, at: Point, completed: bool) -> [f64; task::WIDTH] {
    let mut row = [ABSENT; task::WIDTH];
    row[task::NAME] = name(task_name);
    row[task::X] = at.x;
    row[task::Y] = at.y;
    row[task::ROOM] = room(at);
    row[task::COMPLETED] = completed.into();
    row
}

fn event_row(happened: &Event) -> [f64; event::WIDTH] {
    let mut row = [ABSENT; event::WIDTH];
    row[event::ID] = happened.id.into();
    row[event::TYPE] = happened.symbol.into();
    row[event::TICK] = happened.tick.into();
    row[event::THE_SEAT_THAT_ACTED] = seat(happened.actor);
    row[event::THE_SEAT_ACTED_UPON] = seat(happened.target);
    row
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
