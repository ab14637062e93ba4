//! Events that follow from a change of state, for servers that do not send them.

use ccl_game::{Event, EventType, Phase, Sighting, State, Task};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::journal::Audience;
use crate::runtime::{Arrival, EpochPlugin, Pass};

/// The server's events that already tell of a change to the tasks.
const TASK_NEWS: [EventType; 3] =
    [EventType::RoleAssigned, EventType::TaskCompleted, EventType::TaskSabotaged];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DerivedEvents {
    /// A meeting began, and the player has not yet been told of their turn, or of its vote.
    turn_is_owed: bool,
    vote_is_owed: bool,
}

impl EpochPlugin for DerivedEvents {
    fn run(&mut self, pass: &mut Pass) {
        let Some(arrival) = pass.arrival.take() else { return };
        let previous = arrival.previous.as_ref();
        if previous.is_none() && !pass.server_sent(&EventType::GameStarted) {
            pass.epoch.events.push(pass.event(EventType::GameStarted).with("seat", pass.state().you.seat));
        }
        let tasks_went_with_other_news = tell_of_tasks(pass, previous);
        tell_of_players(pass, &arrival);
        self.tell_of_meeting(pass, previous);

        for index in 0..pass.epoch.events.len() {
            if pass.epoch.events[index].kind != EventType::PlayerSpotted {
                let event = pass.epoch.events[index].clone();
                pass.knowledge_mut().note(event, Audience::All);
            }
        }
        // These exist so that modules can sleep, and are of no use to the agent.
        let state = pass.state();
        for (kind, happened) in [
            (EventType::TasksChanged, tasks_went_with_other_news),
            (EventType::ViewChanged, previous.is_some_and(|previous| view_changed(previous, state))),
            (EventType::ActivityEnded, previous.is_some_and(|previous| activity_ended(previous, state))),
        ] {
            if happened {
                let event = pass.event(kind);
                pass.knowledge_mut().note(event, Audience::All);
            }
        }
        pass.arrival = Some(arrival);
    }
}

impl DerivedEvents {
    fn tell_of_meeting(&mut self, pass: &mut Pass, previous: Option<&State>) {
        let state = pass.state();
        let was_meeting = previous.is_some_and(|previous| previous.phase == Phase::Meeting);
        let is_meeting = state.phase == Phase::Meeting;
        let began_unseen = pass.server_sent(&EventType::MeetingStart)
            && (!is_meeting || pass.server_sent(&EventType::MeetingEnded));
        if (is_meeting && !was_meeting) || began_unseen {
            (self.turn_is_owed, self.vote_is_owed) = (state.you.alive, state.you.alive);
        }
        let secs = state.meeting.as_ref().and_then(|meeting| meeting.remaining_secs);
        for (kind, is_owed, is_now, has_passed) in [
            (
                EventType::SpeechYourTurn,
                &mut self.turn_is_owed,
                state.is_your_turn(),
                state.is_voting() || !is_meeting,
            ),
            (EventType::VotePhaseStart, &mut self.vote_is_owed, state.is_voting(), !is_meeting),
        ] {
            let is_derived = *is_owed && (is_now || has_passed) && !pass.server_sent(&kind);
            *is_owed &= !is_derived && !pass.server_sent(&kind);
            if is_derived {
                pass.epoch
                    .events
                    .push(pass.event(kind.clone()).with("remaining_secs", secs.filter(|_| is_now)));
            }
            if has_passed {
                for event in pass.epoch.events.iter_mut().filter(|event| event.kind == kind) {
                    event.fields.insert("expired".into(), true.into());
                }
            }
        }
    }
}

/// True if the tasks changed and one of the server's own events now carries them.
fn tell_of_tasks(pass: &mut Pass, previous: Option<&State>) -> bool {
    let state = &pass.knowledge.memory.state;
    let (before, after) = (previous.map_or(&[][..], |previous| &previous.tasks), &state.tasks);
    let is_news = |event: &Event| TASK_NEWS.contains(&event.kind);
    let has_news = pass.epoch.events.iter().any(is_news);
    if before == after && !has_news {
        return false;
    }
    let changed = after.iter().filter(|task| !before.contains(task));
    let changed = changed.map(|task| (task, if task.completed { "completed" } else { "added" }));
    let removed = before.iter().filter(|old| after.iter().all(|task| task.name != old.name));
    let delta: Value = (changed.chain(removed.map(|task| (task, "removed"))))
        .map(|(task, change)| json!({"name": task.name, "change": change}))
        .collect();
    let tasks: Value = after.iter().map(task_json).collect();
    let describe = |event: &mut Event, reason: Value| {
        event.fields.extend(
            [("reason", reason), ("delta", delta.clone()), ("tasks", tasks.clone())]
                .map(|(key, value)| (key.to_owned(), value)),
        );
    };
    for event in pass.epoch.events.iter_mut().filter(|event| is_news(event)) {
        describe(event, event.kind.as_str().into());
    }
    if !has_news {
        let mut event = Event::new(EventType::TasksChanged, state.tick);
        describe(&mut event, if previous.is_none() { "first_frame" } else { "state_changed" }.into());
        pass.epoch.events.push(event);
    }
    has_news && before != after
}

fn task_json(task: &Task) -> Value {
    let status = if task.completed { "completed" } else { "pending" };
    json!({"name": task.name, "x": task.at.x, "y": task.at.y, "room": task.room, "status": status})
}

fn tell_of_players(pass: &mut Pass, arrival: &Arrival) {
    let (setup, dead) = (&pass.knowledge.setup, &pass.knowledge.memory.dead);
    if arrival.previous.is_some() && dead.len() == arrival.known_dead_before.len() {
        return;
    }
    let player = |seat| json!({"seat": seat, "name": setup.name(seat), "is_alive": !dead.contains(&seat)});
    let newly_dead = dead.iter().filter(|seat| !arrival.known_dead_before.contains(seat));
    let event = (pass.event(EventType::PlayersChanged))
        .with("reason", if arrival.previous.is_none() { "first_frame" } else { "death" })
        .with("changes", newly_dead.map(|&seat| player(seat)).collect::<Value>())
        .with("players", setup.seats().map(player).collect::<Value>());
    pass.epoch.events.push(event);
}

fn view_changed(previous: &State, state: &State) -> bool {
    let differ = |a: &[Sighting], b: &[Sighting]| !a.iter().map(|it| it.seat).eq(b.iter().map(|it| it.seat));
    differ(&previous.players, &state.players) || differ(&previous.bodies, &state.bodies)
}

/// A short step can begin and end between two frames, and then only the position shows it.
fn activity_ended(previous: &State, state: &State) -> bool {
    let (was, is) = (&previous.you, &state.you);
    ((was.moving || was.at != is.at) && !is.moving) || (was.doing_task && !is.doing_task)
}
