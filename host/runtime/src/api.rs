use std::sync::Arc;

use ccl_game::{Map, Point, Seat, Setup, You};

use crate::journal::Reader;
use crate::knowledge::Knowledge;
use crate::notes::ModuleNotes;
use crate::{JournalEntry, LastSeen, Symbol};

/// All that one module can reach during one call. It is owned rather than borrowed, because the
/// sandbox must put it in a store that outlives the call.
pub struct Api {
    pub(crate) knowledge: Arc<Knowledge>,
    pub(crate) notes: Box<ModuleNotes>,
    pub(crate) reader: Reader,
}

impl Api {
    pub fn setup(&self) -> &Setup {
        &self.knowledge.setup
    }

    pub fn map(&self) -> &Map {
        &self.knowledge.setup.map
    }

    pub fn name(&self, symbol: Symbol) -> Option<&str> {
        self.knowledge.symbols.name(symbol)
    }

    pub fn symbol(&self, name: &str) -> Symbol {
        self.knowledge.symbols.of(name)
    }

    pub fn now_ms(&self) -> u32 {
        self.knowledge.memory.now_ms
    }

    pub fn you(&self) -> &You {
        &self.knowledge.memory.state.you
    }

    pub fn teammates(&self) -> &[Seat] {
        &self.knowledge.memory.teammates
    }

    pub fn is_known_dead(&self, seat: Seat) -> bool {
        self.knowledge.memory.dead.contains(&seat)
    }

    pub fn last_seen(&self, seat: Seat) -> Option<&LastSeen> {
        self.knowledge.memory.last_seen.get((seat as usize).checked_sub(1)?)?.as_ref()
    }

    /// Newest first.
    pub fn recent_events(&self) -> impl Iterator<Item = &JournalEntry> {
        self.knowledge.journal.since(0, self.reader).rev()
    }

    pub fn event_payload(&self, id: u32) -> Option<String> {
        serde_json::to_string(&self.knowledge.journal.get(id, self.reader)?.event.fields).ok()
    }

    pub fn log(&mut self, level: &str, message: &str) {
        self.notes.log(level, message, self.knowledge.memory.now_ms);
    }

    pub fn mark(&mut self, shape: &str, points: impl Iterator<Item = Point>, label: &str) {
        self.notes.mark(shape, points, label, self.knowledge.memory.now_ms);
    }

    pub fn store_get(&self, key: &str) -> Option<&str> {
        self.notes.store().get(key).map(String::as_str)
    }

    /// False if the store is full.
    pub fn store_set(&mut self, key: &str, value: Option<&str>) -> bool {
        self.notes.set(key, value)
    }
}
