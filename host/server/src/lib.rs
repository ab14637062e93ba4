//! The arena's server: the published routes and stream, and our extensions, over SQLite.
//!
//! Internal to ccl. It knows no sandbox: bots come through [`Bots`]. One thread owns the database
//! and the games, and the Tokio tasks only ever read what that thread has committed.

mod api_error;
mod bots;
mod engine;
mod error;
mod http;
mod options;
mod secret;
mod store;

use std::net::SocketAddr;
use std::sync::Arc;

use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio_util::sync::{CancellationToken, DropGuard};

pub use bots::{Bot, BotKind, Bots};
pub use engine::{DamagedGame, Stats, damaged_games};
pub use error::Error;
pub use options::{Listen, Options};
pub use store::{Pruned, prune};

use crate::engine::{Engine, Handle};
use crate::store::{Reader, Store};

const MAX_UNREAD_WARNINGS: usize = 1024;

/// A running server. Dropping it stops it in the background; [`Server::stop`] also waits.
pub struct Server {
    address: SocketAddr,
    app: Arc<http::App>,
    engine: Handle,
    warnings: mpsc::Receiver<String>,
    running: JoinHandle<()>,
    stop: DropGuard,
}

impl Server {
    /// Opens the database, resumes its games and listens, on the current Tokio runtime.
    pub async fn start(options: Options, bots: Arc<dyn Bots>) -> Result<Self, Error> {
        options.check()?;
        let options = Arc::new(options);
        let (warn, warnings) = mpsc::channel(MAX_UNREAD_WARNINGS);
        let open = {
            let options = options.clone();
            move || -> Result<_, Error> {
                let mut store = Store::open(&options.database, options.lock_wait)?;
                if !options.paused {
                    store.checkpoint_in_background(&options.database)?;
                }
                let damaged = |source| Error::database(&options.database, source);
                let keys = store.key_hashes().map_err(damaged)?;
                let reader = Reader::open(&options.database).map_err(damaged)?;
                Ok((Engine::new(store, options.clone(), bots, warn)?, reader, keys))
            }
        };
        let (engine, reader, keys) =
            spawn_blocking(open).await.map_err(|error| Error::Thread(error.into()))??;
        let (listener, address) = bind(&options.listen).await?;
        let (engine, thread) = engine.spawn().map_err(Error::Thread)?;
        let stop = CancellationToken::new();
        let app = http::App::new(options, engine.clone(), reader, keys, stop.clone());
        let halt = engine.halt_on_drop();
        let serving = http::serve(listener, app.clone());
        let running = tokio::spawn(async move {
            serving.await;
            drop(halt);
            if !matches!(spawn_blocking(move || thread.join()).await, Ok(Ok(()))) {
                tracing::error!("the arena's thread did not end cleanly");
            }
        });
        Ok(Self { address, app, engine, warnings, running, stop: stop.drop_guard() })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The lobby's URL.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn stats(&self) -> Stats {
        self.engine.stats()
    }

    /// Waits for the next thing that the operator should know, such as a full disk.
    pub async fn next_warning(&mut self) -> Option<String> {
        self.warnings.recv().await
    }

    /// When it returns, the port and the database are free.
    pub async fn stop(self) {
        self.app.let_spectators_finish().await;
        drop(self.stop);
        if let Err(error) = self.running.await {
            tracing::error!(%error, "the server did not stop cleanly");
        }
    }
}

async fn bind(listen: &Listen) -> Result<(TcpListener, SocketAddr), Error> {
    let (Listen::At(address) | Listen::Prefer(address)) = *listen;
    let bound = match (TcpListener::bind(address).await, listen) {
        (Err(_), Listen::Prefer(_)) => TcpListener::bind((address.ip(), 0)).await,
        (bound, _) => bound,
    };
    let with_address = bound.and_then(|listener| listener.local_addr().map(|address| (listener, address)));
    with_address.map_err(|source| Error::Listen { address, source })
}
