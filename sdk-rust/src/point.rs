use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A place on the map, or the step between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Grows to the east.
    pub x: f64,
    /// Grows to the south.
    pub y: f64,
}

impl Point {
    /// The point at `x`, `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// In a straight line, through any wall. See also [`crate::read::walking_distance`].
    pub fn distance(self, other: Self) -> f64 {
        let Self { x, y } = self - other;
        (x * x + y * y).sqrt()
    }

    /// Whether `other` is no farther than `radius`.
    pub fn is_within(self, radius: f64, other: Self) -> bool {
        self.distance(other) <= radius
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, step: Self) -> Self {
        Self { x: self.x + step.x, y: self.y + step.y }
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, step: Self) -> Self {
        self + step * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, scale: f64) -> Self {
        Self { x: self.x * scale, y: self.y * scale }
    }
}
