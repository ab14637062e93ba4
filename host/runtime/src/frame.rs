//! Packs a frame as `wit/deps/game/game.wit` lays it out.

use crate::journal::Reader;
use crate::knowledge::Knowledge;

/// A module that has been away gets the newest of the events that it missed.
const MAX_EVENTS: usize = 256;

const ABSENT: f64 = -1.0;
const NUMBER_BYTES: usize = 8;
const EVENT_COUNT_INDEX: usize = 27;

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
            let seat = |seat: Option<u32>| seat.map_or(ABSENT, f64::from);
            let tick = entry.event.tick.into();
            self.push([entry.id.into(), entry.kind.into(), tick, seat(entry.actor), seat(entry.target)]);
        }
        let forgotten = knowledge.journal.oldest_id().saturating_sub(first_event) as usize;
        let counts = [count - too_many, too_many + forgotten].map(|count| (count as f64).to_le_bytes());
        self.bytes[EVENT_COUNT_INDEX * NUMBER_BYTES..][..2 * NUMBER_BYTES]
            .copy_from_slice(counts.as_flattened());
        &self.bytes
    }

    fn pack_state(&mut self, Knowledge { memory, symbols, .. }: &mut Knowledge) {
        let (state, you) = (&memory.state, &memory.state.you);
        let mut symbol = |name: &str| f64::from(symbols.intern(name));
        self.bytes.clear();
        self.push([state.tick.into(), memory.now_ms.into(), symbol(state.phase.id()), you.seat.into()]);
        self.push([symbol(&you.role), symbol(&you.faction), you.alive.into(), you.at.x, you.at.y]);
        self.push([symbol(&you.room), you.moving.into(), you.doing_task.into()]);
        self.push([you.remaining_secs, you.kill_cooldown_secs].map(|secs| secs.unwrap_or(ABSENT)));
        self.push([state.task_progress.completed.into(), state.task_progress.goal.into()]);
        self.push(state.emergency.as_ref().map_or([ABSENT; 5], |it| {
            [symbol(&it.task_name), it.remaining_secs, it.at.x, it.at.y, symbol(&it.room)]
        }));
        self.push(state.meeting.as_ref().map_or([ABSENT; 3], |it| {
            [
                symbol(it.sub_phase.id()),
                it.speaker.map_or(ABSENT, f64::from),
                it.remaining_secs.unwrap_or(ABSENT),
            ]
        }));
        self.push(
            [state.players.len(), state.bodies.len(), state.tasks.len(), 0, 0].map(|count| count as f64),
        );
        for seen in state.players.iter().chain(&state.bodies) {
            self.push([seen.seat.into(), seen.at.x, seen.at.y, symbol(&seen.room)]);
        }
        for task in &state.tasks {
            self.push([symbol(&task.name), task.at.x, task.at.y, symbol(&task.room), task.completed.into()]);
        }
        self.state_bytes = Some(self.bytes.len());
    }

    fn push<const N: usize>(&mut self, numbers: [f64; N]) {
        self.bytes.extend_from_slice(numbers.map(f64::to_le_bytes).as_flattened());
    }
}
