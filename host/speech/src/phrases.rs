//! A set of phrases that is searched for the longest one at a place in a text.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::atoms::Atoms;

/// No longer phrase is kept, so a search costs no more for a long name. A server's longest name fits.
pub const MAX_PHRASE_BYTES: usize = 160;

/// Holds each phrase with its meaning, and each beginning of a phrase with none.
#[derive(Clone, Debug)]
pub struct Phrases<T>(HashMap<Box<str>, Option<T>, FixedState>);

impl<T: Copy> Phrases<T> {
    pub fn with_capacity(phrases: usize) -> Self {
        Self(HashMap::with_capacity_and_hasher(phrases, FixedState::default()))
    }

    /// The place for a normalised phrase's meaning, unless the phrase is empty or too long.
    pub fn entry(&mut self, key: &str) -> Option<&mut Option<T>> {
        if key.is_empty() || key.len() > MAX_PHRASE_BYTES {
            return None;
        }
        for (end, _) in key.match_indices(' ') {
            if !self.0.contains_key(&key[..end]) {
                self.0.insert(key[..end].into(), None);
            }
        }
        Some(self.0.entry(key.into()).or_default())
    }

    pub fn get(&self, key: &str) -> Option<T> {
        self.0.get(key).copied().flatten()
    }

    /// The meaning and the end of the longest phrase that begins at the atom `start` and ends by `limit`.
    pub fn longest(&self, atoms: &Atoms<'_>, start: usize, limit: usize) -> Option<(T, usize)> {
        let mut found = None;
        for end in start + 1..=limit {
            match self.0.get(atoms.key(start..end)) {
                Some(&Some(meaning)) => found = Some((meaning, end)),
                Some(None) => {}
                None => break,
            }
        }
        found
    }
}
