//! How a killer closes in. Whoever is walked straight at may run, so it walks as if to pass by.

use ccl_sdk::steps::{follow, walk_to};
use ccl_sdk::{Decision, Frame, Point, Sighting, read};

use super::running;
use crate::mind::Mind;

/// It passes this share of the kill range to one side of its victim.
const PASSING_SHARE: f64 = 0.75;
/// It keeps this share of the kill range behind a victim who walks.
const TRAILING_SHARE: f64 = 0.6;

#[derive(Default)]
pub struct Approach {
    /// Where the victim stands, and the point beside them that it is walking to.
    aim: Option<(Point, Point)>,
}

impl Approach {
    pub fn act(&mut self, prey: Sighting, frame: &Frame, mind: &Mind) -> Option<Decision> {
        let range = read::ranges().kill_range;
        self.aim.take_if(|(stood, _)| *stood != prey.at);
        if self.aim.is_none()
            && mind.memory.others[prey.seat].last_step().is_none_or(|step| step == Point::default())
        {
            self.aim = beside(prey.at, frame.at(), range * PASSING_SHARE).map(|goal| (prey.at, goal));
        }
        match self.aim {
            Some((_, goal)) => {
                running(&mut walk_to(goal), frame).or_else(|| running(&mut follow(prey.seat, range), frame))
            }
            None => running(&mut follow(prey.seat, range * TRAILING_SHARE), frame),
        }
    }
}

/// A point at `offset` to the left or right of `target`, that can be walked to in a straight line.
fn beside(target: Point, from: Point, offset: f64) -> Option<Point> {
    let (way, gap) = (target - from, target.distance(from));
    if gap <= offset {
        return None;
    }
    // The point at which a line from `from` touches the circle around `target`.
    let (sine, across) = (offset / gap, Point::new(-way.y, way.x));
    let cosine = (1.0 - sine * sine).sqrt();
    let sides = [1.0, -1.0].map(|side| from + way * (cosine * cosine) + across * (side * sine * cosine));
    sides
        .into_iter()
        .find(|&at| read::walkable(at) && read::line_of_sight(from, at) && read::line_of_sight(at, target))
}
