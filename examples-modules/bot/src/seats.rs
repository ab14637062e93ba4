//! Sets of seats, and values by seat.

use std::ops::{BitAnd, BitOr, Index, IndexMut, Sub};

use ccl_sdk::Seat;

/// A game has at most 12 seats. The bot pays no heed to a seat past this one.
pub const MAX_SEAT: Seat = 15;
/// Stands for no seat, as for the octopus of a game that has none.
pub const NOBODY: Seat = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seats(u16);

impl Seats {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn of(seat: Seat) -> Self {
        Self(if seat <= MAX_SEAT { (1 << seat) & !1 } else { 0 })
    }

    #[inline]
    pub fn has(self, seat: Seat) -> bool {
        seat <= MAX_SEAT && self.0 >> seat & 1 == 1
    }

    pub fn without(self, seat: Seat) -> Self {
        self - Self::of(seat)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// From the lowest.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let seat = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(seat)
        })
    }

    pub fn such_that(self, holds: impl Fn(Seat) -> bool) -> Self {
        self.iter().filter(|&seat| holds(seat)).collect()
    }

    /// The seat with the highest score. A tie goes to the highest seat, so bots who heard the same agree.
    pub fn best(self, score: impl Fn(Seat) -> f64) -> Option<Seat> {
        self.iter().max_by(|&a, &b| score(a).total_cmp(&score(b)))
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::NONE, |all, seat| all | Self::of(seat))
    }
}

impl BitOr for Seats {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Seats {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Seats {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// A seat past [`MAX_SEAT`] shares the place of [`NOBODY`].
#[derive(Clone, Copy, Debug, Default)]
pub struct BySeat<T>([T; MAX_SEAT as usize + 1]);

impl<T: Copy> BySeat<T> {
    pub const fn all(value: T) -> Self {
        Self([value; MAX_SEAT as usize + 1])
    }
}

impl<T> BySeat<T> {
    pub fn from_fn(mut value: impl FnMut(Seat) -> T) -> Self {
        Self(std::array::from_fn(|seat| value(seat as Seat)))
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;
    #[inline]
    fn index(&self, seat: Seat) -> &T {
        self.0.get(seat as usize).unwrap_or(&self.0[0])
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[if seat <= MAX_SEAT { seat as usize } else { 0 }]
    }
}
