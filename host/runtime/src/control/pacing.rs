//! Keeps a Trigger that fires without end from holding control, and from flooding the events.

use serde::{Deserialize, Serialize};

/// A Trigger that fires within this time of being allowed to again is repeating itself.
const REPEAT_WITHIN_MS: u32 = 1_000;
/// After this many reflexes in a row, a Trigger rests between them.
const MAX_REFLEXES_WITHOUT_REST: u32 = 3;
/// The first rest. Each is twice the one before. A Trigger with a cooldown this long needs none.
const MIN_REST_MS: u32 = 1_000;
const MAX_REST_MS: u32 = 60_000;
/// After a cancel, a Trigger starts nothing until it has not fired for this long.
const QUIET_AFTER_CANCEL_MS: u32 = 5_000;

/// One Trigger's recent reflexes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pacing {
    reflexes_in_a_row: u32,
    /// A reflex that starts before this is one more in the row.
    row_ends_ms: u32,
    rests_until_ms: u32,
    cancelled_until_ms: u32,
    /// Whether the agent has been told of the pause.
    is_pause_reported: bool,
}

/// Why a Trigger may not start its reflex, though its cooldown is over.
#[derive(Clone, Copy)]
pub(super) enum Pause {
    Cancelled,
    KeptFiring,
}

impl Pacing {
    /// Call it for every firing, whether or not a reflex follows.
    pub(super) fn fired(&mut self, now_ms: u32) {
        if now_ms < self.cancelled_until_ms {
            self.cancelled_until_ms = now_ms.saturating_add(QUIET_AFTER_CANCEL_MS);
        }
        if self.would_repeat(now_ms) {
            self.row_ends_ms = self.row_ends_ms.max(now_ms.saturating_add(REPEAT_WITHIN_MS));
        }
    }

    pub(super) fn pause(&self, now_ms: u32) -> Option<Pause> {
        if now_ms < self.cancelled_until_ms {
            Some(Pause::Cancelled)
        } else {
            (now_ms < self.rests_until_ms).then_some(Pause::KeptFiring)
        }
    }

    /// Whether a reflex that started now would follow straight on from the last.
    pub(super) fn would_repeat(&self, now_ms: u32) -> bool {
        now_ms < self.row_ends_ms
    }

    /// Whether the latest reflex followed straight on from the one before.
    pub(super) fn has_repeated(&self) -> bool {
        self.reflexes_in_a_row > 1
    }

    /// True once for each row of reflexes, and once after each cancel.
    pub(super) fn should_report_pause(&mut self) -> bool {
        !std::mem::replace(&mut self.is_pause_reported, true)
    }

    pub(super) fn reflex_started(&mut self, now_ms: u32) {
        if !self.would_repeat(now_ms) {
            *self = Self::default();
        }
        self.reflexes_in_a_row = self.reflexes_in_a_row.saturating_add(1);
    }

    pub(super) fn reflex_cancelled(&mut self, now_ms: u32) {
        self.cancelled_until_ms = now_ms.saturating_add(QUIET_AFTER_CANCEL_MS);
        self.is_pause_reported = false;
    }

    pub(super) fn reflex_ended(&mut self, now_ms: u32, cooldown_ms: u32) {
        let rest_ms = match self.reflexes_in_a_row.checked_sub(MAX_REFLEXES_WITHOUT_REST) {
            Some(earlier_rests) if cooldown_ms < MIN_REST_MS => {
                MIN_REST_MS.saturating_mul(2_u32.saturating_pow(earlier_rests)).min(MAX_REST_MS)
            }
            _ => 0,
        };
        self.rests_until_ms = now_ms.saturating_add(rest_ms);
        let allowed_again_ms = now_ms.saturating_add(rest_ms.max(cooldown_ms));
        self.row_ends_ms = allowed_again_ms.saturating_add(REPEAT_WITHIN_MS);
    }
}

impl Pause {
    pub const fn id(self) -> &'static str {
        match self {
            Self::Cancelled => "cancelled",
            Self::KeptFiring => "kept_firing",
        }
    }
}
