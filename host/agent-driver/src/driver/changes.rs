//! The Owner's [`ChangeSignal`], in a form that async code can wait for.

use std::time::Duration;
use std::{io, thread};

use ccl_owner::{ChangeSignal, WaitResult};
use tokio::sync::watch;

/// Each clone tracks the last change that it saw.
#[derive(Clone)]
pub(super) struct AsyncChanges(watch::Receiver<WaitResult>);

impl AsyncChanges {
    pub fn relay(mut signal: ChangeSignal) -> io::Result<Self> {
        let (sender, changes) = watch::channel(WaitResult::Committed);
        thread::Builder::new().name("agent-changes".into()).spawn(move || {
            loop {
                let result = signal.wait(Duration::MAX);
                if sender.send(result).is_err() || result == WaitResult::Closing {
                    break;
                }
            }
        })?;
        Ok(Self(changes))
    }

    /// Whether the Owner is ending. It marks the last change as seen.
    pub fn is_closing(&mut self) -> bool {
        *self.0.borrow_and_update() == WaitResult::Closing
    }

    pub async fn changed(&mut self) {
        if self.0.changed().await.is_err() {
            std::future::pending::<()>().await;
        }
    }

    pub async fn closing(&mut self) {
        drop(self.0.wait_for(|result| *result == WaitResult::Closing).await);
    }
}
