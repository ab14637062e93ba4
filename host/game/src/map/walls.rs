use super::box_index::BoxIndex;
use super::geometry::{Bounds, Polygon, SAME_PLACE_UNITS, Segment};
use crate::Point;

/// Nobody stands closer to a wall than this, so rounding a position cannot put it on the far side.
const WALL_THICKNESS_UNITS: f64 = 1.0;

/// How far from an edge to look for floor.
pub(super) const PROBE_UNITS: f64 = 0.01;

/// The outline of the floor: those parts of the polygons' edges with floor on one side only.
#[derive(Debug)]
pub(super) struct Walls {
    pub segments: Vec<Segment>,
    index: BoxIndex,
}

impl Walls {
    pub fn around(floor: &[&Polygon]) -> Self {
        let edges: Vec<&Segment> = floor.iter().flat_map(|polygon| &polygon.edges).collect();
        let is_floor = |point| floor.iter().any(|polygon| polygon.contains(point));
        let mut walls = Vec::new();
        for edge in &edges {
            let mut cuts = vec![0.0, 1.0];
            cuts.extend(edges.iter().filter_map(|other| edge.crossing(other)));
            cuts.sort_by(f64::total_cmp);
            let aside = Point::new(-edge.step().y, edge.step().x).unit() * PROBE_UNITS;
            for ends in cuts.windows(2) {
                let piece = Segment::new(edge.at(ends[0]), edge.at(ends[1]));
                let middle = piece.at(0.5);
                if piece.step().length() > SAME_PLACE_UNITS
                    && is_floor(middle + aside) != is_floor(middle - aside)
                {
                    walls.push(Segment::new(snapped(piece.from), snapped(piece.to)));
                }
            }
        }
        let index = BoxIndex::new(&Vec::from_iter(walls.iter().map(|wall| wall.bounds)));
        Self { segments: walls, index }
    }

    pub fn block(&self, from: Point, to: Point) -> bool {
        self.first_meeting(&Segment::new(from, to)).is_some()
    }

    /// Tells whether each of many points can be seen from this one. Most of them are behind the same
    /// few walls, so the walls that have hidden one are tried first on the next.
    pub fn sight_from(&self, from: Point) -> impl FnMut(Point) -> bool {
        let mut recent: [Option<&Segment>; 2] = [None; 2];
        move |to| {
            let line = Segment::new(from, to);
            if recent.iter().flatten().any(|wall| wall.meets(&line)) {
                return false;
            }
            let Some(wall) = self.first_meeting(&line) else { return true };
            recent = [Some(wall), recent[0]];
            false
        }
    }

    pub fn touch(&self, point: Point) -> bool {
        // Twice as far as it need be, so that rounding cannot leave a wall out.
        let area = Bounds::near(point, 2.0 * WALL_THICKNESS_UNITS);
        self.index.find(&area, |wall| self.segments[wall].is_within(WALL_THICKNESS_UNITS, point)).is_some()
    }

    fn first_meeting(&self, line: &Segment) -> Option<&Segment> {
        let found = self.index.find(&line.bounds, |wall| self.segments[wall].meets(line))?;
        Some(&self.segments[found])
    }
}

/// Two walls compute their shared corner separately, and must agree on it to the last bit.
fn snapped(point: Point) -> Point {
    const STEPS_PER_UNIT: f64 = 1024.0;
    Point::new((point.x * STEPS_PER_UNIT).round(), (point.y * STEPS_PER_UNIT).round())
        * (1.0 / STEPS_PER_UNIT)
}
