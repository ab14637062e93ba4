use crate::Frame;

/// Asks not to be called again until a time or an event, whichever is first. A sleeping module
/// costs nothing, and gets the events of the meantime with its next frame. A Behavior is also woken
/// when it regains control, and when the phase changes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Sleep {
    pub(crate) until_ms: Option<u32>,
    pub(crate) events: Vec<&'static str>,
}

impl Sleep {
    /// For the rest of the game.
    pub const fn forever() -> Self {
        Self { until_ms: None, events: Vec::new() }
    }

    /// Until this game time.
    pub const fn until_ms(time_ms: u32) -> Self {
        Self { until_ms: Some(time_ms), events: Vec::new() }
    }

    /// For this long after the frame.
    pub fn for_secs(frame: &Frame, secs: f64) -> Self {
        Self::until_ms(frame.now_ms().saturating_add((secs * 1000.0).ceil() as u32))
    }

    /// Until an event of one of these types.
    pub fn until_event(kinds: &[&'static str]) -> Self {
        Self { until_ms: None, events: kinds.to_vec() }
    }

    /// Also wakes for these types of event.
    pub fn or_event(mut self, kinds: &[&'static str]) -> Self {
        for kind in kinds {
            if !self.wakes_on(kind) {
                self.events.push(kind);
            }
        }
        self
    }

    /// Wakes when either would.
    pub fn or(self, other: Self) -> Self {
        let until_ms = self.until_ms.into_iter().chain(other.until_ms).min();
        Self { until_ms, ..self.or_event(&other.events) }
    }

    /// The game time at which it ends, if it has one.
    pub fn deadline_ms(&self) -> Option<u32> {
        self.until_ms
    }

    /// Whether an event of this type ends it.
    pub fn wakes_on(&self, kind: &str) -> bool {
        self.events.contains(&kind)
    }
}
