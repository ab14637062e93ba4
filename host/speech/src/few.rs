//! A short list without repeats, which needs no allocation.

use std::ops::Deref;

/// As many as a table has seats. The bound keeps the claims of one clause few.
pub const MAX_LISTED: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Few<T> {
    items: [T; MAX_LISTED],
    len: u8,
}

impl<T: Copy + Default + PartialEq> Few<T> {
    pub fn one(item: T) -> Self {
        Self::from_iter([item])
    }

    /// Adds the item, unless it is there already or the list is full.
    pub fn add(&mut self, item: T) {
        if self.len() < MAX_LISTED && !self.contains(&item) {
            self.items[usize::from(self.len)] = item;
            self.len += 1;
        }
    }

    /// This list, then the other.
    pub fn and(&self, other: &[T]) -> Self {
        self.iter().chain(other).copied().collect()
    }

    pub fn without(&self, other: &[T]) -> Self {
        self.iter().copied().filter(|item| !other.contains(item)).collect()
    }
}

impl<T: Copy + Default + PartialEq> FromIterator<T> for Few<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut few = Self::default();
        items.into_iter().for_each(|item| few.add(item));
        few
    }
}

impl<T> Deref for Few<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..usize::from(self.len)]
    }
}
