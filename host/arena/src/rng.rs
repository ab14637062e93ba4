use std::ops::RangeInclusive;

use ccl_game::derive_seed;
use serde::{Deserialize, Serialize};

/// Random choices, each a hash of the seed and a count, so that no library's version or word size
/// can change them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SeededRng {
    seed: u64,
    #[serde(rename = "rolls")]
    draws: u64,
}

impl SeededRng {
    pub fn new(seed: u64) -> Self {
        Self { seed, draws: 0 }
    }

    /// Takes one of the choices out, if there are any.
    pub fn draw<T>(&mut self, choices: &mut Vec<T>) -> Option<T> {
        let index = self.next().checked_rem(choices.len() as u64)?;
        Some(choices.remove(index as usize))
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        std::iter::from_fn(|| self.draw(&mut items)).collect()
    }

    pub fn one_of<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[(self.next() % N as u64) as usize]
    }

    pub fn within(&mut self, range: RangeInclusive<i32>) -> i32 {
        let count = u64::from(range.end().abs_diff(*range.start())) + 1;
        range.start() + (self.next() % count) as i32
    }

    fn next(&mut self) -> u64 {
        self.draws += 1;
        derive_seed(self.seed, "arena", self.draws)
    }
}
