//! How the fish gets itself suspected: it waits by a body, and is seen walking away from it, as a killer would.
//! It must live in order to be exiled, and has no tasks to lose, so it runs from anyone who is alone with it.

use ccl_sdk::steps::{Step, flee, walk_to};
use ccl_sdk::{Decision, Frame, Point, Sighting, Sleep, read};

use super::errands::lobster_sites;
use super::{continued, report, running};
use crate::inputs::Level;
use crate::memory::secs_of;
use crate::mind::Mind;

/// It stops waiting when an emergency has this long to run.
const MIN_EMERGENCY_SECS: f64 = 8.0;
/// It walks off to at least this many vision radii from the body.
const GETAWAY_RADII: f64 = 2.0;
/// It keeps away from this long before kills are ready.
const WARY_AHEAD_SECS: f64 = 3.0;

#[derive(Default)]
pub struct Fish {
    getaway: Option<Box<dyn Step>>,
    flight: Option<Box<dyn Step>>,
}

impl Fish {
    pub fn act(&mut self, frame: &Frame, mind: &Mind) -> Option<Decision> {
        if let Some(decision) = continued(&mut self.getaway, frame) {
            return Some(decision);
        }
        let Some(body) = frame.nearest(frame.bodies()) else { return self.keep_away(frame, mind) };
        // A meeting also ends an emergency, which would win the game for the crabs.
        let is_pressed =
            frame.emergency().is_some_and(|emergency| emergency.remaining_secs < MIN_EMERGENCY_SECS);
        if is_pressed || mind.level == Level::Easy {
            return report(frame, mind);
        }
        let killer = mind.memory.kill_of(body.seat).map(|kill| kill.killer);
        if let Some(onlooker) = frame.players().find(|player| Some(player.seat) != killer) {
            self.getaway = Some(walk_to(away_from(onlooker, body, frame)?).boxed());
            return continued(&mut self.getaway, frame);
        }
        Some(running(&mut walk_to(body.at), frame).unwrap_or(Decision::asleep(Sleep::forever())))
    }

    fn keep_away(&mut self, frame: &Frame, mind: &Mind) -> Option<Decision> {
        let is_wary = mind.level == Level::Normal
            && secs_of(frame.now_ms()) >= mind.memory.armed_secs - WARY_AHEAD_SECS;
        if self.flight.is_none() && is_wary && frame.players().len() == 1 {
            self.flight = Some(flee(None).boxed());
        }
        continued(&mut self.flight, frame)
    }
}

fn away_from(onlooker: Sighting, body: Sighting, frame: &Frame) -> Option<Point> {
    let far =
        lobster_sites().filter(|site| !site.is_within(read::ranges().vision_radius * GETAWAY_RADII, body.at));
    far.max_by_key(|site| (site.distance(onlooker.at) - site.distance(frame.at())) as i64)
}
