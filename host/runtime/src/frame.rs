//! Packs a frame as `wit/deps/game/game.wit` lays it out.

mod layout;

use ccl_game::{Seat, Sighting, State, Task};

use self::layout::{event, header, sighting, task};
use crate::JournalEntry;
use crate::journal::Reader;
use crate::knowledge::{Knowledge, Symbols};

/// A module that has been away gets the newest of the events that it missed.
const MAX_EVENTS: usize = 256;

const ABSENT: f64 = -1.0;
const NUMBER_BYTES: usize = size_of::<f64>();

/// The state's part is packed once an epoch, and each module's events are put after it.
#[derive(Debug, Default)]
pub(crate) struct Packer {
    bytes: Vec<u8>,
    /// None while the state is not packed.
    state_bytes: Option<usize>,
}

impl Packer {
    pub fn forget_state(&mut self) {
        self.state_bytes = None;
    }

    pub fn pack(&mut self, knowledge: &mut Knowledge, reader: Reader, first_event: u32) -> &Vec<u8> {
        match self.state_bytes {
            Some(length) => self.bytes.truncate(length),
            None => self.pack_state(knowledge),
        }
        let events = knowledge.journal.since(first_event, reader);
        let count = events.clone().count();
        let too_many = count.saturating_sub(MAX_EVENTS);
        for entry in events.skip(too_many) {
            self.push(event_row(entry));
        }
        let forgotten = knowledge.journal.oldest_id().saturating_sub(first_event) as usize;
        self.set_count(header::NUMBER_OF_EVENTS, count - too_many);
        self.set_count(header::EVENTS_LEFT_OUT, too_many + forgotten);
        &self.bytes
    }

    fn pack_state(&mut self, Knowledge { memory, symbols, .. }: &mut Knowledge) {
        let state = &memory.state;
        self.bytes.clear();
        self.push(header_row(state, memory.now_ms, symbols));
        for seen in state.players.iter().chain(&state.bodies) {
            self.push(sighting_row(seen, symbols));
        }
        for own_task in &state.tasks {
            self.push(task_row(own_task, symbols));
        }
        self.state_bytes = Some(self.bytes.len());
    }

    fn push<const N: usize>(&mut self, numbers: [f64; N]) {
        self.bytes.extend_from_slice(numbers.map(f64::to_le_bytes).as_flattened());
    }

    fn set_count(&mut self, position: usize, count: usize) {
        self.bytes[position * NUMBER_BYTES..][..NUMBER_BYTES].copy_from_slice(&(count as f64).to_le_bytes());
    }
}

/// All but the counts of events, which differ from module to module.
fn header_row(state: &State, now_ms: u32, symbols: &mut Symbols) -> [f64; header::WIDTH] {
    let you = &state.you;
    let mut row = [ABSENT; header::WIDTH];
    row[header::TICK] = state.tick.into();
    row[header::GAME_TIME] = now_ms.into();
    row[header::PHASE] = symbols.intern(state.phase.id()).into();
    row[header::OWN_SEAT] = you.seat.into();
    row[header::ROLE] = symbols.intern(&you.role).into();
    row[header::FACTION] = symbols.intern(&you.faction).into();
    row[header::ALIVE] = you.alive.into();
    row[header::X] = you.at.x;
    row[header::Y] = you.at.y;
    row[header::ROOM] = symbols.intern(&you.room).into();
    row[header::MOVING] = you.moving.into();
    row[header::DOING_A_TASK] = you.doing_task.into();
    row[header::SECONDS_LEFT_OF_EITHER] = you.remaining_secs.unwrap_or(ABSENT);
    row[header::KILL_COOLDOWN] = you.kill_cooldown_secs.unwrap_or(ABSENT);
    row[header::TASKS_COMPLETED] = state.task_progress.completed.into();
    row[header::TASK_GOAL] = state.task_progress.goal.into();
    if let Some(emergency) = &state.emergency {
        row[header::EMERGENCY_TASK] = symbols.intern(&emergency.task_name).into();
        row[header::EMERGENCY_SECONDS_LEFT] = emergency.remaining_secs;
        row[header::EMERGENCY_X] = emergency.at.x;
        row[header::EMERGENCY_Y] = emergency.at.y;
        row[header::EMERGENCY_ROOM] = symbols.intern(&emergency.room).into();
    }
    if let Some(meeting) = &state.meeting {
        row[header::MEETING_SUB_PHASE] = symbols.intern(meeting.sub_phase.id()).into();
        row[header::CURRENT_SPEAKER] = seat_or_absent(meeting.speaker);
        row[header::MEETING_SECONDS_LEFT] = meeting.remaining_secs.unwrap_or(ABSENT);
    }
    row[header::NUMBER_OF_PLAYERS] = state.players.len() as f64;
    row[header::NUMBER_OF_BODIES] = state.bodies.len() as f64;
    row[header::NUMBER_OF_TASKS] = state.tasks.len() as f64;
    row
}

fn sighting_row(seen: &Sighting, symbols: &mut Symbols) -> [f64; sighting::WIDTH] {
    let mut row = [ABSENT; sighting::WIDTH];
    row[sighting::SEAT] = seen.seat.into();
    row[sighting::X] = seen.at.x;
    row[sighting::Y] = seen.at.y;
    row[sighting::ROOM] = symbols.intern(&seen.room).into();
    row
}

fn task_row(own_task: &Task, symbols: &mut Symbols) -> [f64; task::WIDTH] {
    let mut row = [ABSENT; task::WIDTH];
    row[task::NAME] = symbols.intern(&own_task.name).into();
    row[task::X] = own_task.at.x;
    row[task::Y] = own_task.at.y;
    row[task::ROOM] = symbols.intern(&own_task.room).into();
    row[task::COMPLETED] = own_task.completed.into();
    row
}

fn event_row(entry: &JournalEntry) -> [f64; event::WIDTH] {
    let mut row = [ABSENT; event::WIDTH];
    row[event::ID] = entry.id.into();
    row[event::TYPE] = entry.kind.into();
    row[event::TICK] = entry.event.tick.into();
    row[event::THE_SEAT_THAT_ACTED] = seat_or_absent(entry.actor);
    row[event::THE_SEAT_ACTED_UPON] = seat_or_absent(entry.target);
    row
}

fn seat_or_absent(seat: Option<Seat>) -> f64 {
    seat.map_or(ABSENT, f64::from)
}
