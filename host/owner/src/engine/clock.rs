//! Game time for a live Runtime. It follows the server's ticks, and also runs on while a server is silent.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct GameClock {
    now_ms: u32,
    /// The latest tick, and the time at which it came.
    tick: u32,
    tick_began_ms: u32,
}

impl GameClock {
    /// The ticks since the last state may have passed during a silence, so the two are not added up. If the
    /// server had paused instead, the clock keeps its lead, and moves again with the very next tick.
    pub(super) fn on_state(&mut self, tick: u32, tick_ms: u32) -> u32 {
        if tick != self.tick {
            let passed_ms = tick.saturating_sub(self.tick).saturating_mul(tick_ms);
            self.now_ms = self.now_ms.max(self.tick_began_ms.saturating_add(passed_ms));
            (self.tick, self.tick_began_ms) = (tick, self.now_ms);
        }
        self.now_ms
    }

    pub(super) fn on_silence(&mut self, silence_ms: u32) {
        self.now_ms = self.now_ms.saturating_add(silence_ms);
    }
}

#[test]
fn a_silence_counts_once_whether_or_not_the_ticks_went_on() {
    for (tick_after_silence, expected_ms) in
        [(11, [21_000, 21_100]), (210, [21_000, 21_100]), (215, [21_500, 21_600])]
    {
        let mut clock = GameClock::default();
        assert_eq!(clock.on_state(10, 100), 1000);
        clock.on_silence(20_000);
        assert_eq!(clock.on_state(10, 100), 21_000);
        assert_eq!([0, 1].map(|later| clock.on_state(tick_after_silence + later, 100)), expected_ms);
    }
}
