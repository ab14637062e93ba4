//! The frame stays in the bytes that it came in, and a field is decoded when it is asked for.

pub(crate) mod layout;

use self::layout::{event, header, sighting, task};
use crate::names::name;
use crate::{Action, Event, Faction, Layer, Phase, Point, Role, Seat, SubPhase};

/// The tables after the header, in their order.
#[derive(Clone, Copy)]
enum Table {
    Players,
    Bodies,
    Tasks,
    Events,
}

/// For each table, where the header counts its rows, and how wide a row is.
const TABLES: [(usize, usize); 4] = [
    (header::NUMBER_OF_PLAYERS, sighting::WIDTH),
    (header::NUMBER_OF_BODIES, sighting::WIDTH),
    (header::NUMBER_OF_TASKS, task::WIDTH),
    (header::NUMBER_OF_EVENTS, event::WIDTH),
];

/// What the player sees now, and the events since the module's last call.
#[derive(Clone, Debug)]
pub struct Frame {
    bytes: Vec<u8>,
    pub(crate) layer: Option<Layer>,
    pub(crate) resumed: bool,
    pub(crate) underway: Option<Action>,
}

/// A player or a body in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// Whose it is.
    pub seat: Seat,
    /// Where it is.
    pub at: Point,
    room: u32,
}

impl Sighting {
    /// The room's id, or `hallway`.
    pub fn room(&self) -> &'static str {
        name(self.room)
    }
}

/// One of the player's own tasks. A crab's are its sabotage tasks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Task {
    /// What [`Action::task`] takes.
    pub name: &'static str,
    /// Where it is done.
    pub at: Point,
    /// The room's id.
    pub room: &'static str,
    /// Completed tasks stay listed.
    pub completed: bool,
}

/// The task that must be done in time, or the crabs win.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emergency {
    /// What [`Action::task`] takes.
    pub task_name: &'static str,
    /// Until the crabs win.
    pub remaining_secs: f64,
    /// Where it is done.
    pub at: Point,
    /// The room's id.
    pub room: &'static str,
}

/// The meeting in progress.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Meeting {
    /// Speeches come first, then the vote.
    pub sub_phase: SubPhase,
    /// Whose turn it is.
    pub speaker: Option<Seat>,
    /// Of the turn or the vote.
    pub remaining_secs: Option<f64>,
}

/// The lobsters' tasks, as counted at the end of the last meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaskProgress {
    /// How many are done.
    pub completed: u32,
    /// How many win the game.
    pub goal: u32,
}

