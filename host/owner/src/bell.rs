//! How an output learns that the store has something new.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ccl_error::Result;
use ccl_store::Store;

/// Passes committed events on to one reader. Each has a thread and a connection to the store, so a
/// slow or dead one holds up nothing else.
pub trait Output: Send {
    /// Returns once the bell says [`WaitResult::Closing`] and all is delivered. A failure ends the Owner.
    fn run(self: Box<Self>, store: Store, bell: ChangeSignal) -> Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitResult {
    /// Or the time has passed.
    Committed,
    /// Nothing more will be committed, and the Owner will exit shortly.
    Closing,
}

/// Each clone remembers what it has heard.
#[derive(Clone, Default)]
pub struct ChangeSignal {
    shared: Arc<(Mutex<Rings>, Condvar)>,
    heard: u64,
}

#[derive(Default)]
struct Rings {
    count: u64,
    is_synced: bool,
    is_closing: bool,
}

impl ChangeSignal {
    /// Returns at once if there has been a commit since the last call.
    pub fn wait(&mut self, most: Duration) -> WaitResult {
        let is_quiet = |rings: &mut Rings| rings.count == self.heard && !rings.is_closing;
        let waited = self.shared.1.wait_timeout_while(self.rings(), most, is_quiet);
        let (count, is_closing) = {
            let (rings, _) = waited.unwrap_or_else(PoisonError::into_inner);
            (rings.count, rings.is_closing)
        };
        self.heard = count;
        if is_closing { WaitResult::Closing } else { WaitResult::Committed }
    }

    /// Until the store is up to date with the server, a turn that has passed looks as if it were on.
    pub(crate) fn wait_for_sync(&self, most: Duration) {
        drop(
            self.shared
                .1
                .wait_timeout_while(self.rings(), most, |rings| !rings.is_synced && !rings.is_closing),
        );
    }

    pub(crate) fn mark_synced(&self) {
        if !std::mem::replace(&mut self.rings().is_synced, true) {
            self.shared.1.notify_all();
        }
    }

    pub(crate) fn ring(&self) {
        self.rings().count += 1;
        self.shared.1.notify_all();
    }

    pub(crate) fn close(&self) {
        self.rings().is_closing = true;
        self.shared.1.notify_all();
    }

    fn rings(&self) -> MutexGuard<'_, Rings> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
