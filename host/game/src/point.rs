use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A place on the map, or the step between two.
///
/// Only arithmetic and square roots are used on points: IEEE 754 fixes their results, so a game
/// is the same on every machine. `hypot` and trigonometry differ between maths libraries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    pub fn is_within(self, radius: f64, other: Self) -> bool {
        let step = self - other;
        step.dot(step) <= radius * radius
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// To a tenth of a unit, which keeps positions short as JSON.
    pub fn rounded(self) -> Self {
        Self::new((self.x * 10.0).round() / 10.0, (self.y * 10.0).round() / 10.0)
    }

    pub(crate) fn unit(self) -> Self {
        self * (1.0 / self.length())
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
