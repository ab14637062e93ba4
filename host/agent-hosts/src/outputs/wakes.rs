//! When OpenClaw may next be woken. Each wake costs its agent a turn, and after five in a minute OpenClaw
//! defers the rest while it reports success.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use ccl_store::Class;

/// OpenClaw's minute, and a little for its counting from when each run begins.
const WINDOW: Duration = Duration::from_secs(65);
/// Two of OpenClaw's five wakes are always left, for a turn to speak and the vote.
const URGENT: Limit = Limit { gap: Duration::from_secs(2), max_in_window: 3 };
const ORDINARY: Limit = Limit { gap: Duration::from_secs(15), max_in_window: 2 };

struct Limit {
    /// The least time since the last wake.
    gap: Duration,
    /// Counts wakes of every kind, this one included.
    max_in_window: usize,
}

/// The times of the latest wakes, newest first.
#[derive(Default)]
pub(super) struct Wakes(VecDeque<Instant>);

impl Wakes {
    /// How long a wake for an event of this class must wait, or `None` if it gets none.
    pub fn wait_for(&self, class: Class, now: Instant) -> Option<Duration> {
        let limit = match class {
            Class::Internal | Class::EventsOnly => return None,
            Class::Deadline => return Some(Duration::ZERO),
            Class::Immediate | Class::Key => URGENT,
            Class::Ordinary | Class::Spatial => ORDINARY,
        };
        let after_gap = self.0.front().map(|&last| last + limit.gap);
        let after_window = self.0.get(limit.max_in_window - 1).map(|&oldest| oldest + WINDOW);
        Some(after_gap.max(after_window).unwrap_or(now).saturating_duration_since(now))
    }

    pub fn add(&mut self, now: Instant) {
        self.0.push_front(now);
        self.0.truncate(URGENT.max_in_window);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds at which it wakes, with an event of the class in every second.
    fn wakes_for(class: Class, secs: u64) -> Vec<u64> {
        let (mut wakes, start) = (Wakes::default(), Instant::now());
        let mut woken = Vec::new();
        for second in 0..secs {
            let now = start + Duration::from_secs(second);
            if wakes.wait_for(class, now) == Some(Duration::ZERO) {
                wakes.add(now);
                woken.push(second);
            }
        }
        woken
    }

    #[test]
    fn only_deadlines_get_the_last_two_wakes_of_a_minute() {
        assert_eq!(wakes_for(Class::Key, 130), [0, 2, 4, 65, 67, 69]);
        assert_eq!(wakes_for(Class::Ordinary, 130), [0, 15, 65, 80]);
        assert_eq!(wakes_for(Class::Deadline, 6), [0, 1, 2, 3, 4, 5]);
        assert!(wakes_for(Class::EventsOnly, 130).is_empty());
    }
}
