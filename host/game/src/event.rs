//! Events. A server may add types and fields, so an event is a type and a JSON object.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{EventType, Seat};

pub type Fields = serde_json::Map<String, Value>;

/// serde_json reads an object that begins with such a key as something else, so what was stored with
/// one cannot be read back.
pub fn is_reserved_key(key: &str) -> bool {
    key.starts_with("$serde_json::")
}

/// Begins the type of every event from a Perception, and of no other.
pub const VISUAL_PREFIX: &str = "visual.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(rename = "type")]
    pub kind: EventType,
    pub tick: u32,
    #[serde(flatten)]
    pub fields: Fields,
}

impl Event {
    pub fn new(kind: impl Into<EventType>, tick: u32) -> Self {
        Self { kind: kind.into(), tick, fields: Fields::new() }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(key.to_owned(), value.into());
        self
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.as_str()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.fields.get(key)?.as_f64()
    }

    pub fn seat(&self, key: &str) -> Option<Seat> {
        as_seat(self.fields.get(key)?)
    }

    pub fn list(&self, key: &str) -> &[Value] {
        self.fields.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn seats(&self, key: &str) -> impl Iterator<Item = Seat> {
        self.list(key).iter().filter_map(as_seat)
    }

    pub fn is_visual(&self) -> bool {
        self.kind.as_str().starts_with(VISUAL_PREFIX)
    }

    /// The seat that acted, and the seat acted upon.
    pub fn parties(&self) -> (Option<Seat>, Option<Seat>) {
        let (mut actor, mut target) = (None, None);
        for (key, value) in &self.fields {
            match key.as_str() {
                "seat" | "killer_seat" | "speaker_seat" | "voter_seat" | "reporter_seat" => {
                    actor = as_seat(value);
                }
                "target_seat" | "victim_seat" | "exiled_seat" => target = as_seat(value),
                _ => {}
            }
        }
        (actor, target)
    }
}

fn as_seat(value: &Value) -> Option<Seat> {
    value.as_u64()?.try_into().ok()
}
