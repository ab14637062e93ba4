//! Keeps out of the reach of someone who comes straight at the player, while kills are ready and nobody is watching.

use ccl_sdk::steps::walk_to;
use ccl_sdk::{Decision, Frame, Point, Sighting, Sleep, read};

use super::running;
use crate::inputs::Level;
use crate::memory::secs_of;
use crate::mind::Mind;

/// It starts to run from this many kill ranges.
const ALARM_RANGES: f64 = 1.7;
/// How straight at the player the other must walk, as the cosine of the angle.
const MIN_AIM: f64 = 0.95;
/// How nearly towards the other an escape may lead, likewise.
const MAX_ESCAPE_AIM: f64 = 0.3;
/// A corner this near does not show which way a route leads.
const CORNER_UNITS: f64 = 20.0;
/// It is on guard from this long before kills are ready.
const GUARD_AHEAD_SECS: f64 = 2.0;
/// It runs on for this long after the last step towards it.
const RUN_SECS: f64 = 1.0;
/// A seat that is less likely than this to be a killer may come near.
const MIN_KILLER_CHANCE: f64 = 0.12;
/// How often it looks while it is on guard with one other in view.
const GUARD_GLANCE_SECS: f64 = 0.3;

#[derive(Default)]
pub struct Dodge {
    /// Where it is running to, and until when.
    run: Option<(Point, f64)>,
}

impl Dodge {
    pub fn act(&mut self, frame: &Frame, mind: &Mind) -> Option<Decision> {
        let now_secs = secs_of(frame.now_ms());
        if let Some(threat) = lone_other(frame, mind).filter(|&other| is_closing_in(other, frame, mind)) {
            let kept = self.run.map(|(goal, _)| goal).filter(|goal| {
                frame.underway().is_some() && !goal.is_within(read::ranges().kill_range, frame.at())
            });
            self.run = kept.or_else(|| refuge(frame, threat)).map(|goal| (goal, now_secs + RUN_SECS));
        }
        self.run.take_if(|&mut (_, until_secs)| now_secs >= until_secs);
        running(&mut walk_to(self.run?.0), frame)
    }
}

pub fn next_look(frame: &Frame, mind: &Mind) -> Sleep {
    lone_other(frame, mind).map_or(Sleep::forever(), |_| Sleep::for_secs(frame, GUARD_GLANCE_SECS))
}

fn lone_other(frame: &Frame, mind: &Mind) -> Option<Sighting> {
    let is_on_guard = secs_of(frame.now_ms()) >= mind.memory.armed_secs - GUARD_AHEAD_SECS;
    let other = frame.players().next().filter(|_| is_on_guard && frame.players().len() == 1)?;
    let is_trusted = mind.round > 0 && mind.outlook[other.seat].killer() < MIN_KILLER_CHANCE;
    (mind.level == Level::Normal && !is_trusted && !mind.me.team.has(other.seat)).then_some(other)
}

fn is_closing_in(other: Sighting, frame: &Frame, mind: &Mind) -> bool {
    let gap = other.at.distance(frame.at());
    if gap > ALARM_RANGES * read::ranges().kill_range {
        return false;
    }
    let step = mind.memory.others[other.seat].last_step().unwrap_or_default();
    cosine(step, frame.at() - other.at) > MIN_AIM
}

/// Of the angle between two steps, or 0 if one has no length.
fn cosine(a: Point, b: Point) -> f64 {
    let lengths = a.distance(Point::default()) * b.distance(Point::default());
    if lengths > 0.0 { (a.x * b.x + a.y * b.y) / lengths } else { 0.0 }
}

/// One of its tasks or else a room, to which the way leads away from the threat.
fn refuge(frame: &Frame, threat: Sighting) -> Option<Point> {
    let (here, ranges) = (frame.at(), read::ranges());
    let tasks = frame.tasks().filter(|task| !task.completed).map(|task| task.at);
    let rooms = read::room(frame.room())
        .into_iter()
        .flat_map(|room| &room.neighbours)
        .filter_map(|id| read::room(id));
    let all = read::rooms().iter().filter(|room| room.centre.is_within(ranges.vision_radius * 3.0, here));
    let is_safe = |goal: &Point| {
        let route = read::route(here, *goal).unwrap_or_default();
        let first = route.into_iter().find(|corner| !corner.is_within(CORNER_UNITS, here));
        first.is_some_and(|first| cosine(first - here, threat.at - here) < MAX_ESCAPE_AIM)
    };
    let goals = tasks.chain(rooms.chain(all).map(|room| room.centre));
    goals.filter(|goal| !goal.is_within(ranges.vision_radius, here)).find(is_safe)
}
