//! Finds the few of many rectangles that a rectangle may overlap, without looking at each.
//!
//! Each axis is cut into bands. A band has a set of the rectangles that begin in it or before it, and
//! a set of those that end in it or after it. Four such sets, intersected, hold every overlap.

use super::geometry::Bounds;

/// On a map of the usual size, a band is narrower than a corridor.
const BANDS: usize = 64;
const SET_BITS: usize = u128::BITS as usize;

#[derive(Debug)]
pub(super) struct BoxIndex {
    origin: [f64; 2],
    bands_per_unit: [f64; 2],
    /// One for each [`SET_BITS`] rectangles.
    groups: Vec<[AxisSets; 2]>,
}

/// By band.
#[derive(Debug)]
struct AxisSets {
    begun: [u128; BANDS],
    not_ended: [u128; BANDS],
}

impl BoxIndex {
    pub fn new(boxes: &[Bounds]) -> Self {
        let all = Bounds::around(boxes.iter().flat_map(|it| [it.min, it.max])).unwrap_or_default();
        let size = all.max - all.min;
        let bands_per_unit = [size.x, size.y].map(|units| BANDS as f64 / units);
        let mut index = Self { origin: [all.min.x, all.min.y], bands_per_unit, groups: Vec::new() };
        index.groups =
            boxes.chunks(SET_BITS).map(|group| [0, 1].map(|axis| index.sets(group, axis))).collect();
        index
    }

    /// The first index, in ascending order, that passes the test. None that overlaps `area` is left out.
    pub fn find(&self, area: &Bounds, mut test: impl FnMut(usize) -> bool) -> Option<usize> {
        let ([left, right], [top, bottom]) = (self.bands(area, 0), self.bands(area, 1));
        for (group, [x, y]) in self.groups.iter().enumerate() {
            let mut candidates = x.begun[right] & x.not_ended[left] & y.begun[bottom] & y.not_ended[top];
            while candidates != 0 {
                let index = group * SET_BITS + candidates.trailing_zeros() as usize;
                if test(index) {
                    return Some(index);
                }
                candidates &= candidates - 1;
            }
        }
        None
    }

    fn sets(&self, boxes: &[Bounds], axis: usize) -> AxisSets {
        let mut sets = AxisSets { begun: [0; BANDS], not_ended: [0; BANDS] };
        for (bit, bounds) in boxes.iter().enumerate() {
            let [first, last] = self.bands(bounds, axis);
            sets.begun[first..].iter_mut().for_each(|set| *set |= 1 << bit);
            sets.not_ended[..=last].iter_mut().for_each(|set| *set |= 1 << bit);
        }
        sets
    }

    /// The first and the last that it lies in. The outer bands reach without end.
    fn bands(&self, Bounds { min, max }: &Bounds, axis: usize) -> [usize; 2] {
        let ends = if axis == 0 { [min.x, max.x] } else { [min.y, max.y] };
        ends.map(|end| {
            (((end - self.origin[axis]) * self.bands_per_unit[axis]) as u32 as usize).min(BANDS - 1)
        })
    }
}
