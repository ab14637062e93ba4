//! Looks out for trouble that would otherwise stop a game in silence.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ccl_error::{Code, Error, Result};
use tokio::time::sleep;

use crate::Holder;
use crate::owner::Shared;

const FOLDER_INTERVAL: Duration = Duration::from_millis(250);
const ARENA_INTERVAL: Duration = Duration::from_secs(1);

/// Fails once the account's folder is no longer the one that this Owner locked.
pub(crate) async fn folder(shared: &Shared) -> Result<Infallible> {
    loop {
        sleep(FOLDER_INTERVAL).await;
        require_folder(shared)?;
    }
}

/// No command can reach an Owner whose folder has gone, and it must not write into one that took its place.
pub(crate) fn require_folder(shared: &Shared) -> Result<()> {
    if !Holder::is_forgotten(&shared.folder, &shared.token) {
        return Ok(());
    }
    let message = format!("{} was deleted or moved while the Owner ran", shared.folder.display());
    let hint = "If the workspace was moved, run `ccl --workspace-dir NEW_PLACE join`. If it was deleted, its \
        accounts went with it: `ccl start match` begins afresh.";
    Err(Error::new(Code::WorkspaceGone, message, hint))
}

/// Asks a silent arena why, and tells the agent if its disk is the cause. Each frame sets `has_heard`.
pub(crate) async fn arena(shared: &Shared, has_heard: &AtomicBool) -> Result<Infallible> {
    let mut is_reported = false;
    loop {
        sleep(ARENA_INTERVAL).await;
        if has_heard.swap(false, Ordering::Relaxed) {
            if std::mem::take(&mut is_reported) {
                shared
                    .writer
                    .notice(Code::GameResumed, "The arena can write again, and the game goes on.")
                    .await?;
            }
        } else if !is_reported
            && shared.lobby.health().await.is_err_and(|error| error.code() == Code::StorageFailed)
        {
            is_reported = true;
            let message = "The arena cannot write to its disk, so the game waits. It goes on by itself once \
                that disk has space. On your own arena, `ccl data prune` frees some.";
            shared.writer.notice(Code::StorageFailed, message).await?;
        }
    }
}
