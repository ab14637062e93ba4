//! The frame stays in the bytes that it came in, and a field is decoded when it is asked for.

use crate::names::name;
use crate::{Action, Event, Faction, Layer, Phase, Point, Role, Seat, SubPhase};

/// Where things are among the frame's 64-bit floats; `wit/deps/game/game.wit` has the whole table.
pub(crate) mod slot {
    pub const TICK: usize = 0;
    pub const NOW_MS: usize = 1;
    pub const PHASE: usize = 2;
    pub const SEAT: usize = 3;
    pub const ROLE: usize = 4;
    pub const FACTION: usize = 5;
    pub const ALIVE: usize = 6;
    pub const AT: usize = 7;
    pub const ROOM: usize = 9;
    pub const MOVING: usize = 10;
    pub const DOING_TASK: usize = 11;
    pub const REMAINING_SECS: usize = 12;
    pub const KILL_COOLDOWN_SECS: usize = 13;
    pub const TASK_PROGRESS: usize = 14;
    pub const EMERGENCY: usize = 16;
    pub const MEETING: usize = 21;
    pub const ROW_COUNTS: usize = 24;
    pub const EVENTS_LEFT_OUT: usize = 28;
    pub const ROWS: usize = 29;
}

/// The tables after the header, in their order.
#[derive(Clone, Copy)]
enum Table {
    Players,
    Bodies,
    Tasks,
    Events,
}

const ROW_WIDTHS: [usize; 4] = [4, 4, 5, 5];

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
        self.header().whole(slot::TICK)
    }

    /// Game time, which starts at 0.
    pub fn now_ms(&self) -> u32 {
        self.header().whole(slot::NOW_MS)
    }

    /// The stage of the game.
    pub fn phase(&self) -> Phase {
        Phase::from_id(self.header().name(slot::PHASE))
    }

    /// The player's own seat.
    pub fn seat(&self) -> Seat {
        self.header().whole(slot::SEAT)
    }

    /// The player's own role.
    pub fn role(&self) -> Role {
        Role::from_id(self.header().name(slot::ROLE))
    }

    /// The player's own side.
    pub fn faction(&self) -> Faction {
        Faction::from_id(self.header().name(slot::FACTION))
    }

    /// Whether the player lives.
    pub fn is_alive(&self) -> bool {
        self.header().flag(slot::ALIVE)
    }

    /// Where the player is.
    pub fn at(&self) -> Point {
        self.header().point(slot::AT)
    }

    /// The id of the room that the player is in, or `hallway`.
    pub fn room(&self) -> &'static str {
        self.header().name(slot::ROOM)
    }

    /// Whether the player is walking.
    pub fn is_moving(&self) -> bool {
        self.header().flag(slot::MOVING)
    }

    /// Whether the player is doing a task.
    pub fn is_doing_task(&self) -> bool {
        self.header().flag(slot::DOING_TASK)
    }

    /// Of the move or the task.
    pub fn remaining_secs(&self) -> Option<f64> {
        self.header().optional(slot::REMAINING_SECS)
    }

    /// 0 once a kill is ready, and `None` for a role that cannot kill.
    pub fn kill_cooldown_secs(&self) -> Option<f64> {
        self.header().optional(slot::KILL_COOLDOWN_SECS)
    }

    /// Whether the role, the cooldown and the kills left all allow a kill now.
    pub fn can_kill(&self) -> bool {
        self.kill_cooldown_secs() == Some(0.0) && crate::read::kills_left() != Some(0)
    }

    /// The lobsters' progress.
    pub fn task_progress(&self) -> TaskProgress {
        let row = self.header().skip(slot::TASK_PROGRESS);
        TaskProgress { completed: row.whole(0), goal: row.whole(1) }
    }

    /// The emergency, while there is one.
    pub fn emergency(&self) -> Option<Emergency> {
        let row = self.header().skip(slot::EMERGENCY);
        row.optional(0).map(|_| Emergency {
            task_name: row.name(0),
            remaining_secs: row.number(1),
            at: row.point(2),
            room: row.name(4),
        })
    }

    /// The meeting, while there is one.
    pub fn meeting(&self) -> Option<Meeting> {
        let row = self.header().skip(slot::MEETING);
        row.optional(0).map(|_| Meeting {
            sub_phase: SubPhase::from_id(row.name(0)),
            speaker: row.seat(1),
            remaining_secs: row.optional(2),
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
            name: row.name(0),
            at: row.point(1),
            room: row.name(3),
            completed: row.flag(4),
        })
    }

    /// The events since the module's last call, oldest first.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> + DoubleEndedIterator + Clone {
        self.rows(Table::Events).map(|row| Event {
            id: row.whole(0),
            symbol: row.whole(1),
            tick: row.whole(2),
            actor: row.seat(3),
            target: row.seat(4),
        })
    }

    /// The newest of [`Self::events`] that has this type.
    pub fn event(&self, kind: &str) -> Option<Event> {
        self.events().rfind(|event| event.kind() == kind)
    }

    /// How many events were too old to be among [`Self::events`].
    pub fn events_left_out(&self) -> u32 {
        self.header().whole(slot::EVENTS_LEFT_OUT)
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
        let size = |table: usize| header.whole(slot::ROW_COUNTS + table) as usize * ROW_WIDTHS[table];
        let start = slot::ROWS + (0..table).map(size).sum::<usize>();
        header.0[start..][..size(table)].chunks_exact(ROW_WIDTHS[table]).map(Row)
    }
}

#[derive(Clone, Copy)]
struct Row<'a>(&'a [[u8; 8]]);

impl Row<'_> {
    fn skip(self, slots: usize) -> Self {
        Self(&self.0[slots..])
    }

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
    fn point(self, slot: usize) -> Point {
        Point::new(self.number(slot), self.number(slot + 1))
    }

    #[inline]
    fn sighting(self) -> Sighting {
        Sighting { seat: self.whole(0), at: self.point(1), room: self.whole(3) }
    }
}
