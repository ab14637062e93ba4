//! How sure one may be that B wins more often than A, however often the score has been looked at.
//!
//! A gambler stakes a fixed share of his wealth, pair after pair, on the difference being above
//! some value. If it is not, the bets are fair at best, and by Ville's inequality the chance that
//! his wealth *ever* grows k times is at most 1/k. So a value that makes him that rich is ruled out.

use std::cmp::Ordering;

use serde::Serialize;

/// The best stake depends on the difference, which is unknown, so the wealth is split over this many.
const STAKES: u32 = 64;
/// Finds an interval's end to a billionth.
const HALVINGS: u32 = 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    A,
    B,
    Undecided,
}

/// Pairs of games, by which side alone won its game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Score {
    pub only_a: u64,
    pub only_b: u64,
    pub tied: u64,
}

impl Score {
    pub fn add(&mut self, a_won: bool, b_won: bool) {
        match a_won.cmp(&b_won) {
            Ordering::Greater => self.only_a += 1,
            Ordering::Less => self.only_b += 1,
            Ordering::Equal => self.tied += 1,
        }
    }

    pub fn pairs(self) -> u64 {
        self.only_a + self.only_b + self.tied
    }

    /// B's win rate less A's.
    pub fn difference(self) -> f64 {
        (self.only_b as f64 - self.only_a as f64) / self.pairs().max(1) as f64
    }

    /// Decided exactly when the interval leaves out zero.
    pub fn verdict(self, confidence: f64) -> Verdict {
        match self.only_a.cmp(&self.only_b) {
            Ordering::Less if self.is_above(0.0, confidence) => Verdict::B,
            Ordering::Greater if self.swapped().is_above(0.0, confidence) => Verdict::A,
            _ => Verdict::Undecided,
        }
    }

    /// With a chance of at least `confidence`, it holds the true difference after every pair of a run.
    pub fn interval(self, confidence: f64) -> [f64; 2] {
        [self.lowest(confidence), -self.swapped().lowest(confidence)]
    }

    fn swapped(self) -> Self {
        Self { only_a: self.only_b, only_b: self.only_a, ..self }
    }

    fn lowest(self, confidence: f64) -> f64 {
        let (mut ruled_out, mut possible) = (-1.0, 1.0);
        for _ in 0..HALVINGS {
            let middle = f64::midpoint(ruled_out, possible);
            if self.is_above(middle, confidence) {
                ruled_out = middle;
            } else {
                possible = middle;
            }
        }
        ruled_out
    }

    fn is_above(self, difference: f64, confidence: f64) -> bool {
        // A stake comes back 0, 1 or 2 times this, which averages 1 if `difference` is the true one.
        let odds = 1.0 / (1.0 + difference);
        let wealth = |stake: f64| {
            let growth = |pairs: u64, times: f64| pairs as f64 * (1.0 - stake + stake * times * odds).ln();
            (growth(self.only_a, 0.0) + growth(self.tied, 1.0) + growth(self.only_b, 2.0)).exp()
        };
        let total: f64 = (0..STAKES).map(|index| wealth((f64::from(index) + 0.5) / f64::from(STAKES))).sum();
        // Each end of the interval may be wrong half as often as the whole.
        total / f64::from(STAKES) >= 2.0 / (1.0 - confidence)
    }
}

#[cfg(test)]
mod tests;
