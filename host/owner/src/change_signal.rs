//! How an output learns that the store has something new.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ccl_error::Result;
use ccl_store::Store;

/// Passes committed events on to one reader. Each has a thread and a connection to the store, so a
/// slow or dead one holds up nothing else.
pub trait Output: Send {
    /// Runs until `changes` gives [`WaitResult::Closing`] and every event is delivered. A failure ends the
    /// Owner.
    fn run(self: Box<Self>, store: Store, changes: ChangeSignal) -> Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitResult {
    /// There has been a commit, or the wait has timed out.
    Committed,
    /// Nothing more will be committed, and the Owner will exit shortly.
    Closing,
}

/// Wakes waiting readers when the store changes. Each clone tracks the last change that it saw.
#[derive(Clone, Default)]
pub struct ChangeSignal {
    shared: Arc<(Mutex<SignalState>, Condvar)>,
    seen_count: u64,
}

#[derive(Default)]
struct SignalState {
    count: u64,
    is_synced: bool,
    is_closing: bool,
}

impl ChangeSignal {
    /// Waits for a commit. Returns at once if there has been one since the last call.
    pub fn wait(&mut self, timeout: Duration) -> WaitResult {
        let is_unchanged = |state: &mut SignalState| state.count == self.seen_count && !state.is_closing;
        let waited = self.shared.1.wait_timeout_while(self.state(), timeout, is_unchanged);
        let (count, is_closing) = {
            let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            (state.count, state.is_closing)
        };
        self.seen_count = count;
        if is_closing { WaitResult::Closing } else { WaitResult::Committed }
    }

    /// Waits until the store is up to date with the server. Before that, a turn that has passed looks as if
    /// it were still open.
    pub(crate) fn wait_for_sync(&self, timeout: Duration) {
        let is_behind = |state: &mut SignalState| !state.is_synced && !state.is_closing;
        drop(self.shared.1.wait_timeout_while(self.state(), timeout, is_behind));
    }

    pub(crate) fn mark_synced(&self) {
        if !std::mem::replace(&mut self.state().is_synced, true) {
            self.shared.1.notify_all();
        }
    }

    pub(crate) fn notify(&self) {
        self.state().count += 1;
        self.shared.1.notify_all();
    }

    pub(crate) fn close(&self) {
        self.state().is_closing = true;
        self.shared.1.notify_all();
    }

    fn state(&self) -> MutexGuard<'_, SignalState> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
