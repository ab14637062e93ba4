//! The table's rooms, and the phrases that name them.

use crate::atoms::Atoms;
use crate::lexicon::KNOWN_ROOMS;
use crate::phrases::{MAX_PHRASE_BYTES, Phrases};
use crate::word::RoomIndex;

#[derive(Clone, Debug)]
pub struct Rooms {
    ids: Vec<String>,
    phrases: Phrases<RoomIndex>,
    /// Where the table has each of `KNOWN_ROOMS`.
    known: [Option<RoomIndex>; KNOWN_ROOMS.len()],
}

impl Rooms {
    pub fn new(ids: &[&str]) -> Self {
        let mut rooms =
            Self { ids: Vec::new(), phrases: Phrases::with_capacity(0), known: Default::default() };
        for (index, &id) in (0..=RoomIndex::MAX).zip(ids.iter().filter(|id| id.len() <= MAX_PHRASE_BYTES)) {
            rooms.ids.push(id.to_owned());
            if let Some(known) = KNOWN_ROOMS.iter().position(|&(known, _)| known == id) {
                rooms.known[known].get_or_insert(index);
            } else if let Some(entry) = rooms.phrases.entry(Atoms::new(id).whole()) {
                entry.get_or_insert(index);
            }
        }
        rooms
    }

    pub fn id(&self, room: RoomIndex) -> &str {
        &self.ids[usize::from(room)]
    }

    pub fn known(&self, known: u8) -> Option<RoomIndex> {
        self.known[usize::from(known)]
    }

    /// The room whose id begins at the atom `start`, if the lexicon does not have it, and where it ends.
    pub fn at(&self, atoms: &Atoms<'_>, start: usize, limit: usize) -> Option<(RoomIndex, usize)> {
        self.phrases.longest(atoms, start, limit)
    }
}
