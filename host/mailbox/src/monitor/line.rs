use ccl_game::Name;
use ccl_store::{Class, Seq};
use serde_json::{Value, json};

use crate::safe_json;

/// The longest line, in UTF-16 units. Claude Code cuts a Monitor line here.
pub const MAX_LINE_UNITS: usize = 500;

/// An event, ready for a line.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub seq: Seq,
    pub class: Class,
    /// Of the waiting events that share a topic, only the newest is kept.
    pub topic: Option<String>,
    pub kind: Name,
    pub message: String,
    pub is_whole: bool,
}

#[derive(Debug, Default)]
pub(super) struct Line {
    pub items: Vec<Item>,
    pub backlog: Option<usize>,
    is_truncated: bool,
}

impl Line {
    pub fn new(backlog: Option<usize>) -> Self {
        Self { backlog, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.backlog.is_none()
    }

    /// Adds an item if it fits. The first item always does, because it is cut if need be.
    pub fn try_add(&mut self, item: &Item) -> bool {
        self.items.push(item.clone());
        if self.fits() {
            return true;
        }
        if self.items.len() > 1 {
            self.items.pop();
            return false;
        }
        (self.is_truncated, self.items[0].is_whole) = (true, false);
        let cuts: Vec<_> = item.message.char_indices().take(MAX_LINE_UNITS).map(|(at, _)| at).collect();
        let mut cut_at = |end: usize| {
            self.items[0].message = format!("{}…", &item.message[..end]);
            self.fits()
        };
        let fitting = cuts.partition_point(|&end| cut_at(end));
        cut_at(cuts[fitting.saturating_sub(1)])
    }

    pub fn seqs(&self, keep: impl Fn(&Item) -> bool) -> Vec<Seq> {
        self.items.iter().filter(|item| keep(item)).map(|item| item.seq).collect()
    }

    pub fn render(&self) -> String {
        let kinds: Vec<_> = self.items.iter().map(|item| &item.kind).collect();
        let mut messages: Vec<_> = self.items.iter().map(|item| item.message.as_str()).collect();
        if messages.is_empty() {
            messages.push("More events are waiting. Run `ccl events`.");
        }
        let mut json = json!({"events": kinds, "messages": messages});
        let mut details = Vec::new();
        for item in self.items.iter().filter(|item| !item.is_whole) {
            if !details.contains(&item.kind.as_str()) {
                details.push(item.kind.as_str());
            }
        }
        if !details.is_empty() {
            json["details_required"] = details.into();
        }
        if let Some(count) = self.backlog {
            json["backlog"] = json!({"remaining_events": count});
        }
        if self.is_truncated {
            json["truncated"] = Value::Bool(true);
        }
        safe_json(&json)
    }

    fn fits(&self) -> bool {
        self.render().encode_utf16().count() <= MAX_LINE_UNITS
    }
}
