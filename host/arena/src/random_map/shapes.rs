//! The outlines of rooms and corridors.
//!
//! Lengths are whole steps, so every machine makes the same map. The bounds below keep each doorway
//! on a straight wall, and keep rooms and corridors from running into each other.

use std::ops::RangeInclusive;

use crate::rng::SeededRng;

const UNITS_PER_STEP: f64 = 10.0;
/// From the map's edge to the middle of the first column or row.
const MARGIN_STEPS: i32 = 32;
/// Between the middles of two columns, and of two rows.
const SPACING_STEPS: [RangeInclusive<i32>; 2] = [56..=64, 48..=54];
/// From a cell's middle to its room's wall, along x and along y.
const WALL_STEPS: [RangeInclusive<i32>; 2] = [15..=22, 13..=18];
const HALF_CORRIDOR_STEPS: i32 = 4;
/// How far a doorway's middle may be from its cell's middle line.
const MAX_DOOR_OFFSET_STEPS: i32 = 4;
/// How much of each wall a cut corner takes.
const CUT_STEPS: RangeInclusive<i32> = 3..=5;
/// From a task to the nearest wall, and to a cut corner.
const TASK_INSET_STEPS: i32 = 4;
/// Clockwise from the top left: the direction of each corner from the middle.
const CORNERS: [Position; 4] = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

/// x and y, in steps.
pub(super) type Position = [i32; 2];

/// The rectangle that a room or a junction fills.
pub(super) struct Area {
    middle: Position,
    min: Position,
    max: Position,
    max_door_offset: i32,
}

#[derive(Clone, Copy)]
enum CornerStyle {
    Square,
    Slanted,
    Notched,
}

/// The middles of the columns, for axis 0, or of the rows.
pub(super) fn grid_lines(axis: usize, count: i32, rng: &mut SeededRng) -> Vec<i32> {
    let next = |line: &i32| Some(line + rng.within(SPACING_STEPS[axis].clone()));
    std::iter::successors(Some(MARGIN_STEPS), next).take(count as usize).collect()
}

pub(super) fn in_units(position: Position) -> [f64; 2] {
    position.map(|steps| f64::from(steps) * UNITS_PER_STEP)
}

impl Area {
    pub fn room(middle: Position, rng: &mut SeededRng) -> Self {
        let min = [0, 1].map(|axis| middle[axis] - rng.within(WALL_STEPS[axis].clone()));
        let max = [0, 1].map(|axis| middle[axis] + rng.within(WALL_STEPS[axis].clone()));
        Self { middle, min, max, max_door_offset: MAX_DOOR_OFFSET_STEPS }
    }

    pub fn junction(middle: Position) -> Self {
        let min = middle.map(|steps| steps - HALF_CORRIDOR_STEPS);
        let max = middle.map(|steps| steps + HALF_CORRIDOR_STEPS);
        Self { middle, min, max, max_door_offset: 0 }
    }

    pub fn rectangle(&self) -> Vec<Position> {
        CORNERS.map(|direction| self.inside_corner(direction, [0, 0])).into()
    }

    /// The rectangle, with some of its corners cut.
    pub fn room_outline(&self, rng: &mut SeededRng) -> Vec<Position> {
        let mut outline = Vec::new();
        for direction in CORNERS {
            let cut = rng.within(CUT_STEPS);
            let mut insets =
                match rng.one_of([CornerStyle::Square, CornerStyle::Slanted, CornerStyle::Notched]) {
                    CornerStyle::Square => vec![[0, 0]],
                    CornerStyle::Slanted => vec![[0, cut], [cut, 0]],
                    CornerStyle::Notched => vec![[0, cut], [cut, cut], [cut, 0]],
                };
            // The outline reaches the top right and the bottom left along x, and the others along y.
            if direction[0] != direction[1] {
                insets.reverse();
            }
            outline.extend(insets.into_iter().map(|inset| self.inside_corner(direction, inset)));
        }
        outline
    }

    /// One near each corner, in a random order.
    pub fn task_places(&self, rng: &mut SeededRng) -> Vec<Position> {
        let (near, far) = (TASK_INSET_STEPS, CUT_STEPS.end() + TASK_INSET_STEPS);
        let places =
            CORNERS.map(|direction| self.inside_corner(direction, rng.one_of([[near, far], [far, near]])));
        rng.shuffled(places)
    }

    /// The outline of a corridor to the next area along the axis. It is straight, or bends twice.
    pub fn corridor_to(&self, next: &Self, axis: usize, rng: &mut SeededRng) -> Vec<Position> {
        let across = 1 - axis;
        let mut offset = |most: i32| rng.within(-most..=most);
        let straight = [offset(self.max_door_offset.min(next.max_door_offset)); 2];
        let bent = rng.one_of([
            [-self.max_door_offset, next.max_door_offset],
            [self.max_door_offset, -next.max_door_offset],
        ]);
        let [first_door, second_door] =
            rng.one_of([straight, straight, bent]).map(|it| self.middle[across] + it);

        let (start, end) = (self.max[axis], next.min[axis]);
        let side = |shift: i32| {
            let mut points = vec![[start, first_door + shift]];
            if first_door != second_door {
                let bend = (start + end) / 2 - shift * (second_door - first_door).signum();
                points.extend([[bend, first_door + shift], [bend, second_door + shift]]);
            }
            points.push([end, second_door + shift]);
            points
        };
        let outline =
            side(-HALF_CORRIDOR_STEPS).into_iter().chain(side(HALF_CORRIDOR_STEPS).into_iter().rev());
        outline.map(|[along, aside]| if axis == 0 { [along, aside] } else { [aside, along] }).collect()
    }

    fn inside_corner(&self, direction: Position, inset: Position) -> Position {
        [0, 1].map(|axis| {
            let wall = if direction[axis] < 0 { self.min[axis] } else { self.max[axis] };
            wall - direction[axis] * inset[axis]
        })
    }
}
