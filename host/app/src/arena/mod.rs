//! Headless games, and serving an arena.

pub mod agent_table;
pub mod agents;
pub mod compare;
pub mod demo;
pub mod explain;
mod games;
pub mod league;
mod record_folder;
pub mod report;
pub mod run;
pub mod serve;
mod story;
mod table;
pub mod tune;

use std::num::NonZeroUsize;
use std::ops::Range;

use ccl_error::{Error, Result};

pub use self::games::{AgentCompletion, Completion, FailedGame, PlayOptions};
pub use self::table::TableOptions;

/// Hears how a long run of games is going, on any thread.
pub trait Progress: Sync {
    /// Gives the most games that will be played.
    fn begin(&self, games: u64);
    fn advance(&self, games: u64);
    /// The agents' tokens so far, and once a game has ended, those expected if every game is played.
    fn spend(&self, tokens: u64, expected_tokens: Option<u64>);
    /// Comes as early as it can, so that a run with a mistake can be stopped. The result has it too.
    fn warn(&self, warning: &str);
    /// Once it is true, no further game begins, and the result so far is given.
    fn is_interrupted(&self) -> bool;
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

pub(crate) fn seeds(first: u64, games: u64) -> Result<Range<u64>> {
    let end =
        first.checked_add(games).ok_or_else(|| Error::usage("`--seed` is too large to count up from"))?;
    Ok(first..end)
}
