//! Events that follow from a change of state, for servers that do not send them.

use ccl_game::{Event, EventType, Phase, Sighting, State, Task};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::journal::Audience;
use crate::runtime::{EpochContext, EpochStage, NewFrame};

/// The server's events that already tell of a change to the tasks.
const TASK_EVENTS: [EventType; 3] =
    [EventType::RoleAssigned, EventType::TaskCompleted, EventType::TaskSabotaged];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DerivedEvents {
    /// A meeting began, and the player has not yet been told of their turn.
    #[serde(rename = "turn_is_owed")]
    is_turn_pending: bool,
    /// The same for its vote.
    #[serde(rename = "vote_is_owed")]
    is_vote_pending: bool,
}

/// Where a meeting stands, as against the player's turn or the vote.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    ToCome,
    Now,
    Passed,
}

impl EpochStage for DerivedEvents {
    fn run(&mut self, context: &mut EpochContext) {
        let Some(new_frame) = context.new_frame.take() else { return };
        let previous = new_frame.previous.as_ref();
        if previous.is_none() && !context.server_sent(&EventType::GameStarted) {
            let started = context.event(EventType::GameStarted).with("seat", context.state().you.seat);
            context.epoch.events.push(started);
        }
        let server_told_of_tasks = add_task_events(context, previous);
        add_player_events(context, &new_frame);
        self.add_meeting_events(context, previous);

        for index in 0..context.epoch.events.len() {
            if context.epoch.events[index].kind != EventType::PlayerSpotted {
                let event = context.epoch.events[index].clone();
                context.knowledge_mut().add_event(event, Audience::All);
            }
        }
        if server_told_of_tasks {
            wake_modules(context, EventType::TasksChanged);
        }
        if previous.is_some_and(|previous| view_changed(previous, context.state())) {
            wake_modules(context, EventType::ViewChanged);
        }
        if previous.is_some_and(|previous| activity_ended(previous, context.state())) {
            wake_modules(context, EventType::ActivityEnded);
        }
        context.new_frame = Some(new_frame);
    }
}

/// Such an event exists so that modules can sleep, and is of no use to the agent.
fn wake_modules(context: &mut EpochContext, kind: EventType) {
    let event = context.event(kind);
    context.knowledge_mut().add_event(event, Audience::All);
}

impl DerivedEvents {
    fn add_meeting_events(&mut self, context: &mut EpochContext, previous: Option<&State>) {
        let state = context.state();
        let was_meeting = previous.is_some_and(|previous| previous.phase == Phase::Meeting);
        let is_meeting = state.phase == Phase::Meeting;
        let began_unseen = context.server_sent(&EventType::MeetingStart)
            && (!is_meeting || context.server_sent(&EventType::MeetingEnded));
        if (is_meeting && !was_meeting) || began_unseen {
            (self.is_turn_pending, self.is_vote_pending) = (state.you.alive, state.you.alive);
        }
        let turn = Timing::of(state.is_your_turn(), state.is_voting() || !is_meeting);
        let vote = Timing::of(state.is_voting(), !is_meeting);
        announce(context, &EventType::SpeechYourTurn, &mut self.is_turn_pending, turn);
        announce(context, &EventType::VotePhaseStart, &mut self.is_vote_pending, vote);
    }
}

impl Timing {
    fn of(is_now: bool, has_passed: bool) -> Self {
        match (is_now, has_passed) {
            (_, true) => Self::Passed,
            (true, false) => Self::Now,
            (false, false) => Self::ToCome,
        }
    }
}

/// Tells of the turn or the vote once a meeting, unless the server does.
fn announce(context: &mut EpochContext, kind: &EventType, is_pending: &mut bool, timing: Timing) {
    if *is_pending && context.server_sent(kind) {
        *is_pending = false;
    }
    if *is_pending && timing != Timing::ToCome {
        *is_pending = false;
        let meeting = context.state().meeting.as_ref().filter(|_| timing == Timing::Now);
        let remaining_secs = meeting.and_then(|meeting| meeting.remaining_secs);
        context.epoch.events.push(context.event(kind.clone()).with("remaining_secs", remaining_secs));
    }
    if timing == Timing::Passed {
        for event in context.epoch.events.iter_mut().filter(|event| event.kind == *kind) {
            event.fields.insert("expired".into(), true.into());
        }
    }
}

/// True if the tasks changed and one of the server's own events now carries them.
fn add_task_events(context: &mut EpochContext, previous: Option<&State>) -> bool {
    let state = &context.knowledge.memory.state;
    let (before, after) = (previous.map_or(&[][..], |previous| &previous.tasks), &state.tasks);
    let is_task_event = |event: &Event| TASK_EVENTS.contains(&event.kind);
    let has_task_event = context.epoch.events.iter().any(is_task_event);
    if before == after && !has_task_event {
        return false;
    }
    let (delta, tasks) = (task_changes(before, after), Value::from_iter(after.iter().map(task_json)));
    let describe = |event: &mut Event, reason: Value| {
        event.fields.insert("reason".into(), reason);
        event.fields.insert("delta".into(), delta.clone());
        event.fields.insert("tasks".into(), tasks.clone());
    };
    for event in context.epoch.events.iter_mut().filter(|event| is_task_event(event)) {
        describe(event, event.kind.as_str().into());
    }
    if !has_task_event {
        let mut event = Event::new(EventType::TasksChanged, state.tick);
        describe(&mut event, if previous.is_none() { "first_frame" } else { "state_changed" }.into());
        context.epoch.events.push(event);
    }
    has_task_event && before != after
}

fn task_changes(before: &[Task], after: &[Task]) -> Value {
    let change = |task: &Task, change: &str| json!({"name": task.name, "change": change});
    let changed = after.iter().filter(|task| !before.contains(task));
    let changed = changed.map(|task| change(task, if task.completed { "completed" } else { "added" }));
    let removed = before.iter().filter(|old| after.iter().all(|task| task.name != old.name));
    changed.chain(removed.map(|task| change(task, "removed"))).collect()
}

fn task_json(task: &Task) -> Value {
    let status = if task.completed { "completed" } else { "pending" };
    json!({"name": task.name, "x": task.at.x, "y": task.at.y, "room": task.room, "status": status})
}

fn add_player_events(context: &mut EpochContext, frame: &NewFrame) {
    let (setup, dead) = (&context.knowledge.setup, &context.knowledge.memory.dead);
    if frame.previous.is_some() && dead.len() == frame.known_dead_before.len() {
        return;
    }
    let player = |seat| json!({"seat": seat, "name": setup.name(seat), "is_alive": !dead.contains(&seat)});
    let newly_dead = dead.iter().filter(|seat| !frame.known_dead_before.contains(seat));
    let event = (context.event(EventType::PlayersChanged))
        .with("reason", if frame.previous.is_none() { "first_frame" } else { "death" })
        .with("changes", newly_dead.map(|&seat| player(seat)).collect::<Value>())
        .with("players", setup.seats().map(player).collect::<Value>());
    context.epoch.events.push(event);
}

fn view_changed(previous: &State, state: &State) -> bool {
    let differ = |a: &[Sighting], b: &[Sighting]| !a.iter().map(|it| it.seat).eq(b.iter().map(|it| it.seat));
    differ(&previous.players, &state.players) || differ(&previous.bodies, &state.bodies)
}

/// A short step can begin and end between two frames, and then only the position shows it.
fn activity_ended(previous: &State, state: &State) -> bool {
    let (was, is) = (&previous.you, &state.you);
    let was_walking = was.moving || was.at != is.at;
    (was_walking && !is.moving) || (was.doing_task && !is.doing_task)
}
