use std::ops::Range;

use ccl_error::Code;
use rayon::prelude::*;

/// Games are handed out this many at a time for each thread, so that results come in order while
/// few wait in memory.
const GAMES_PER_THREAD_IN_A_ROUND: u64 = 32;

#[derive(Debug, thiserror::Error)]
#[error("the threads for the games cannot start: {0}")]
pub struct BatchError(#[from] rayon::ThreadPoolBuildError);

/// Plays each seed on one of `jobs` threads, and gives the results to `collect` in the seeds' order.
pub fn play_many<T: Send, E: Send + From<BatchError>>(
    seeds: Range<u64>,
    jobs: usize,
    stack_bytes: usize,
    play: impl Fn(u64) -> Result<T, E> + Sync,
    mut collect: impl FnMut(T),
) -> Result<(), E> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(stack_bytes).build();
    let threads = threads.map_err(BatchError)?;
    let round = GAMES_PER_THREAD_IN_A_ROUND * jobs as u64;
    for first in seeds.clone().step_by(round as usize) {
        let seeds: Vec<_> = (first..first.saturating_add(round).min(seeds.end)).collect();
        let results: Result<Vec<T>, E> =
            threads.install(|| seeds.into_par_iter().with_max_len(1).map(&play).collect());
        results?.into_iter().for_each(&mut collect);
    }
    Ok(())
}

impl From<BatchError> for ccl_error::Error {
    fn from(error: BatchError) -> Self {
        Self::new(Code::IoError, error, "Run it with fewer `--jobs`.")
    }
}
