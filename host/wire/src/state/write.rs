use super::*;

impl State {
    pub fn new(state: &game::State, setup: &Setup) -> Self {
        let name = |seat| setup.name(seat).unwrap_or_default().to_owned();
        let player = |seat| Player { name: name(seat), seat };
        let sighting = |seen: &game::Sighting| Sighting {
            name: name(seen.seat),
            seat: Some(seen.seat),
            x: seen.at.x,
            y: seen.at.y,
            room: seen.room.clone(),
        };
        Self {
            tick: state.tick,
            phase: state.phase.id().into(),
            you: You::new(&state.you, name(state.you.seat)),
            visible_players: state.players.iter().map(sighting).collect(),
            nearby_corpses: state.bodies.iter().map(sighting).collect(),
            your_tasks: state.tasks.iter().map(Task::from).collect(),
            emergency: state.emergency.as_ref().map(|emergency| Emergency {
                task_name: emergency.task_name.clone(),
                remaining_secs: emergency.remaining_secs,
                x: Some(emergency.at.x),
                y: Some(emergency.at.y),
                room: emergency.room.clone(),
            }),
            task_progress: Progress {
                completed: state.task_progress.completed,
                goal: state.task_progress.goal,
            },
            all_players: setup.seats().map(player).collect(),
            meeting: state.meeting.as_ref().map(|meeting| Meeting {
                sub_phase: meeting.sub_phase.id().into(),
                current_speaker: meeting.speaker.map(name),
                alive_players: meeting.alive.iter().copied().map(player).collect(),
                remaining_secs: meeting.remaining_secs,
            }),
            ..Self::default()
        }
    }
}

impl You {
    fn new(you: &game::You, name: String) -> Self {
        Self {
            name,
            seat: you.seat,
            role: you.role.clone(),
            faction: you.faction.clone(),
            is_alive: Some(you.alive),
            x: you.at.x,
            y: you.at.y,
            room: you.room.clone(),
            kill_cooldown_secs: you.kill_cooldown_secs,
            currently_moving: you.moving,
            doing_task: you.doing_task,
            remaining_secs: you.remaining_secs,
            kills_left: you.kills_left,
            alarm_ready: Some(you.alarm_ready),
        }
    }
}

impl From<&game::Task> for Task {
    fn from(task: &game::Task) -> Self {
        let status = if task.completed { COMPLETED } else { "pending" }.into();
        Self { name: task.name.clone(), x: task.at.x, y: task.at.y, room: task.room.clone(), status }
    }
}
