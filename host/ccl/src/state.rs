use crate::{Point, Seat};

/// All that the player can see at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// Counts from 0, at the start of the game.
    pub tick: u32,
    /// Wandering, in a meeting, or over.
    pub phase: Phase,
    /// The player.
    pub you: You,
    /// The living others in view.
    pub players: Vec<Sighting>,
    /// The bodies in view. Any of them can be reported.
    pub bodies: Vec<Sighting>,
    /// The player's tasks. A crab's tasks are its sabotages.
    pub tasks: Vec<Task>,
    /// The emergency under way. Crabs win if its time runs out.
    pub emergency: Option<Emergency>,
    /// How many tasks all lobsters had completed at the end of the last meeting.
    pub tasks_completed: u32,
    /// How many completed tasks the lobsters need to win.
    pub task_goal: u32,
    /// The meeting under way.
    pub meeting: Option<Meeting>,
}

/// The part of the game that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Players walk, do tasks, kill and report.
    Wandering,
    /// Players speak in turn, then vote.
    Meeting,
    /// The `game_over` event tells who won.
    GameOver,
}

/// The player whose view this is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct You {
    /// The player's number.
    pub seat: Seat,
    /// An id such as `shrimp_generic`. The set is open.
    pub role: String,
    /// `lobster`, `crab` or `neutral`.
    pub faction: String,
    /// Whether the player is alive. The dead only listen.
    pub alive: bool,
    /// Where the player stands.
    pub at: Point,
    /// The room's id, or `hallway`.
    pub room: String,
    /// Whether a move is under way.
    pub moving: bool,
    /// Whether a task is under way.
    pub doing_task: bool,
    /// The time until the move or task ends.
    pub remaining_secs: Option<f64>,
    /// The time until the player may kill, or `None` for a role that cannot.
    pub kill_cooldown_secs: Option<f64>,
    /// How many more kills the role allows, or `None` when there is no limit.
    pub kills_left: Option<u32>,
    /// Whether a sabotage is complete, so that the alarm can be triggered.
    pub alarm_ready: bool,
}

/// A player or a body in view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// Whose it is.
    pub seat: Seat,
    /// Where it is.
    pub at: Point,
    /// The room's id, or `hallway`.
    pub room: String,
}

/// One of the player's tasks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Task {
    /// The name to give to [`Action::task`](crate::Action::task).
    pub name: String,
    /// Its site.
    pub at: Point,
    /// The room of its site.
    pub room: String,
    /// A completed task stays listed.
    pub completed: bool,
}

/// A countdown that any player but a crab can stop.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emergency {
    /// The task that repairs it.
    pub task: Task,
    /// The time until the crabs win.
    pub remaining_secs: f64,
}

/// A meeting under way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Meeting {
    /// Whose turn it is to speak. `None` during the vote.
    pub speaker: Option<Seat>,
    /// Whether the speeches are over and the vote is open.
    pub voting: bool,
    /// Those who speak and vote.
    pub alive: Vec<Seat>,
    /// The time left of the turn or the vote, if the server tells it.
    pub remaining_secs: Option<f64>,
}

impl State {
    /// Whether the meeting waits for the player to speak.
    pub fn is_your_turn(&self) -> bool {
        self.meeting.as_ref().and_then(|meeting| meeting.speaker) == Some(self.you.seat)
    }

    pub(crate) fn new(state: ccl_game::State) -> Self {
        let sighting = |seen: ccl_game::Sighting| Sighting {
            seat: seen.seat,
            at: Point::of(seen.at),
            room: seen.room.into(),
        };
        let task = |name: ccl_game::Name, at, room: ccl_game::Name, completed| Task {
            name: name.into(),
            at: Point::of(at),
            room: room.into(),
            completed,
        };
        let voting = state.is_voting();
        Self {
            tick: state.tick,
            phase: match state.phase {
                ccl_game::Phase::Wandering => Phase::Wandering,
                ccl_game::Phase::Meeting => Phase::Meeting,
                ccl_game::Phase::GameOver => Phase::GameOver,
            },
            you: You::new(state.you),
            players: state.players.into_iter().map(sighting).collect(),
            bodies: state.bodies.into_iter().map(sighting).collect(),
            tasks: state
                .tasks
                .into_iter()
                .map(|own| task(own.name, own.at, own.room, own.completed))
                .collect(),
            emergency: state.emergency.map(|emergency| Emergency {
                task: task(emergency.task_name, emergency.at, emergency.room, false),
                remaining_secs: emergency.remaining_secs,
            }),
            tasks_completed: state.task_progress.completed,
            task_goal: state.task_progress.goal,
            meeting: state.meeting.map(|ccl_game::Meeting { speaker, alive, remaining_secs, .. }| Meeting {
                speaker,
                voting,
                alive,
                remaining_secs,
            }),
        }
    }
}

impl You {
    fn new(you: ccl_game::You) -> Self {
        let ccl_game::You { seat, alive, moving, doing_task, kills_left, alarm_ready, .. } = you;
        Self {
            seat,
            role: you.role.into(),
            faction: you.faction.into(),
            alive,
            at: Point::of(you.at),
            room: you.room.into(),
            moving,
            doing_task,
            remaining_secs: you.remaining_secs,
            kill_cooldown_secs: you.kill_cooldown_secs,
            kills_left,
            alarm_ready,
        }
    }
}
