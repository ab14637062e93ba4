//! Copies the write-ahead log into the database on a thread of its own, so that no tick waits for a flush.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rusqlite::Connection;

use crate::Error;

const INTERVAL: Duration = Duration::from_millis(500);
/// The log restarts only once all of it is copied, and the writer may add to it during each pass.
const MAX_PASSES: usize = 4;
/// A writer that never pauses leaves no such moment. At this size, 64 MiB, it copies the last few pages itself.
const WRITER_CHECKPOINT_PAGES: u32 = 16_384;

/// Stops its thread when it is dropped.
pub(super) struct Checkpoints {
    stop: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Checkpoints {
    pub fn take_over(writer: &Connection, path: &Path) -> Result<Self, Error> {
        let failed = |error| Error::database(path, error);
        let connection = Connection::open(path).map_err(failed)?;
        writer.pragma_update(None, "wal_autocheckpoint", WRITER_CHECKPOINT_PAGES).map_err(failed)?;
        let (stop, stopped) = mpsc::channel();
        let run = move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if let Err(error) = checkpoint(&connection) {
                    tracing::debug!(%error, "a checkpoint failed");
                }
            }
        };
        let thread = thread::Builder::new().name("checkpoints".into()).spawn(run).map_err(Error::Thread)?;
        Ok(Self { stop: Some(stop), thread: Some(thread) })
    }
}

fn checkpoint(connection: &Connection) -> rusqlite::Result<()> {
    let mut copied_before = None;
    for _ in 0..MAX_PASSES {
        let copied: i64 = connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(2))?;
        if copied_before.replace(copied) == Some(copied) {
            break;
        }
    }
    Ok(())
}

impl Drop for Checkpoints {
    fn drop(&mut self) {
        self.stop = None;
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the thread for checkpoints panicked");
        }
    }
}
