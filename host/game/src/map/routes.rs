//! Shortest walks. One bends only at corners that jut into the floor, so the walks between all
//! such corners are found once, and a query only joins its two ends to them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::walls::{PROBE_UNITS, Walls};
use crate::Point;

/// How wide of a corner a walk passes.
const CLEARANCE_UNITS: f64 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Ends with the goal, and leaves out the start.
    pub waypoints: Vec<Point>,
    pub length: f64,
}

#[derive(Debug)]
pub(super) struct Routes {
    corners: Vec<Point>,
    /// By the corners from and to: the walk's length, and the next corner on it.
    walks: Vec<Vec<(f64, usize)>>,
    /// The corners in sight of each place that most walks lead to, by its bits. Each list is made on first use.
    goals: BTreeMap<[u64; 2], OnceLock<Corners>>,
}

/// Each one's index, and its distance.
type Corners = Vec<(usize, f64)>;

impl Routes {
    pub fn new(walls: &Walls, is_floor: impl Fn(Point) -> bool, goals: impl Iterator<Item = Point>) -> Self {
        let corners = jutting_corners(walls, is_floor);
        let straight =
            |from: Point, to| if walls.block(from, to) { f64::INFINITY } else { from.distance(to) };
        let mut walks: Vec<Vec<_>> = (corners.iter())
            .map(|&from| corners.iter().enumerate().map(|(index, &to)| (straight(from, to), index)).collect())
            .collect();
        // Floyd and Warshall's all-pairs shortest paths.
        for via in 0..corners.len() {
            let onward = walks[via].clone();
            for row in &mut walks {
                let (to_via, first_step) = row[via];
                for (walk, (from_via, _)) in row.iter_mut().zip(&onward) {
                    if to_via + from_via < walk.0 {
                        *walk = (to_via + from_via, first_step);
                    }
                }
            }
        }
        Self { corners, walks, goals: goals.map(|goal| (bits(goal), OnceLock::new())).collect() }
    }

    pub fn find(&self, walls: &Walls, from: Point, to: Point) -> Option<Route> {
        if !walls.block(from, to) {
            return Some(Route { waypoints: vec![to], length: from.distance(to) });
        }
        let exits = match self.goals.get(&bits(to)) {
            Some(known) => Cow::Borrowed(known.get_or_init(|| self.corners_in_sight(walls, to))),
            None => Cow::Owned(self.corners_in_sight(walls, to)),
        };
        let mut shortest = None;
        let mut length = f64::INFINITY;
        for (first, before) in self.corners_in_sight(walls, from) {
            for &(last, after) in exits.iter() {
                let total = before + self.walks[first][last].0 + after;
                if total < length {
                    (length, shortest) = (total, Some((first, last)));
                }
            }
        }
        let (mut corner, last) = shortest?;
        let mut waypoints = vec![self.corners[corner]];
        while corner != last {
            corner = self.walks[corner][last].1;
            waypoints.push(self.corners[corner]);
        }
        waypoints.push(to);
        Some(Route { waypoints, length })
    }

    fn corners_in_sight(&self, walls: &Walls, of: Point) -> Corners {
        let mut can_see = walls.sight_from(of);
        let seen = self.corners.iter().enumerate().filter(|(_, corner)| can_see(**corner));
        seen.map(|(index, corner)| (index, of.distance(*corner))).collect()
    }
}

fn bits(point: Point) -> [u64; 2] {
    [point.x.to_bits(), point.y.to_bits()]
}

fn jutting_corners(walls: &Walls, is_floor: impl Fn(Point) -> bool) -> Vec<Point> {
    let ends: Vec<(Point, Point)> = (walls.segments.iter())
        .flat_map(|wall| [(wall.from, wall.step().unit()), (wall.to, wall.step().unit() * -1.0)])
        .collect();
    let mut corners = Vec::new();
    for (index, &(corner, along)) in ends.iter().enumerate() {
        for &(_, other) in ends[..index].iter().filter(|(at, _)| *at == corner) {
            let is_straight = along.cross(other).abs() < 1e-6;
            let inward = (along + other).unit();
            if is_straight || is_floor(corner + inward * (10.0 * PROBE_UNITS)) {
                continue;
            }
            // A narrow passage gets less clearance rather than no route.
            let clear = [CLEARANCE_UNITS, CLEARANCE_UNITS / 4.0]
                .into_iter()
                .map(|clearance| (corner - inward * clearance).rounded())
                .find(|&point| is_floor(point) && !walls.touch(point));
            corners.extend(clear.filter(|point| !corners.contains(point)));
        }
    }
    corners
}
