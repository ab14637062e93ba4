//! The engine's thread, and the handle that sends calls to it.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Instant;

use tokio::sync::oneshot;

use super::{Engine, STACK_BYTES, damage};
use crate::api_error::ApiError;

const MAX_WAITING_CALLS: usize = 4096;
/// This many waiting calls are served after every tick, however late the next tick is.
const MIN_CALLS_PER_TICK: usize = 256;

type Call = Box<dyn FnOnce(&mut Engine) + Send>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub live_games: usize,
    pub ticks: u64,
}

#[derive(Clone)]
pub(crate) struct Handle {
    calls: SyncSender<Call>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_halted: AtomicBool,
    stats: Mutex<Stats>,
}

/// Stops the engine's thread when it is dropped.
pub(crate) struct HaltGuard(Handle);

impl Engine {
    pub fn spawn(self) -> io::Result<(Handle, JoinHandle<()>)> {
        let (calls, inbox) = sync_channel(MAX_WAITING_CALLS);
        let handle = Handle { calls, shared: Arc::default() };
        let shared = handle.shared.clone();
        let thread = std::thread::Builder::new().name("arena".into()).stack_size(STACK_BYTES);
        Ok((handle, thread.spawn(move || self.run(&inbox, &shared))?))
    }

    /// A panic fails one call or one tick, and the thread goes on.
    fn survive(&mut self, work: impl FnOnce(&mut Self)) {
        if let Err(cause) = damage::contain(|| work(self)) {
            self.warn(format!("A request or a tick failed: {cause}."));
        }
    }

    fn run(mut self, inbox: &Receiver<Call>, shared: &Shared) {
        let period = self.options.tick_period();
        let mut due = Instant::now() + period;
        while !shared.is_halted.load(Ordering::Acquire) {
            shared.stats().live_games = self.games.len();
            if self.is_idle() {
                let Ok(call) = inbox.recv() else { return };
                self.survive(call);
                due = Instant::now() + period;
            } else if let Some(wait) = due.checked_duration_since(Instant::now()) {
                if let Ok(call) = inbox.recv_timeout(wait) {
                    self.survive(call);
                }
            } else {
                self.survive(Self::tick);
                shared.stats().ticks += 1;
                // Lost time is not made up: a burst of ticks would leave the players no time to act.
                due = (due + period).max(Instant::now());
                inbox.try_iter().take(MIN_CALLS_PER_TICK).for_each(|call| self.survive(call));
            }
        }
    }
}

impl Handle {
    /// Runs a call on the engine's thread. It is queued at once, so calls run in the order in which they
    /// are made.
    pub fn call<T, F>(&self, call: F) -> impl Future<Output = Result<T, ApiError>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut Engine) -> Result<T, ApiError> + Send + 'static,
    {
        let (reply, answer) = oneshot::channel();
        // If the queue is full, the reply is dropped and the caller gets `BUSY`. A caller may also have
        // stopped waiting for the reply.
        self.calls.try_send(Box::new(move |engine| drop(reply.send(call(engine))))).ok();
        async { answer.await.unwrap_or(Err(ApiError::BUSY)) }
    }

    pub fn stats(&self) -> Stats {
        *self.shared.stats()
    }

    pub fn halt_on_drop(&self) -> HaltGuard {
        HaltGuard(self.clone())
    }
}

impl Shared {
    fn stats(&self) -> MutexGuard<'_, Stats> {
        self.stats.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for HaltGuard {
    fn drop(&mut self) {
        self.0.shared.is_halted.store(true, Ordering::Release);
        // Wakes the thread. If there is no room for this call, it is awake already.
        self.0.calls.try_send(Box::new(|_| {})).ok();
    }
}
