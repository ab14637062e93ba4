//! Ids for Behaviors' speeches that come out the same after a kill.
//!
//! An Action is sent before its epoch is committed. The rules make any other Action harmless to repeat;
//! a speech gets the id that it had, and the server drops it. Each text has a count of its own, because
//! a restored Runtime may say things in another order.

use std::collections::BTreeMap;

use ccl_game::derive_seed;
use serde::{Deserialize, Serialize};

/// The counts are saved with every epoch, so they must stay few.
const MAX_TEXTS: usize = 256;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Speeches {
    /// How often the counts have been cleared.
    round: u32,
    /// How often each text was said, keyed by a hash of the text and the meeting.
    counts: BTreeMap<u64, u32>,
}

impl Speeches {
    pub(super) fn next_id(&mut self, text: &str, meeting: u32) -> String {
        let hash = derive_seed(0, text, meeting.into());
        if self.counts.len() >= MAX_TEXTS && !self.counts.contains_key(&hash) {
            *self = Self { round: self.round + 1, counts: BTreeMap::new() };
        }
        let count = self.counts.entry(hash).or_default();
        *count += 1;
        format!("speech-{hash:016x}-{}-{count}", self.round)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_speech_keeps_its_id_whatever_else_is_said_first() {
        let (mut killed, mut restored) = (Speeches::default(), Speeches::default());
        restored.next_id("other", 0);
        assert_eq!(killed.next_id("hello", 0), restored.next_id("hello", 0));
    }

    #[test]
    fn no_id_is_given_twice_and_the_counts_stay_few() {
        let mut speeches = Speeches::default();
        let ids = BTreeSet::from_iter((0..3000).map(|it| speeches.next_id(&(it / 2 % 700).to_string(), 0)));
        assert_eq!(ids.len(), 3000);
        assert!(speeches.counts.len() <= MAX_TEXTS);
    }
}
