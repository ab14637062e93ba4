//! Which events go in which line, and when. It is given the time, and does no IO.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use ccl_store::{Class, Seq};

use super::line::{Item, Line};

/// Claude Code's bucket holds 10 lines and gains one every 2 s. The tenth is left for the last line.
const BUCKET_LINES: u64 = 9;
const REFILL_MS: u64 = 2200;
/// The lines kept for deadlines: enough for a turn, a vote, a death and the game's end in a row.
const RESERVED_LINES: u64 = 4;

const WINDOW_MS: u64 = 60_000;
const ORDINARY_LINES_PER_WINDOW: usize = 12;
const TOPIC_GAP_MS: u64 = 5000;
const BACKLOG_GAP_MS: u64 = 10_000;

/// Past either of these limits an event is left for `ccl events`, since one read of that is then quicker.
const MAX_WAIT_MS: u64 = 6000;
const MAX_WAITING_EVENTS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Pacer {
    /// The waiting events, each with the time at which it goes stale. The most urgent come first, then the
    /// oldest.
    waiting: Vec<(Item, u64)>,
    given_up: Vec<Seq>,
    bucket_full_ms: u64,
    ordinary_lines_ms: VecDeque<u64>,
    topic_open_ms: BTreeMap<String, u64>,
    backlog_open_ms: u64,
}

impl Pacer {
    pub fn push(&mut self, item: Item, now_ms: u64) {
        let superseded = |(old, _): &mut (Item, u64)| old.topic.is_some() && old.topic == item.topic;
        self.given_up.extend(self.waiting.extract_if(.., superseded).map(|(old, _)| old.seq));
        let stale_ms = if item.class == Class::Deadline { u64::MAX } else { now_ms + MAX_WAIT_MS };
        let place = self.waiting.partition_point(|(other, _)| other.class >= item.class);
        self.waiting.insert(place, (item, stale_ms));
        if self.waiting.len() > MAX_WAITING_EVENTS
            && let Some(least) =
                self.waiting.iter().map(|(item, _)| (Reverse(item.class), Reverse(item.seq))).max()
        {
            self.waiting.retain(|(item, _)| item.seq != least.1.0);
            self.give_up(least.1.0);
        }
    }

    pub fn give_up(&mut self, seq: Seq) {
        self.given_up.push(seq);
    }

    pub fn give_up_stale(&mut self, now_ms: u64) {
        let stale = self.waiting.extract_if(.., |(_, stale_ms)| *stale_ms <= now_ms);
        self.given_up.extend(stale.map(|(item, _)| item.seq));
        self.topic_open_ms.retain(|_, open_ms| *open_ms > now_ms);
    }

    /// The events that no line will show.
    pub fn take_given_up(&mut self) -> Vec<Seq> {
        std::mem::take(&mut self.given_up)
    }

    pub fn forget_waiting(&mut self) {
        self.waiting.clear();
        self.given_up.clear();
    }

    /// The next line, if an event is due. Other waiting events are added to it, which costs no further
    /// line.
    pub fn next_line(&mut self, now_ms: u64, backlog: Option<usize>) -> Option<Line> {
        let has_due_event = self.waiting.iter().any(|(item, _)| self.due_ms(item) <= now_ms);
        if !has_due_event && (backlog.is_none() || self.backlog_due_ms() > now_ms) {
            return None;
        }
        let line = self.fill(Line::new(backlog), now_ms);
        self.bucket_full_ms = self.bucket_full_ms.max(now_ms) + REFILL_MS;
        if has_due_event && line.items.iter().all(|item| item.class <= Class::Ordinary) {
            self.ordinary_lines_ms.push_back(now_ms);
            if self.ordinary_lines_ms.len() > ORDINARY_LINES_PER_WINDOW {
                self.ordinary_lines_ms.pop_front();
            }
        }
        let topics = line.items.iter().filter_map(|item| item.topic.clone());
        self.topic_open_ms.extend(topics.map(|topic| (topic, now_ms + TOPIC_GAP_MS)));
        if backlog.is_some() {
            self.backlog_open_ms = now_ms + BACKLOG_GAP_MS;
        }
        Some(line)
    }

    /// The last line before exit. It gives up every event that does not fit, and leaves room to say so.
    pub fn last_line(&mut self, already_handed_over: usize) -> Line {
        let line = self.fill(Line::new(Some(already_handed_over + self.waiting.len())), u64::MAX);
        self.give_up_stale(u64::MAX);
        line
    }

    pub fn next_due_ms(&self, has_backlog: bool) -> Option<u64> {
        let events = self.waiting.iter().map(|(item, stale_ms)| self.due_ms(item).min(*stale_ms));
        events.chain(has_backlog.then(|| self.backlog_due_ms())).min()
    }

    /// Fills a line. It stops at the first event that does not fit, so that none overtakes another of its
    /// class.
    fn fill(&mut self, mut line: Line, now_ms: u64) -> Line {
        for (item, _) in self.waiting.iter().filter(|(item, _)| self.topic_due_ms(item) <= now_ms) {
            if !line.try_add(item) {
                break;
            }
        }
        self.waiting.retain(|(item, _)| line.items.iter().all(|shown| shown.seq != item.seq));
        line
    }

    fn due_ms(&self, item: &Item) -> u64 {
        let window_ms = match self.ordinary_lines_ms.len() {
            ORDINARY_LINES_PER_WINDOW if item.class <= Class::Ordinary => {
                self.ordinary_lines_ms[0] + WINDOW_MS
            }
            _ => 0,
        };
        let reserve = if item.class == Class::Deadline { 0 } else { RESERVED_LINES };
        self.token_due_ms(reserve).max(window_ms).max(self.topic_due_ms(item))
    }

    fn topic_due_ms(&self, item: &Item) -> u64 {
        item.topic.as_ref().and_then(|topic| self.topic_open_ms.get(topic)).copied().unwrap_or(0)
    }

    fn backlog_due_ms(&self) -> u64 {
        self.token_due_ms(RESERVED_LINES).max(self.backlog_open_ms)
    }

    /// When the bucket holds one more token than the reserve.
    fn token_due_ms(&self, reserve: u64) -> u64 {
        self.bucket_full_ms.saturating_sub((BUCKET_LINES - reserve - 1) * REFILL_MS)
    }
}
