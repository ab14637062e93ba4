//! What a module writes through the `notes` interface: its log, its marks and its key-value store.

use std::collections::BTreeMap;

use ccl_game::event::is_reserved_key;
use ccl_game::{Name, Point};
use serde::{Deserialize, Serialize};

use crate::module::{clip, tag};

const MAX_STORE_BYTES: usize = 64 << 10;
const MAX_LOG_BYTES_PER_MINUTE: usize = 64 << 10;
/// What a line costs besides its text, so that empty lines run out too.
const LINE_OVERHEAD_BYTES: usize = 16;
/// More than this on one moment of a replay cannot be read.
const MAX_MARKS_PER_CALL: usize = 32;
const MAX_POINTS_PER_MARK: usize = 64;
const MAX_LABEL_CHARS: usize = 80;
/// Marks are recorded. This is a hundred points on every tick.
const MAX_MARK_BYTES_PER_MINUTE: usize = 1 << 20;

pub(crate) const MINUTE_MS: u32 = 60_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine {
    pub level: Name,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub shape: Name,
    pub points: Vec<Point>,
    pub label: String,
}

/// Counts how much of something has been used in this minute of game time.
#[derive(Clone, Debug, Default)]
pub(crate) struct RateLimit {
    minute_began_ms: u32,
    used: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ModuleNotes {
    store: BTreeMap<String, String>,
    store_bytes: usize,
    /// What the keys written in this call held before it.
    undo: BTreeMap<String, Option<String>>,
    log_rate_limit: RateLimit,
    mark_rate_limit: RateLimit,
    pub lines: Vec<LogLine>,
    pub lines_dropped: u64,
    pub marks: Vec<Mark>,
}

impl RateLimit {
    pub fn take(&mut self, amount: usize, max: usize, now_ms: u32) -> bool {
        if self.used == 0 || now_ms.saturating_sub(self.minute_began_ms) >= MINUTE_MS {
            *self = Self { minute_began_ms: now_ms, used: 0 };
        }
        let fits = self.used + amount <= max;
        if fits {
            self.used += amount;
        }
        fits
    }
}

impl ModuleNotes {
    pub fn with_store(store: BTreeMap<String, String>) -> Self {
        let store_bytes = store.iter().map(|(key, value)| key.len() + value.len()).sum();
        Self { store, store_bytes, ..Self::default() }
    }

    pub fn store(&self) -> &BTreeMap<String, String> {
        &self.store
    }

    pub fn set(&mut self, key: &str, value: Option<&str>) -> bool {
        let bytes = |value: Option<&str>| value.map_or(0, |value| key.len() + value.len());
        let old_bytes = bytes(self.store.get(key).map(String::as_str));
        if is_reserved_key(key) || self.store_bytes - old_bytes + bytes(value) > MAX_STORE_BYTES {
            return false;
        }
        let old = self.write(key.to_owned(), value.map(str::to_owned));
        self.undo.entry(key.to_owned()).or_insert(old);
        true
    }

    fn write(&mut self, key: String, value: Option<String>) -> Option<String> {
        let old = self.store.remove(&key);
        self.store_bytes -= old.as_ref().map_or(0, |old| key.len() + old.len());
        if let Some(value) = value {
            self.store_bytes += key.len() + value.len();
            self.store.insert(key, value);
        }
        old
    }

    /// Makes the call's writes final, and gives each key that now has another value.
    pub fn keep_writes(&mut self) -> impl Iterator<Item = (String, Option<&String>)> {
        std::mem::take(&mut self.undo).into_iter().filter_map(|(key, old)| {
            let new = self.store.get(&key);
            (new != old.as_ref()).then_some((key, new))
        })
    }

    pub fn discard_writes(&mut self) {
        for (key, value) in std::mem::take(&mut self.undo) {
            self.write(key, value);
        }
    }

    pub fn log(&mut self, level: &str, message: &str, now_ms: u32) {
        if self.log_rate_limit.take(message.len() + LINE_OVERHEAD_BYTES, MAX_LOG_BYTES_PER_MINUTE, now_ms) {
            let level =
                ["debug", "warn", "error"].into_iter().find(|&known| known == level).unwrap_or("info");
            self.lines.push(LogLine { level: level.into(), message: message.to_owned() });
        } else {
            self.lines_dropped += 1;
        }
    }

    pub fn mark(&mut self, shape: &str, points: impl Iterator<Item = Point>, label: &str, now_ms: u32) {
        if self.marks.len() == MAX_MARKS_PER_CALL {
            return;
        }
        let points = points.take(MAX_POINTS_PER_MARK).map(Point::rounded);
        let points = points.filter(|point| point.x.is_finite() && point.y.is_finite()).collect();
        let mark = Mark { shape: tag(shape), points, label: clip(label, MAX_LABEL_CHARS) };
        let bytes = size_of_val(&mark.points[..]) + mark.shape.len() + mark.label.len() + LINE_OVERHEAD_BYTES;
        if self.mark_rate_limit.take(bytes, MAX_MARK_BYTES_PER_MINUTE, now_ms) {
            self.marks.push(mark);
        }
    }
}
