//! Who answers an emergency. One player is enough, so the nearest go first and the rest keep working.

use ccl_sdk::steps::do_task;
use ccl_sdk::{Decision, Frame, Point, Role, read};

use super::running;
use crate::inputs::Level;
use crate::memory::secs_of;
use crate::mind::Mind;

/// Who is this near, in seconds on foot, goes at once.
const NEAR_SECS: f64 = 4.0;
/// With each second that nobody has repaired it, those this many seconds further away go too.
const WIDENING: f64 = 0.4;
/// Everyone goes while there is still this much time beyond the walk: the repair, and room for a mishap.
const SPARE_SECS: f64 = 14.0;

#[derive(Default)]
pub struct Repair {
    /// When the emergency was first seen.
    began_secs: Option<f64>,
    /// A place that the player was near, and the walk from there. A route is too costly to find on each frame.
    route: Option<(Point, f64)>,
    is_going: bool,
}

impl Repair {
    pub fn act(&mut self, frame: &Frame, mind: &Mind) -> Option<Decision> {
        let Some(emergency) = frame.emergency().filter(|_| frame.role() != Role::Crab) else {
            *self = Self::default();
            return None;
        };
        let now_secs = secs_of(frame.now_ms());
        let waited_secs = now_secs - *self.began_secs.get_or_insert(now_secs);
        let turn_secs = NEAR_SECS + WIDENING * waited_secs;
        let is_time = |walk_secs: f64| {
            // A task that is interrupted starts over.
            let is_turn = walk_secs <= turn_secs && !frame.is_doing_task();
            is_turn || emergency.remaining_secs <= walk_secs + SPARE_SECS
        };
        let is_stale =
            self.route.is_none_or(|(from, _)| !from.is_within(read::ranges().vision_radius, frame.at()));
        if !self.is_going && is_stale {
            self.route = Some((frame.at(), read::walking_distance(frame.at(), emergency.at)?));
        }
        self.is_going |= mind.level == Level::Easy || is_time(self.route?.1 / read::ranges().speed);
        self.is_going.then(|| running(&mut do_task(emergency.task_name), frame))?
    }
}
