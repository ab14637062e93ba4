//! The Owner's life, from its parts to its exit.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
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

/// An Owner that cannot reach its game must still say so.
const SYNC_TIME: Duration = Duration::from_secs(5);
/// How long the outputs have to deliver their last events. What a stalled one leaves stays unread.
const DRAINING_TIME: Duration = Duration::from_secs(8);
/// The same when another Owner is waiting to take over.
const HANDOVER_TIME: Duration = Duration::from_millis(500);

pub struct OwnerDeps {
    /// The account's own.
    pub folder: PathBuf,
    /// Where a finished game's recording goes.
    pub recordings: PathBuf,
    /// With the account's key.
    pub lobby: Lobby,
    pub listener: Listener,
    pub equipper: Arc<dyn ModuleSource>,
    pub outputs: Vec<Box<dyn Output>>,
    /// For the thread that runs the modules.
    pub stack_bytes: usize,
}

pub struct Owner;

#[derive(Clone)]
pub(crate) enum Stage {
    /// It does not yet know where the account stands, or is on its way into a game.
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
    pub lobby: Lobby,
    pub writer: Writer,
    pub bell: ChangeSignal,
    pub recordings: PathBuf,
    pub stack_bytes: usize,
    pub stage: watch::Sender<Stage>,
    pub exit: watch::Sender<Option<Exit>>,
    pub quitting: Mutex<()>,
    pub reloading: Mutex<()>,
    /// The Owner before this one left lines unwritten.
    pub had_unread: bool,
    equipper: Arc<dyn ModuleSource>,
}

impl Owner {
    /// Runs until the match is over, the player quits, or another Owner takes over.
    pub async fn run(parts: OwnerDeps, intent: Intent) -> Result<()> {
        let OwnerDeps { folder, recordings, lobby, listener, equipper, outputs, stack_bytes } = parts;
        let bell = ChangeSignal::default();
        let (writer, writer_failure) = Writer::start(&folder, bell.clone())?;
        let (stage, exit) = (watch::Sender::new(Stage::Joining), watch::Sender::new(None));
        let (quitting, reloading) = Default::default();
        let had_unread = writer.ask(crate::monitor::has_unread).await?;
        let shared = Arc::new(Shared {
            lobby,
            writer,
            bell: bell.clone(),
            recordings,
            stack_bytes,
            stage,
            exit,
            quitting,
            reloading,
            had_unread,
            equipper,
        });

        let (ended, mut output_ends) = mpsc::channel(outputs.len().max(1));
        for output in outputs {
            let (store, bell, ended) =
                (Store::open(&folder.join(DATABASE_FILE))?, bell.clone(), ended.clone());
            let deliver = move || {
                bell.wait_for_sync(SYNC_TIME);
                // Or the game would go on with its agent deaf.
                let result = catch_unwind(AssertUnwindSafe(|| output.run(store, bell)));
                let result = result.unwrap_or_else(|_| Err(errors::internal("an output panicked")));
                result.map_err(|failure| ended.blocking_send(failure))
            };
            thread::Builder::new().name("output".into()).spawn(deliver).map_err(errors::internal)?;
        }
        drop(ended);

        let mut calls = JoinSet::new();
        let result = tokio::select! {
            // A failed write makes the rest fail too, and is the cause to tell.
            biased;
            Ok(failure) = writer_failure => Err(failure),
            Some(failure) = output_ends.recv() => Err(failure),
            result = take_part(&shared, intent) => result,
            never = listener.serve(&shared, &mut calls) => never,
        };
        shared.stage.send_replace(Stage::Waiting);
        bell.close();

        let is_hurried = result.is_err() || *shared.exit.borrow() == Some(Exit::Replaced);
        let drained = async {
            while output_ends.recv().await.is_some() {}
            calls.join_all().await;
        };
        if timeout(if is_hurried { HANDOVER_TIME } else { DRAINING_TIME }, drained).await.is_err() {
            tracing::info!("an output or a caller was still busy at exit");
        }
        result
    }
}

async fn take_part(shared: &Arc<Shared>, intent: Intent) -> Result<()> {
    let result = participation::follow(shared, intent).await;
    drop(shared.quitting.lock().await);
    let exit = *shared.exit.borrow();
    match exit {
        Some(Exit::Quit) => {
            seat::close_unfinished(shared).await?;
            shared.writer.note(Event::new(EventType::GameQuit, 0)).await
        }
        Some(Exit::Replaced) => shared.writer.ask(|_| Ok(())).await,
        None => result,
    }
}

impl Shared {
    pub async fn equip(&self, moment: LoadTime) -> Result<LoadedModules> {
        let equipper = self.equipper.clone();
        spawn_blocking(move || equipper.equip(moment)).await.map_err(errors::internal)?
    }

    pub fn is_exiting(&self) -> bool {
        self.exit.borrow().is_some()
    }

    /// None if the Owner is told to exit first.
    pub async fn unless_exiting<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut exit = self.exit.subscribe();
        tokio::select! {
            biased;
            _ = exit.wait_for(Option::is_some) => None,
            done = work => Some(done),
        }
    }
}