impl Frame {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, layer: None, resumed: false, underway: None }
    }

    /// The server's tick.
    pub fn tick(&self) -> u32 {
        self.header().whole(header::TICK)
    }

    /// Game time, which starts at 0.
    pub fn now_ms(&self) -> u32 {
        self.header().whole(header::GAME_TIME)
    }

    /// The stage of the game.
    pub fn phase(&self) -> Phase {
        Phase::from_id(self.header().name(header::PHASE))
    }

    /// The player's own seat.
    pub fn seat(&self) -> Seat {
        self.header().whole(header::OWN_SEAT)
    }

    /// The player's own role.
    pub fn role(&self) -> Role {
        Role::from_id(self.header().name(header::ROLE))
    }

    /// The player's own side.
    pub fn faction(&self) -> Faction {
        Faction::from_id(self.header().name(header::FACTION))
    }

    /// Whether the player lives.
    pub fn is_alive(&self) -> bool {
        self.header().flag(header::ALIVE)
    }

    /// Where the player is.
    pub fn at(&self) -> Point {
        self.header().point(header::X, header::Y)
    }

    /// The id of the room that the player is in, or `hallway`.
    pub fn room(&self) -> &'static str {
        self.header().name(header::ROOM)
    }

    /// Whether the player is walking.
    pub fn is_moving(&self) -> bool {
        self.header().flag(header::MOVING)
    }

    /// Whether the player is doing a task.
    pub fn is_doing_task(&self) -> bool {
        self.header().flag(header::DOING_A_TASK)
    }

    /// Of the move or the task.
    pub fn remaining_secs(&self) -> Option<f64> {
        self.header().optional(header::SECONDS_LEFT_OF_EITHER)
    }

    /// 0 once a kill is ready, and `None` for a role that cannot kill.
    pub fn kill_cooldown_secs(&self) -> Option<f64> {
        self.header().optional(header::KILL_COOLDOWN)
    }

    /// Whether the role, the cooldown and the kills left all allow a kill now.
    pub fn can_kill(&self) -> bool {
        self.kill_cooldown_secs() == Some(0.0) && crate::read::kills_left() != Some(0)
    }

    /// The lobsters' progress.
    pub fn task_progress(&self) -> TaskProgress {
        let row = self.header();
        TaskProgress { completed: row.whole(header::TASKS_COMPLETED), goal: row.whole(header::TASK_GOAL) }
    }

    /// The emergency, while there is one.
    pub fn emergency(&self) -> Option<Emergency> {
        let row = self.header();
        row.optional(header::EMERGENCY_TASK).map(|_| Emergency {
            task_name: row.name(header::EMERGENCY_TASK),
            remaining_secs: row.number(header::EMERGENCY_SECONDS_LEFT),
            at: row.point(header::EMERGENCY_X, header::EMERGENCY_Y),
            room: row.name(header::EMERGENCY_ROOM),
        })
    }

    /// The meeting, while there is one.
    pub fn meeting(&self) -> Option<Meeting> {
        let row = self.header();
        row.optional(header::MEETING_SUB_PHASE).map(|_| Meeting {
            sub_phase: SubPhase::from_id(row.name(header::MEETING_SUB_PHASE)),
            speaker: row.seat(header::CURRENT_SPEAKER),
            remaining_secs: row.optional(header::MEETING_SECONDS_LEFT),
        })
    }

    /// The other living players in view.
    pub fn players(&self) -> impl ExactSizeIterator<Item = Sighting> + DoubleEndedIterator + Clone {
        self.rows(Table::Players).map(Row::sighting)
    }

    /// That player, if in view.
    pub fn player(&self, seat: Seat) -> Option<Sighting> {
        self.players().find(|player| player.seat == seat)
    }

    /// The players in view, less the known teammates.
    pub fn strangers(&self) -> impl Iterator<Item = Sighting> + Clone {
        let teammates = if self.players().len() == 0 { Vec::new() } else { crate::read::teammates() };
        self.players().filter(move |player| !teammates.contains(&player.seat))
    }

    /// The bodies in view.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = Sighting> + DoubleEndedIterator + Clone {
        self.rows(Table::Bodies).map(Row::sighting)
    }

    /// The one nearest to the player in a straight line: `frame.nearest(frame.bodies())`.
    pub fn nearest(&self, sightings: impl IntoIterator<Item = Sighting>) -> Option<Sighting> {
        let here = self.at();
        sightings.into_iter().min_by(|a, b| here.distance(a.at).total_cmp(&here.distance(b.at)))
    }

    /// The player's own tasks. The emergency is not among them.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = Task> + Clone {
        self.rows(Table::Tasks).map(|row| Task {
            name: row.name(task::NAME),
            at: row.point(task::X, task::Y),
            room: row.name(task::ROOM),
            completed: row.flag(task::COMPLETED),
        })
    }

    /// The events since the module's last call, oldest first.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> + DoubleEndedIterator + Clone {
        self.rows(Table::Events).map(|row| Event {
            id: row.whole(event::ID),
            symbol: row.whole(event::TYPE),
            tick: row.whole(event::TICK),
            actor: row.seat(event::THE_SEAT_THAT_ACTED),
            target: row.seat(event::THE_SEAT_ACTED_UPON),
        })
    }

    /// The newest of [`Self::events`] that has this type.
    pub fn event(&self, kind: &str) -> Option<Event> {
        self.events().rfind(|event| event.kind() == kind)
    }

    /// How many events were too old to be among [`Self::events`].
    pub fn events_left_out(&self) -> u32 {
        self.header().whole(header::EVENTS_LEFT_OUT)
    }

    /// The layer that a Behavior runs in. `None` for the other kinds.
    pub fn layer(&self) -> Option<Layer> {
        self.layer
    }

    /// Whether another layer, or a meeting, had control since this Behavior's last call.
    pub fn resumed(&self) -> bool {
        self.resumed
    }

    /// The move or task that this Behavior asked for, until it ends. Sending it again would be
    /// refused as a `repeat`.
    pub fn underway(&self) -> Option<&Action> {
        self.underway.as_ref()
    }

    #[inline]
    fn header(&self) -> Row<'_> {
        Row(self.bytes.as_chunks().0)
    }

    fn rows(&self, table: Table) -> impl ExactSizeIterator<Item = Row<'_>> + DoubleEndedIterator + Clone {
        let header = self.header();
        let table = table as usize;
        let size = |&(count_slot, width): &(usize, usize)| header.whole(count_slot) as usize * width;
        let start = header::WIDTH + TABLES[..table].iter().map(size).sum::<usize>();
        let (_, width) = TABLES[table];
        header.0[start..][..size(&TABLES[table])].chunks_exact(width).map(Row)
    }
}

#[derive(Clone, Copy)]
struct Row<'a>(&'a [[u8; 8]]);

impl Row<'_> {
    #[inline]
    fn number(self, slot: usize) -> f64 {
        f64::from_le_bytes(self.0[slot])
    }

    #[inline]
    fn whole(self, slot: usize) -> u32 {
        self.number(slot) as u32
    }

    fn flag(self, slot: usize) -> bool {
        self.number(slot) > 0.0
    }

    #[inline]
    fn optional(self, slot: usize) -> Option<f64> {
        Some(self.number(slot)).filter(|&number| number >= 0.0)
    }

    #[inline]
    fn seat(self, slot: usize) -> Option<Seat> {
        self.optional(slot).map(|seat| seat as Seat)
    }

    fn name(self, slot: usize) -> &'static str {
        self.optional(slot).map_or("", |symbol| name(symbol as u32))
    }

    #[inline]
    fn point(self, x_slot: usize, y_slot: usize) -> Point {
        Point::new(self.number(x_slot), self.number(y_slot))
    }

    #[inline]
    fn sighting(self) -> Sighting {
        Sighting {
            seat: self.whole(sighting::SEAT),
            at: self.point(sighting::X, sighting::Y),
            room: self.whole(sighting::ROOM),
        }
    }
}
