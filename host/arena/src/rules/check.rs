use std::collections::BTreeSet;

use ccl_game::map::TaskKind;
use ccl_game::{Faction, Map, Point};

use super::{RulesError, SEATS, Settings};

const MAX_SECS: f64 = 86_400.0;
const MAX_UNITS: f64 = 100_000.0;
const MAX_TASK_SITES: usize = 256;

pub fn version(version: i64) -> Result<(), RulesError> {
    if version == 1 { Ok(()) } else { Err(RulesError::Version(version)) }
}

pub fn numbers(rules: &Settings) -> Result<(), RulesError> {
    let one_tick = f64::from(rules.tick_ms) / 1000.0;
    let limits = [
        ("seats", rules.seats as f64, *SEATS.start() as f64, *SEATS.end() as f64),
        ("tick_ms", rules.tick_ms.into(), 1.0, 1000.0),
        ("game_secs", rules.game_secs, one_tick, MAX_SECS),
        ("speed", rules.speed, 1.0, MAX_UNITS),
        ("vision_radius", rules.vision_radius, 1.0, MAX_UNITS),
        ("audio_radius", rules.audio_radius, 0.0, MAX_UNITS),
        ("kill_range", rules.kill_range, 1.0, MAX_UNITS),
        ("task_range", rules.task_range, 1.0, MAX_UNITS),
        ("kill_cooldown_secs", rules.kill_cooldown_secs, 0.0, MAX_SECS),
        ("task_goal", rules.task_goal.into(), 1.0, 1_000_000.0),
        ("open_tasks", rules.open_tasks.into(), 1.0, MAX_TASK_SITES as f64),
        ("task_secs", rules.task_secs, one_tick, MAX_SECS),
        ("open_sabotages", rules.open_sabotages.into(), 0.0, MAX_TASK_SITES as f64),
        ("sabotage_secs", rules.sabotage_secs, one_tick, MAX_SECS),
        ("emergency_secs", rules.emergency_secs, one_tick, MAX_SECS),
        ("repair_secs", rules.repair_secs, one_tick, MAX_SECS),
        ("speech_turn_secs", rules.speech_turn_secs, one_tick, MAX_SECS),
        ("vote_secs", rules.vote_secs, one_tick, MAX_SECS),
        ("octopus_time_secs", rules.octopus_time_secs, one_tick, MAX_SECS),
    ];
    match limits.into_iter().find(|(_, value, least, most)| !(least..=most).contains(&value)) {
        Some((key, value, least, most)) => Err(RulesError::OutOfRange { key, value, least, most }),
        None => Ok(()),
    }
}

pub fn roles(rules: &Settings) -> Result<(), RulesError> {
    let (listed, seats) = (rules.roles.len(), rules.seats);
    let Some(dealt) = rules.roles.get(..seats) else {
        return Err(RulesError::Roles(format!("lists {listed} roles for {seats} seats; add more")));
    };
    let count = |faction| dealt.iter().filter(|role| role.faction() == faction).count();
    if (1..count(Faction::Lobster)).contains(&count(Faction::Crab)) {
        return Ok(());
    }
    Err(RulesError::Roles(format!("needs a crab, and more lobsters than crabs, among its first {seats}")))
}

/// Gives the middle of the start room.
pub fn playable(map: &Map, start_room: &str) -> Result<Point, String> {
    let start = (map.room(start_room))
        .ok_or_else(|| format!("it has no room `{start_room}`; set `start_room` to one of its rooms"))?
        .centre;
    if map.tasks().len() > MAX_TASK_SITES {
        return Err(format!("it has {} tasks, and at most {MAX_TASK_SITES} are allowed", map.tasks().len()));
    }
    let mut ids = BTreeSet::new();
    for room in map.rooms() {
        if !ids.insert(&room.id) {
            return Err(format!("two rooms are named `{}`; rename one", room.id));
        }
        if map.route(start, room.centre).is_none() {
            return Err(format!("no walk leads from `{start_room}` to `{}`; add a corridor", room.id));
        }
    }
    let mut names = BTreeSet::new();
    for task in map.tasks() {
        if !names.insert(&task.name) {
            return Err(format!("two tasks are named `{}`; rename one", task.name));
        }
        if map.room_at(task.at) != Some(&task.room) || map.route(start, task.at).is_none() {
            return Err(format!("task `{}` is not on the floor of `{}`; move it", task.name, task.room));
        }
    }
    let has = |kind| map.tasks().iter().any(|task| task.kind == kind);
    if !has(TaskKind::Task) {
        return Err("it has no task for lobsters; add one to a room's `tasks`".into());
    }
    if has(TaskKind::Sabotage) && !has(TaskKind::Emergency) {
        return Err("it has sabotage but no emergency; add a task with `kind = \"emergency\"`".into());
    }
    Ok(start)
}
