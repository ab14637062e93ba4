//! The recent events, as modules may read them.

use std::collections::VecDeque;

use ccl_game::{Event, Seat};
use ccl_manifest::Kind;

use crate::Symbol;

/// Over a minute of the busiest Perception's events.
const MAX_EVENTS: usize = 1024;

#[derive(Clone, Debug)]
pub struct Entry {
    pub id: u32,
    pub kind: Symbol,
    pub actor: Option<Seat>,
    pub target: Option<Seat>,
    pub event: Event,
    audience: Audience,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Audience {
    All,
    Behaviors,
    /// By its slot.
    Module(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader {
    pub slot: usize,
    pub kind: Kind,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    entries: VecDeque<Entry>,
    next_id: u32,
}

impl Journal {
    pub fn push(&mut self, event: Event, kind: Symbol, audience: Audience) {
        if self.entries.len() == MAX_EVENTS {
            self.entries.pop_front();
        }
        let (actor, target) = event.parties();
        self.entries.push_back(Entry { id: self.next_id, kind, actor, target, event, audience });
        self.next_id += 1;
    }

    pub fn next_id(&self) -> u32 {
        self.next_id
    }

    pub fn oldest_id(&self) -> u32 {
        self.next_id - self.entries.len() as u32
    }

    pub fn since(&self, id: u32, reader: Reader) -> impl DoubleEndedIterator<Item = &Entry> + Clone {
        let start = (id.saturating_sub(self.oldest_id()) as usize).min(self.entries.len());
        self.entries.range(start..).filter(move |entry| entry.is_for(reader))
    }

    pub fn get(&self, id: u32, reader: Reader) -> Option<&Entry> {
        self.entries.get(id.checked_sub(self.oldest_id())? as usize).filter(|entry| entry.is_for(reader))
    }
}

impl Entry {
    fn is_for(&self, reader: Reader) -> bool {
        match self.audience {
            Audience::All => true,
            Audience::Behaviors => reader.kind == Kind::Behavior,
            Audience::Module(slot) => reader.slot == slot,
        }
    }
}
