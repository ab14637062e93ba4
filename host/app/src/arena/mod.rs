//! Headless games, and serving an arena.

pub mod compare;
pub mod demo;
mod record_folder;
pub mod report;
pub mod run;
pub mod serve;
mod story;
mod table;

use std::num::NonZeroUsize;
use std::ops::Range;

use ccl_error::{Error, Result};

pub use self::table::TableOptions;

/// Hears how a long run of games is going, on any thread.
pub trait Progress: Sync {
    /// Gives the most games that will be played.
    fn begin(&self, games: u64);
    fn advance(&self, games: u64);
    /// Comes as early as it can, so that a run with a mistake can be stopped. The result has it too.
    fn warn(&self, warning: &str);
}

pub(crate) fn seeds(first: u64, games: u64) -> Result<Range<u64>> {
    let end =
        first.checked_add(games).ok_or_else(|| Error::usage("`--seed` is too large to count up from"))?;
    Ok(first..end)
}

/// As many as were asked for, else one for each core, and no more than there is work for.
fn threads(jobs: Option<u64>, max_useful: u64) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    jobs.unwrap_or(cores as u64).min(max_useful) as usize
}
