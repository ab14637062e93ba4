use ccl_game::{Seat, Sighting, State};
use ccl_store::{Result, Store};
use serde_json::{Value, json};

/// The newest game's last committed state, or null. `game_ended` says that it is history.
pub fn latest_state_json(store: &Store) -> Result<Value> {
    store.snapshot(|| {
        let Some(game) = store.latest_game()? else { return Ok(Value::Null) };
        let Some(state) = store.latest_state(game.id)? else { return Ok(Value::Null) };
        let mut json = state_json(&state, &store.names_and_ranges(game.id)?.0);
        if game.ended_ms.is_some() {
            json["game_ended"] = true.into();
        }
        Ok(json)
    })
}

/// A state under its published field names, with a seat beside each name. `names` are by seat.
pub fn state_json(state: &State, names: &[String]) -> Value {
    let name = |seat: Seat| names.get((seat as usize).checked_sub(1)?);
    let player = |seat: Seat| json!({"name": name(seat), "seat": seat});
    let seen = |sightings: &[Sighting]| -> Value {
        let one = |it: &Sighting| json!({"name": name(it.seat), "seat": it.seat, "x": it.at.x, "y": it.at.y, "room": it.room});
        sightings.iter().map(one).collect()
    };
    let tasks = state.tasks.iter().map(|task| {
        let status = if task.completed { "completed" } else { "pending" };
        json!({"name": task.name, "x": task.at.x, "y": task.at.y, "room": task.room, "status": status})
    });
    let meeting = state.meeting.as_ref().map(|meeting| {
        json!({
            "sub_phase": meeting.sub_phase,
            "current_speaker": meeting.speaker.and_then(name),
            "current_speaker_seat": meeting.speaker,
            "alive_players": meeting.alive.iter().copied().map(player).collect::<Value>(),
            "remaining_secs": meeting.remaining_secs,
        })
    });
    let you = &state.you;
    json!({
        "tick": state.tick,
        "phase": state.phase,
        "you": {
            "name": name(you.seat), "seat": you.seat, "role": you.role, "faction": you.faction,
            "is_alive": you.alive, "x": you.at.x, "y": you.at.y, "room": you.room,
            "currently_moving": you.moving, "doing_task": you.doing_task, "remaining_secs": you.remaining_secs,
            "kill_cooldown_secs": you.kill_cooldown_secs, "kills_left": you.kills_left, "alarm_ready": you.alarm_ready,
        },
        "visible_players": seen(&state.players),
        "nearby_corpses": seen(&state.bodies),
        "your_tasks": tasks.collect::<Value>(),
        "emergency": state.emergency,
        "task_progress": state.task_progress,
        "all_players": (1..=names.len() as Seat).map(player).collect::<Value>(),
        "meeting": meeting,
    })
}
