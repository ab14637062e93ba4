use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;

use ccl_error::Code;
use rayon::prelude::*;

/// Games are handed out this many at a time for each thread, so that results come in order while
/// few wait in memory.
const GAMES_PER_THREAD_IN_A_ROUND: u64 = 32;

/// A slow game holds up no thread until the others are this far ahead. Games past the last that is wanted may
/// have been paid for, so it is small.
const GAMES_AHEAD_PER_THREAD: usize = 2;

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

/// For games that wait. A thread takes the next seed as soon as it is free, and `collect` gets each result
/// as soon as those before it have come. If that breaks off, `abandon` must make the games under way end.
pub fn play_overlapping<T: Send>(
    seeds: Range<u64>,
    jobs: usize,
    stack_bytes: usize,
    play: impl Fn(u64) -> T + Sync,
    mut collect: impl FnMut(u64, T) -> ControlFlow<()>,
    abandon: impl FnOnce(),
) -> Result<(), BatchError> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(stack_bytes).build()?;
    let ((sender, results), play) = (mpsc::channel(), &play);
    threads.in_place_scope_fifo(|scope| {
        let begin = |seed| {
            let sender = sender.clone();
            scope.spawn_fifo(move |_| {
                drop(sender.send((seed, catch_unwind(AssertUnwindSafe(|| play(seed))))))
            });
        };
        let (mut later_seeds, mut early) = (seeds.clone(), BTreeMap::new());
        later_seeds.by_ref().take(jobs * GAMES_AHEAD_PER_THREAD).for_each(begin);
        for seed in seeds {
            while !early.contains_key(&seed) {
                early.extend(results.recv());
            }
            match early.remove(&seed).expect("it has just come").map(|result| collect(seed, result)) {
                Ok(ControlFlow::Continue(())) => later_seeds.next().into_iter().for_each(begin),
                ended => {
                    abandon();
                    return ended.map_or_else(|panic| resume_unwind(panic), drop);
                }
            }
        }
    });
    Ok(())
}

impl From<BatchError> for ccl_error::Error {
    fn from(error: BatchError) -> Self {
        Self::new(Code::IoError, error, "Run it with fewer `--jobs`.")
    }
}
