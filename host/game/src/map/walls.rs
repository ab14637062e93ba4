use super::geometry::{Polygon, SAME_PLACE_UNITS, Segment};
use crate::Point;

/// Nobody stands closer to a wall than this, so rounding a position cannot put it on the far side.
const WALL_THICKNESS_UNITS: f64 = 1.0;

/// How far from an edge to look for floor.
pub(super) const PROBE_UNITS: f64 = 0.01;

/// The outline of the floor: those parts of the polygons' edges with floor on one side only.
#[derive(Debug)]
pub(super) struct Walls(pub Vec<Segment>);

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
        Self(walls)
    }

    pub fn block(&self, from: Point, to: Point) -> bool {
        let line = Segment::new(from, to);
        self.0.iter().any(|wall| wall.meets(&line))
    }

    pub fn touch(&self, point: Point) -> bool {
        self.0.iter().any(|wall| wall.is_within(WALL_THICKNESS_UNITS, point))
    }
}

/// Two walls compute their shared corner separately, and must agree on it to the last bit.
fn snapped(point: Point) -> Point {
    const STEPS_PER_UNIT: f64 = 1024.0;
    Point::new((point.x * STEPS_PER_UNIT).round(), (point.y * STEPS_PER_UNIT).round())
        * (1.0 / STEPS_PER_UNIT)
}
