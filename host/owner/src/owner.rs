//! Starts the Owner's threads and tasks, and stops them at exit.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

use ccl_client::Lobby;
use ccl_error::Result;
use ccl_game::{Event, EventType};
use ccl_store::Store;
use tokio::sync::{Mutex, mpsc, watch};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::timeout;

use crate::engine::Message;
use crate::errors;
use crate::writer::Writer;
use crate::{
    ChangeSignal, DATABASE_FILE, Intent, Listener, LoadTime, LoadedModules, ModuleSource, Output,
    participation, seat,
};

/// How long outputs wait for the first state. An Owner that cannot reach its game must still report that.
const SYNC_TIMEOUT: Duration = Duration::from_secs(5);
/// How long the outputs have to deliver their last events. What a stalled one leaves stays unread.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(8);
/// The shorter time that outputs get when another Owner is waiting to take over.
const HANDOVER_TIMEOUT: Duration = Duration::from_millis(500);

pub struct OwnerDeps {
    /// The account's folder.
    pub folder: PathBuf,
    /// Where a finished game's recording goes.
    pub recordings: PathBuf,
    /// The lobby's client, with the account's key.
    pub lobby: Lobby,
    pub listener: Listener,
    pub module_source: Arc<dyn ModuleSource>,
    pub outputs: Vec<Box<dyn Output>>,
    /// The stack size of the thread that runs the modules.
    pub stack_bytes: usize,
}

pub struct Owner;

#[derive(Clone)]
pub(crate) enum Stage {
    /// The Owner does not yet know the account's status, or is connecting to a game.
    Joining,
    Waiting,
    Playing(mpsc::Sender<Message>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Quit,
    Replaced,
}

/// What the Owner's tasks share.
pub(crate) struct Shared {
    /// The account's folder, and the token that its lock was taken with.
    pub folder: PathBuf,
    pub token: String,
    pub lobby: Lobby,
    pub writer: Writer,
    pub changes: ChangeSignal,
    pub recordings: PathBuf,
    pub stack_bytes: usize,
    pub stage: watch::Sender<Stage>,
    pub exit: watch::Sender<Option<Exit>>,
    pub quitting: Mutex<()>,
    pub reloading: Mutex<()>,
    /// Whether the previous Owner left Monitor lines unwritten.
    pub had_unread: bool,
    /// It has found the account in a queue or a room.
    pub is_in_lobby: AtomicBool,
    module_source: Arc<dyn ModuleSource>,
}

impl Owner {
    /// Runs until the match is over, the player quits, or another Owner takes over.
    pub async fn run(deps: OwnerDeps, intent: Intent) -> Result<()> {
        let OwnerDeps { folder, recordings, lobby, listener, module_source, outputs, stack_bytes } = deps;
        let changes = ChangeSignal::default();
        let (writer, writer_failure) = Writer::start(&folder, changes.clone())?;
        let (stage, exit) = (watch::Sender::new(Stage::Joining), watch::Sender::new(None));
        let (quitting, reloading) = Default::default();
        let had_unread = writer.ask(crate::monitor::has_unread).await?;
        let shared = Arc::new(Shared {
            folder: folder.clone(),
            token: listener.token.clone(),
            lobby,
            writer,
            changes: changes.clone(),
            recordings,
            stack_bytes,
            stage,
            exit,
            quitting,
            reloading,
            had_unread,
            is_in_lobby: AtomicBool::default(),
            module_source,
        });

        let (ended, mut output_ends) = mpsc::channel(outputs.len().max(1));
        for output in outputs {
            let store = Store::open(&folder.join(DATABASE_FILE))?;
            let (changes, ended) = (changes.clone(), ended.clone());
            let deliver = move || {
                changes.wait_for_sync(SYNC_TIMEOUT);
                // A panic must end the Owner. Otherwise the game would go on while the agent gets no
                // events.
                let result = catch_unwind(AssertUnwindSafe(|| output.run(store, changes)));
                let result = result.unwrap_or_else(|_| Err(errors::internal("an output panicked")));
                result.map_err(|failure| ended.blocking_send(failure))
            };
            thread::Builder::new().name("output".into()).spawn(deliver).map_err(errors::internal)?;
        }
        drop(ended);

        let mut calls = JoinSet::new();
        let result = tokio::select! {
            // A failed write makes everything else fail too, so it is checked first and reported as the
            // cause.
            biased;
            Ok(failure) = writer_failure => Err(failure),
            Err(failure) = crate::watch::folder(&shared) => Err(failure),
            Some(failure) = output_ends.recv() => Err(failure),
            result = participate(&shared, intent) => result,
            never = listener.serve(&shared, &mut calls) => never,
        };
        let result = match crate::watch::require_folder(&shared) {
            Ok(()) => result,
            Err(gone) => {
                // Dropping it would delete the socket's path, which another Owner may have by now.
                std::mem::forget(listener);
                Err(gone)
            }
        };
        shared.stage.send_replace(Stage::Waiting);
        changes.close();

        let is_urgent = result.is_err() || *shared.exit.borrow() == Some(Exit::Replaced);
        let drained = async {
            while output_ends.recv().await.is_some() {}
            calls.join_all().await;
        };
        let time_limit = if is_urgent { HANDOVER_TIMEOUT } else { DRAIN_TIMEOUT };
        if timeout(time_limit, drained).await.is_err() {
            tracing::info!("an output or a caller was still busy at exit");
        }
        result
    }
}

async fn participate(shared: &Arc<Shared>, intent: Intent) -> Result<()> {
    let result = participation::follow(shared, intent).await;
    drop(shared.quitting.lock().await);
    let exit = *shared.exit.borrow();
    match exit {
        Some(Exit::Quit) => {
            seat::close_unfinished(shared).await?;
            shared.writer.commit_event(Event::new(EventType::GameQuit, 0)).await
        }
        Some(Exit::Replaced) => shared.writer.ask(|_| Ok(())).await,
        None => result,
    }
}

impl Shared {
    pub async fn load_modules(&self, time: LoadTime) -> Result<LoadedModules> {
        let module_source = self.module_source.clone();
        spawn_blocking(move || module_source.load_modules(time)).await.map_err(errors::internal)?
    }

    pub fn is_exiting(&self) -> bool {
        self.exit.borrow().is_some()
    }

    /// Awaits `work`. Returns `None` if the Owner is told to exit first.
    pub async fn unless_exiting<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut exit = self.exit.subscribe();
        tokio::select! {
            biased;
            _ = exit.wait_for(Option::is_some) => None,
            done = work => Some(done),
        }
    }
}
