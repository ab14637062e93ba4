//! The one thread that commits. Work reaches it in order, and what has piled up shares a transaction.

use std::path::Path;
use std::thread;

use ccl_error::{Error, Result};
use ccl_game::{Event, State};
use ccl_store::{Batch, GameId, NewEvent, Source, Store};
use tokio::sync::{mpsc, oneshot};

use crate::diagnostics::ModuleLog;
use crate::engine::Saved;
use crate::errors;
use crate::{ChangeSignal, DATABASE_FILE, LoggedLine};

/// Some minutes of play. Only a disk that is stuck for that long holds up the Runtime.
const MAX_WAITING_WORK: usize = 2048;

#[derive(Clone)]
pub struct Writer(mpsc::Sender<Work>);

/// The other end, which does the writing.
pub struct CommitWorker {
    store: Store,
    log: ModuleLog,
    queue: mpsc::Receiver<Work>,
    bell: ChangeSignal,
}

/// What one closed epoch leaves behind.
#[derive(Default)]
pub(crate) struct Closed {
    pub events: Vec<NewEvent>,
    pub state: Option<State>,
    pub recording: Vec<u8>,
    pub saved: Option<Box<Saved>>,
    pub module_log: Vec<LoggedLine>,
}

enum Work {
    Epoch(GameId, Box<Closed>),
    /// Runs once all before it is committed.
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
    pub fn new(folder: &Path, bell: ChangeSignal) -> Result<(Self, CommitWorker)> {
        let (store, log) = (Store::open(&folder.join(DATABASE_FILE))?, ModuleLog::open(folder));
        let (sender, queue) = mpsc::channel(MAX_WAITING_WORK);
        Ok((Self(sender), CommitWorker { store, log, queue, bell }))
    }

    /// With its scribe on a thread. The receiver hears of the failure that stops it, if one does.
    pub(crate) fn start(folder: &Path, bell: ChangeSignal) -> Result<(Self, oneshot::Receiver<Error>)> {
        let ((writer, mut scribe), (failed, failure)) = (Self::new(folder, bell)?, oneshot::channel());
        let write = move || loop {
            match scribe.write(MAX_WAITING_WORK) {
                Ok(0) => break,
                Ok(_) => {}
                Err(failure) => break drop(failed.send(failure)),
            }
        };
        thread::Builder::new().name("writer".into()).spawn(write).map_err(errors::internal)?;
        Ok((writer, failure))
    }

    /// For the Runtime's thread, as is [`Self::then`]. If the writer has failed, the Owner is ending.
    pub(crate) fn commit(&self, game: GameId, closed: Closed) -> Result<()> {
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

    /// Commits an event of the Owner's own that belongs to no game.
    pub async fn note(&self, event: Event) -> Result<()> {
        self.ask(move |store| Ok(store.commit_outside_game(&[of_owner(event)]).map(drop)?)).await
    }
}

pub(crate) fn of_owner(event: Event) -> NewEvent {
    ccl_mailbox::classify(event, Source::Owner, None)
}

fn stopped() -> Error {
    errors::internal("the store's writer has stopped")
}

impl CommitWorker {
    pub fn has_work(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Waits for work, and does up to `most` pieces. Gives how many, which is 0 once no writer is left.
    pub fn write(&mut self, most: usize) -> Result<usize> {
        let (Self { store, log, queue, bell }, mut waiting, mut pile) =
            (self, Vec::new(), PendingCommit::default());
        let count = queue.blocking_recv_many(&mut waiting, most);
        for work in waiting {
            match work {
                Work::Epoch(game, closed) => {
                    if pile.game != Some(game) {
                        pile.commit(store, bell)?;
                    }
                    log.append(&closed.module_log);
                    pile.add(game, *closed);
                }
                Work::Then(job) => {
                    pile.commit(store, bell)?;
                    job(store)?;
                    bell.ring();
                }
            }
        }
        pile.commit(store, bell).map(|()| count)
    }
}

impl PendingCommit {
    fn add(&mut self, game: GameId, closed: Closed) {
        self.game = Some(game);
        self.batch.events.extend(closed.events);
        self.batch.states.extend(closed.state);
        self.batch.log.extend(Some(closed.recording).filter(|bytes| !bytes.is_empty()));
        self.saved = closed.saved.or(self.saved.take());
    }

    fn commit(&mut self, store: &Store, bell: &ChangeSignal) -> Result<()> {
        let Self { game: Some(game), mut batch, saved } = std::mem::take(self) else { return Ok(()) };
        batch.checkpoint = saved.map(serde_json::to_value).transpose().map_err(errors::internal)?;
        store.commit(game, &batch)?;
        if !batch.states.is_empty() {
            bell.mark_synced();
        }
        if batch.events.iter().any(|event| event.class != ccl_store::Class::Internal) {
            bell.ring();
        }
        Ok(())
    }
}
