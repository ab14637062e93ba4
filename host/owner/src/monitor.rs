use std::io::Write;
use std::time::{Duration, Instant};

use ccl_error::Result;
use ccl_mailbox::MonitorError;
use ccl_store::{Inbox, Store};

use crate::{ChangeSignal, Output, WaitResult};

/// The output that prints the Owner's lines, one JSON object each.
pub struct Monitor<W>(W);

impl<W: Write> Monitor<W> {
    pub fn to(out: W) -> Self {
        Self(out)
    }

    fn deliver(&mut self, store: &Store, mut changes: ChangeSignal) -> std::result::Result<(), MonitorError> {
        let (mut monitor, began) = (ccl_mailbox::Monitor::open(store)?, Instant::now());
        let now_ms = || began.elapsed().as_millis() as u64;
        loop {
            let due_ms = monitor.pump(store, now_ms(), &mut self.0)?;
            let pause =
                due_ms.map_or(Duration::MAX, |due_ms| Duration::from_millis(due_ms.saturating_sub(now_ms())));
            if changes.wait(pause) == WaitResult::Closing {
                return monitor.finish(store, now_ms(), &mut self.0);
            }
        }
    }
}

impl<W: Write + Send> Output for Monitor<W> {
    fn run(mut self: Box<Self>, store: Store, changes: ChangeSignal) -> Result<()> {
        match self.deliver(&store, changes) {
            Err(MonitorError::Store(error)) => Err(error.into()),
            // The game goes on, and `ccl events` gives what would have been printed.
            Err(MonitorError::Write(error)) => {
                tracing::warn!(%error, "the Monitor's reader has gone");
                Ok(())
            }
            Ok(()) => Ok(()),
        }
    }
}

/// Whether an earlier Owner left lines unwritten.
pub(crate) fn has_unread(store: &Store) -> Result<bool> {
    Ok(store.count_unread(&[Inbox::Monitor])? > 0)
}
