use std::collections::HashMap;

use ccl_game::{Event, State, derive_seed};
use ccl_wire::NO_MEETING;
use ccl_wire::lobby::GameServer;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const VERSION: u32 = 1;
/// Events are forgotten a whole tick at a time, down to about this many.
const REMEMBERED_EVENTS: usize = 64;
const MAX_REMEMBERED_EVENTS: usize = 1024;

/// How far a client has read in one game. Opaque, and meant to be stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    version: u32,
    pub(super) game_id: String,
    pub(super) tick: u32,
    pub(super) seq: u64,
    pub(super) over: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) published: Option<Published>,
}

/// What the client tracks for itself when the server lacks the `resume` extension.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Published {
    /// A hash of the names, seat and role, which tells this game from the next.
    pub table: u64,
    pub server: Option<GameServer>,
    meetings: u32,
    in_meeting: bool,
    /// Every earlier event counts as seen.
    floor_tick: u32,
    /// The tick and hash of each event from `floor_tick` on.
    seen: Vec<(u32, u64)>,
}

impl Position {
    pub(super) fn start(game_id: String) -> Self {
        Self { version: VERSION, game_id, ..Self::default() }
    }

    pub fn game_id(&self) -> &str {
        &self.game_id
    }

    /// The sequence number of the last event read, if the server numbers them.
    pub fn seq(&self) -> u64 {
        self.seq
    }

    /// Whether the game's end has been read.
    pub fn is_over(&self) -> bool {
        self.over
    }

    pub(super) fn can_resume(&self) -> bool {
        self.version == VERSION && !self.over
    }
}

impl Published {
    /// Removes the events that were seen before. Equal events within one message are all kept, since two
    /// noises can happen in one tick.
    pub fn drop_repeats(&mut self, events: &mut Vec<Event>) {
        let mut copies = HashMap::new();
        let floor_tick = self.floor_tick;
        events.retain(|event| {
            let mut content = Value::Object(event.fields.clone());
            content.sort_all_objects();
            let content = format!("{} {content}", event.kind);
            let copy = copies.entry((event.tick, content.clone())).and_modify(|n| *n += 1).or_insert(0);
            let mark = (event.tick, derive_seed(0, &content, *copy));
            let is_new = event.tick >= floor_tick && !self.seen.contains(&mark);
            if is_new {
                self.remember(mark);
            }
            is_new
        });
    }

    fn remember(&mut self, mark: (u32, u64)) {
        self.seen.insert(self.seen.partition_point(|earlier| *earlier < mark), mark);
        let oldest_tick = self.seen[0].0;
        if self.seen.len() > REMEMBERED_EVENTS && oldest_tick < mark.0 {
            self.floor_tick = self.floor_tick.max(oldest_tick + 1);
            self.seen.retain(|(tick, _)| *tick > oldest_tick);
        }
        self.seen.truncate(MAX_REMEMBERED_EVENTS);
    }

    /// Numbers the meetings. After a gap, the meeting under way may be a later one.
    pub fn meeting(&mut self, state: &State, after_gap: bool) -> u32 {
        let was_in_meeting = std::mem::replace(&mut self.in_meeting, state.meeting.is_some());
        if !self.in_meeting {
            return NO_MEETING;
        }
        self.meetings += u32::from(after_gap || !was_in_meeting);
        self.meetings
    }
}
