//! The one thread that commits. Work reaches it in order, and waiting epochs share a transaction.

use std::path::Path;
use std::thread;

use ccl_error::{Code, Error, Result};
use ccl_game::{Event, EventType, State};
use ccl_runtime::StoreWrite;
use ccl_store::{Batch, GameId, ModuleValue, NewEvent, Source, Store};
use tokio::sync::{mpsc, oneshot};

use crate::diagnostics::ModuleLog;
use crate::engine::Saved;
use crate::errors;
use crate::{ChangeSignal, DATABASE_FILE, LoggedLine};

/// This holds some minutes of play. Only a disk that is stuck for that long holds up the Runtime.
const MAX_WAITING_WORK: usize = 2048;

/// Queues work for the [`CommitWorker`].
#[derive(Clone)]
pub struct Writer(mpsc::Sender<Work>);

/// Takes work from the [`Writer`]s, and commits it to the store.
pub struct CommitWorker {
    store: Store,
    log: ModuleLog,
    queue: mpsc::Receiver<Work>,
    changes: ChangeSignal,
}

/// What one closed epoch gives the store and the modules' log.
#[derive(Default)]
pub(crate) struct ClosedEpoch {
    pub events: Vec<NewEvent>,
    pub state: Option<State>,
    pub recording: Vec<u8>,
    pub saved: Option<Box<Saved>>,
    pub module_log: Vec<LoggedLine>,
}

enum Work {
    Epoch(GameId, Box<ClosedEpoch>),
    /// A job that runs once all earlier work is committed.
    Then(Job),
}

type Job = Box<dyn FnOnce(&Store) -> Result<()> + Send>;

/// The epochs that the next transaction will hold.
#[derive(Default)]
struct PendingCommit {
    game: Option<GameId>,
    batch: Batch,
    saved: Option<Box<Saved>>,
}

impl Writer {
    pub fn new(folder: &Path, changes: ChangeSignal) -> Result<(Self, CommitWorker)> {
        let (store, log) = (Store::open(&folder.join(DATABASE_FILE))?, ModuleLog::open(folder));
        let (sender, queue) = mpsc::channel(MAX_WAITING_WORK);
        Ok((Self(sender), CommitWorker { store, log, queue, changes }))
    }

    /// One whose work only waits, for as long as the second value is kept. A fuzzer is faster without a store.
    pub fn without_store() -> (Self, Box<dyn Send>) {
        let (sender, queue) = mpsc::channel(MAX_WAITING_WORK);
        (Self(sender), Box::new(queue))
    }

    /// Runs the worker on a thread. The receiver gets the error that stops it, if one does.
    pub(crate) fn start(folder: &Path, changes: ChangeSignal) -> Result<(Self, oneshot::Receiver<Error>)> {
        let (writer, mut worker) = Self::new(folder, changes)?;
        let (failed, failure) = oneshot::channel();
        let write = move || loop {
            match worker.write(MAX_WAITING_WORK) {
                Ok(0) => break,
                Ok(_) => {}
                Err(failure) => break drop(failed.send(failure)),
            }
        };
        thread::Builder::new().name("writer".into()).spawn(write).map_err(errors::internal)?;
        Ok((writer, failure))
    }

    /// Queues an epoch. It blocks, as [`Self::then`] does, so only the Runtime's thread calls it. If the
    /// worker has failed, the Owner is ending.
    pub(crate) fn commit(&self, game: GameId, closed: ClosedEpoch) -> Result<()> {
        self.0.blocking_send(Work::Epoch(game, Box::new(closed))).map_err(|_| stopped())
    }

    pub fn then(&self, job: impl FnOnce(&Store) -> Result<()> + Send + 'static) -> Result<()> {
        self.0.blocking_send(Work::Then(Box::new(job))).map_err(|_| stopped())
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, answer) = oneshot::channel();
        let job = move |store: &Store| {
            // Nobody listens if the Owner is stopping.
            drop(sender.send(job(store)));
            Ok(())
        };
        self.0.send(Work::Then(Box::new(job))).await.map_err(|_| stopped())?;
        answer.await.map_err(|_| stopped())?
    }

    pub async fn notice(&self, code: Code, message: &str) -> Result<()> {
        self.commit_event(notice(code, message)).await
    }

    /// Commits an event of the Owner's own that belongs to no game.
    pub async fn commit_event(&self, event: Event) -> Result<()> {
        self.ask(move |store| Ok(store.commit_outside_game(&[owner_event(event)]).map(drop)?)).await
    }
}

pub(crate) fn notice(code: Code, message: &str) -> Event {
    Event::new(EventType::Notice, 0).with("code", code.as_ref()).with("message", message)
}

pub(crate) fn owner_event(event: Event) -> NewEvent {
    ccl_mailbox::classify(event, Source::Owner, None)
}

fn stopped() -> Error {
    errors::internal("the store's writer has stopped")
}

impl CommitWorker {
    pub fn has_work(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Waits for work, and does up to `max_items` of it. Returns the count, which is 0 once no writer is
    /// left.
    pub fn write(&mut self, max_items: usize) -> Result<usize> {
        let Self { store, log, queue, changes } = self;
        let mut waiting = Vec::new();
        let mut pending = PendingCommit::default();
        let count = queue.blocking_recv_many(&mut waiting, max_items);
        for work in waiting {
            match work {
                Work::Epoch(game, closed) => {
                    if pending.game != Some(game) {
                        pending.commit(store, changes)?;
                    }
                    log.append(&closed.module_log);
                    pending.add(game, *closed);
                }
                Work::Then(job) => {
                    pending.commit(store, changes)?;
                    job(store)?;
                    changes.notify();
                }
            }
        }
        pending.commit(store, changes).map(|()| count)
    }
}

impl PendingCommit {
    fn add(&mut self, game: GameId, mut closed: ClosedEpoch) {
        self.game = Some(game);
        self.batch.events.extend(closed.events);
        self.batch.states.extend(closed.state);
        if !closed.recording.is_empty() {
            self.batch.log.push(closed.recording);
        }
        let writes = closed.saved.iter_mut().flat_map(|saved| saved.store_writes.drain(..));
        let value =
            |StoreWrite { module, key, value }| ModuleValue { module: module.to_string(), key, value };
        self.batch.module_values.extend(writes.map(value));
        self.saved = closed.saved.or(self.saved.take());
    }

    fn commit(&mut self, store: &Store, changes: &ChangeSignal) -> Result<()> {
        let Self { game: Some(game), mut batch, saved } = std::mem::take(self) else { return Ok(()) };
        batch.checkpoint = saved.map(serde_json::to_value).transpose().map_err(errors::internal)?;
        store.commit(game, &batch)?;
        if !batch.states.is_empty() {
            changes.mark_synced();
        }
        if batch.events.iter().any(|event| event.class != ccl_store::Class::Internal) {
            changes.notify();
        }
        Ok(())
    }
}
