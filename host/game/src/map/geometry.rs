use crate::Point;

/// Two things closer than this, in map units, are at the same place.
pub(super) const SAME_PLACE_UNITS: f64 = 1e-6;

/// A rectangle whose sides are along the axes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    pub fn around(mut points: impl Iterator<Item = Point>) -> Option<Self> {
        let first = points.next()?;
        Some(points.fold(Self { min: first, max: first }, Self::including))
    }

    pub fn near(point: Point, units: f64) -> Self {
        let margin = Point::new(units, units);
        Self { min: point - margin, max: point + margin }
    }

    fn including(self, point: Point) -> Self {
        Self {
            min: Point::new(self.min.x.min(point.x), self.min.y.min(point.y)),
            max: Point::new(self.max.x.max(point.x), self.max.y.max(point.y)),
        }
    }

    pub fn contains(&self, point: Point) -> bool {
        self.overlaps(&Self { min: point, max: point })
    }

    fn overlaps(&self, other: &Self) -> bool {
        // Without short-circuits: this runs very often, and its branches cannot be predicted.
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub from: Point,
    pub to: Point,
    pub bounds: Bounds,
}

impl Segment {
    pub fn new(from: Point, to: Point) -> Self {
        Self { from, to, bounds: Bounds { min: from, max: from }.including(to) }
    }

    pub fn step(&self) -> Point {
        self.to - self.from
    }

    pub fn at(&self, fraction: f64) -> Point {
        self.from + self.step() * fraction
    }

    /// Touching counts, or a line could slip between two walls at their corner.
    pub fn meets(&self, other: &Self) -> bool {
        self.bounds.overlaps(&other.bounds) && self.separates(other) && other.separates(self)
    }

    fn separates(&self, other: &Self) -> bool {
        self.step().cross(other.from - self.from) * self.step().cross(other.to - self.from) <= 0.0
    }

    /// How far along this segment the nearest point to `point` is, from 0 to 1.
    pub fn nearest(&self, point: Point) -> f64 {
        ((point - self.from).dot(self.step()) / self.step().dot(self.step())).clamp(0.0, 1.0)
    }

    pub fn is_within(&self, radius: f64, point: Point) -> bool {
        self.at(self.nearest(point)).is_within(radius, point)
    }

    /// How far along this segment the other one crosses it, unless they are parallel.
    pub fn crossing(&self, other: &Self) -> Option<f64> {
        let turn = self.step().cross(other.step());
        (turn != 0.0 && self.meets(other)).then(|| (other.from - self.from).cross(other.step()) / turn)
    }
}

#[derive(Debug)]
pub(super) struct Polygon {
    pub corners: Vec<Point>,
    pub edges: Vec<Segment>,
    pub bounds: Bounds,
}

impl Polygon {
    pub fn new(corners: &[[f64; 2]]) -> Option<Self> {
        let finite = corners.iter().flatten().all(|number| number.is_finite());
        let corners: Vec<Point> = corners.iter().map(|&corner| corner.into()).collect();
        let edges: Vec<_> = (corners.iter().zip(corners.iter().cycle().skip(1)))
            .filter(|(from, to)| from != to)
            .map(|(&from, &to)| Segment::new(from, to))
            .collect();
        let bounds = Bounds::around(corners.iter().copied())?;
        (finite && edges.len() >= 3).then_some(Self { corners, edges, bounds })
    }

    /// The outline counts as inside, so that there is no gap between two polygons that share an edge.
    pub fn contains(&self, point: Point) -> bool {
        let is_inside = || self.crossings(point.y).filter(|&x| x > point.x).count() % 2 == 1;
        let is_on_outline = || self.edges.iter().any(|edge| edge.is_within(SAME_PLACE_UNITS, point));
        self.bounds.contains(point) && (is_inside() || is_on_outline())
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.bounds.overlaps(&other.bounds)
            && self.edges.iter().any(|edge| other.edges.iter().any(|other| edge.meets(other)))
    }

    /// The middle of the widest stretch at half height. A centroid can lie outside an L-shaped room.
    pub fn inner_point(&self) -> Point {
        let y = (self.bounds.min.y + self.bounds.max.y) / 2.0;
        let mut crossings: Vec<f64> = self.crossings(y).collect();
        crossings.sort_by(f64::total_cmp);
        let widest = crossings.chunks_exact(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        widest.map_or(self.corners[0], |ends| Point::new((ends[0] + ends[1]) / 2.0, y))
    }

    /// Where the outline crosses a level line.
    fn crossings(&self, y: f64) -> impl Iterator<Item = f64> {
        let crossing = self.edges.iter().filter(move |edge| (edge.from.y > y) != (edge.to.y > y));
        crossing.map(move |edge| edge.at((y - edge.from.y) / edge.step().y).x)
    }
}
