//! How the fish gets itself suspected: it is found standing over bodies that it did not report.

use ccl_sdk::steps::walk_to;
use ccl_sdk::{Decision, Frame, Sleep, read};

use super::{report, running};
use crate::inputs::Level;
use crate::mind::Mind;

/// How often it stays with a body that it finds. A fish that always did would be known for what it is.
const LOITER_CHANCE: f64 = 0.7;
/// It stops loitering when an emergency has this long to run.
const MIN_EMERGENCY_SECS: f64 = 8.0;

#[derive(Default)]
pub struct Fish {
    /// Drawn at the round's first body.
    loiters: Option<bool>,
}

impl Fish {
    pub fn act(&mut self, frame: &Frame, mind: &Mind) -> Option<Decision> {
        let body = frame.nearest(frame.bodies())?;
        let loiters = *self.loiters.get_or_insert_with(|| read::random() < LOITER_CHANCE);
        // A meeting also ends an emergency, which would win the game for the crabs.
        let is_pressed =
            frame.emergency().is_some_and(|emergency| emergency.remaining_secs < MIN_EMERGENCY_SECS);
        if !loiters || is_pressed || mind.level == Level::Easy {
            return report(frame, mind);
        }
        Some(running(&mut walk_to(body.at), frame).unwrap_or(Decision::asleep(Sleep::forever())))
    }
}
