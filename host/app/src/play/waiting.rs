//! Waiting for an account's history to have something for its agent.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use ccl_error::Result;
use ccl_owner::Holder;
use ccl_store::Store;

/// Under the 30 s that the most impatient hosts give a command or a tool.
pub const USUAL_WAIT: Duration = Duration::from_secs(25);
/// A look is one indexed read, and works whoever started the Owner.
pub const LOOK_INTERVAL: Duration = Duration::from_millis(40);

pub enum Waited<T> {
    Found(T),
    /// Or the caller has given up.
    TimedOut,
    /// So the history has all that there will be.
    NoOwner,
}

/// Calls `look` whenever the history of the account in `folder` has grown, until it finds something.
pub fn wait<T>(
    folder: &Path,
    store: &Store,
    timeout: Duration,
    is_cancelled: impl Fn() -> bool,
    mut look: impl FnMut() -> ccl_store::Result<Option<T>>,
) -> Result<Waited<T>> {
    let (began, mut looked_at) = (Instant::now(), None);
    loop {
        // Asked first, so that the look comes after the Owner's last commit.
        let has_owner = Holder::of(folder)?.is_some();
        let last_seq = Some(store.last_seq()?);
        if looked_at != last_seq
            && let Some(found) = look()?
        {
            return Ok(Waited::Found(found));
        }
        looked_at = last_seq;
        if !has_owner {
            return Ok(Waited::NoOwner);
        }
        if began.elapsed() >= timeout || is_cancelled() {
            return Ok(Waited::TimedOut);
        }
        thread::sleep(LOOK_INTERVAL);
    }
}
