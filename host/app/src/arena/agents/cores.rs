//! Keeps the games that compute at once to the number of cores, however many wait for a model.
//!
//! Without it, `--jobs 16` on two cores would make modules run past their limits of wall time.

use std::sync::{Condvar, Mutex, PoisonError};

pub(super) struct Cores {
    free: Mutex<usize>,
    freed: Condvar,
}

/// Undoes a taking or a giving when it is dropped.
struct Undo<'cores>(&'cores Cores, fn(&Cores));

impl Cores {
    pub fn new(count: usize) -> Self {
        Self { free: count.into(), freed: Condvar::new() }
    }

    pub fn with_one<T>(&self, work: impl FnOnce() -> T) -> T {
        self.take();
        let _undo = Undo(self, Self::give);
        work()
    }

    /// For use inside [`Self::with_one`].
    pub fn without<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.give();
        let _undo = Undo(self, Self::take);
        wait()
    }

    fn take(&self) {
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        *self.freed.wait_while(free, |free| *free == 0).unwrap_or_else(PoisonError::into_inner) -= 1;
    }

    fn give(&self) {
        *self.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.freed.notify_one();
    }
}

impl Drop for Undo<'_> {
    fn drop(&mut self) {
        self.1(self.0);
    }
}
