//! The Owner's outputs for agent hosts. Each is made before the Owner runs, so that it misses no event.

mod socket;
mod wakes;
mod webhook;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ccl_error::{Code, Result};
use ccl_mailbox::Feed;
use ccl_owner::{Holder, Output};
use ccl_store::Store;
use serde::{Deserialize, Serialize};
use tokio::runtime::Runtime;

pub use self::socket::FromOwner;
use self::socket::{Address, SocketOutput};
pub use self::webhook::OpenClaw;

/// Events that come together reach Claude as one notification.
const CHANNEL_WINDOW: Duration = Duration::from_millis(220);

/// Where a desktop app listens.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Desktop {
    /// A Unix socket or a named pipe, or empty for none. A relative path starts at the workspace.
    socket: PathBuf,
    token: String,
}

impl Desktop {
    /// The output, or `None` if it is not configured.
    pub fn output(&self, store: &Store, workspace: &Path) -> Result<Option<Box<dyn Output>>> {
        if self.socket.as_os_str().is_empty() {
            return Ok(None);
        }
        let address = Address { socket: workspace.join(&self.socket), token: self.token.clone() };
        let find = Box::new(move || Ok(address.clone()));
        Ok(Some(Box::new(SocketOutput {
            name: "desktop",
            feed: Feed::open(store, "desktop")?,
            window: Duration::ZERO,
            find,
        })))
    }
}

/// The output that sends events to the workspace's Channel, whenever one runs.
pub fn channel(store: &Store, workspace: &Path) -> Result<Box<dyn Output>> {
    let (name, folder) = ("claude-channel", channel_folder(workspace));
    let find = Box::new(move || {
        let holder = Holder::of(&folder).map_err(|failure| io::Error::other(failure.message))?;
        let Holder { socket, token, .. } = holder.ok_or_else(|| io::Error::other("no Channel is running"))?;
        Ok(Address { socket: socket.into(), token })
    });
    Ok(Box::new(SocketOutput { name, feed: Feed::open(store, name)?, window: CHANNEL_WINDOW, find }))
}

/// The folder of the Channel's lock, whose file gives its socket and token.
pub fn channel_folder(workspace: &Path) -> PathBuf {
    workspace.join("ccl").join("channel")
}

fn runtime() -> io::Result<Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

fn cannot_start(cause: impl std::fmt::Display) -> ccl_error::Error {
    ccl_error::Error::new(Code::OwnerFailed, format!("an output cannot start: {cause}"), "Run `ccl doctor`.")
}
