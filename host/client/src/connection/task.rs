//! The connection's main loop: dial, run a link, back off, and dial again.

use std::pin::pin;
use std::time::Duration;

use ccl_error::Code;
use ccl_game::Phase;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};

use super::dial;
use super::{Ending, Order, Position, Session, Timing, Update};
use crate::{Error, Lobby};

/// A dial step may take this many times [`Timing::silence`], since each step makes two requests.
const DIAL_TIMEOUT_FACTOR: u32 = 2;
/// A link resets the backoff only if it lasted this many times [`Timing::first_backoff`]. Otherwise a link
/// that syncs and drops at once would be retried without a pause.
const STABLE_LINK_FACTOR: u32 = 5;

pub(super) struct Task {
    pub timing: Timing,
    pub session: Session,
    pub inbox: mpsc::Receiver<Order>,
    updates: mpsc::Sender<Update>,
    /// Time spent waiting for the reader of the updates, which is not the server's silence.
    stalled: Duration,
}

pub(super) async fn run(
    lobby: Lobby,
    resume: Option<Position>,
    timing: Timing,
    inbox: mpsc::Receiver<Order>,
    updates: mpsc::Sender<Update>,
) {
    let mut task = Task {
        timing,
        session: Session::new(resume),
        inbox,
        updates: updates.clone(),
        stalled: Duration::ZERO,
    };
    tokio::select! {
        () = updates.closed() => {}
        ending = task.hold_seat(&lobby) => task.end(ending).await,
    }
}

impl Task {
    async fn hold_seat(&mut self, lobby: &Lobby) -> Ending {
        let mut backoff = self.timing.first_backoff;
        loop {
            let began = Instant::now();
            let is_last_guess = backoff >= self.timing.max_backoff;
            let error = match self.connect_once(lobby, is_last_guess).await {
                Ok(ending) => return ending,
                Err(error) if matches!(error.code(), Code::NoActiveGame | Code::NotInGame) => {
                    return Ending::NoGame;
                }
                Err(error) if !error.is_transient() => return Ending::Failed(error),
                Err(error) => error,
            };
            tracing::debug!(%error, "the link to the game is down");
            if self.session.frames.is_synced
                && began.elapsed() >= self.timing.first_backoff * STABLE_LINK_FACTOR
            {
                backoff = self.timing.first_backoff;
            }
            self.session.on_outage(error);
            let jitter = fastrand::Rng::with_seed(crate::random()).f64();
            self.while_offline(sleep(backoff.mul_f64(0.5 + jitter / 2.0))).await;
            backoff = (backoff * 2).min(self.timing.max_backoff);
        }
    }

    async fn connect_once(&mut self, lobby: &Lobby, is_last_guess: bool) -> Result<Ending, Error> {
        let position = self.session.frames.position.clone();
        let has_joined = self.session.frames.setup.is_some();
        let mut route =
            self.with_dial_timeout(lobby, dial::find(lobby, position.as_ref(), has_joined)).await?;
        let opening = dial::open(&mut route, position.as_ref(), has_joined);
        let socket = match self.with_dial_timeout(lobby, opening).await {
            // The published service takes a game's server away when the game ends.
            Err(error) if error.is_transient() && route.is_guess && is_last_guess => {
                return Ok(Ending::NoGame);
            }
            opened => opened?,
        };
        let ended = self.run_link(&route, socket).await;
        self.session.on_link_closed(&route.params);
        if self.session.frames.is_over()
            || (!route.params.resumes && self.session.frames.state.phase == Phase::GameOver)
        {
            return Ok(Ending::GameOver);
        }
        ended
    }

    async fn with_dial_timeout<T>(
        &mut self,
        lobby: &Lobby,
        step: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let done = self.while_offline(timeout(self.timing.silence * DIAL_TIMEOUT_FACTOR, step)).await;
        done.map_err(|_| lobby.endpoint.unreachable("it does not answer"))?
    }

    /// Awaits `work` while there is no link. Orders are still accepted, and expire as usual.
    async fn while_offline<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            self.session.orders.expire(self.now(), self.timing.order_lifetime, &mut self.session.out);
            self.deliver().await;
            tokio::select! {
                done = &mut work => return done,
                Some(order) = self.inbox.recv() => self.take(order),
                () = sleep(self.timing.order_lifetime / 20) => {}
            }
        }
    }

    async fn end(&mut self, ending: Ending) {
        self.inbox.close();
        while let Some(order) = self.inbox.recv().await {
            self.take(order);
        }
        let reason = if ending == Ending::GameOver { "game_over" } else { "not_connected" };
        self.session.orders.close_all(reason, &mut self.session.out);
        self.session.out.push(Update::Ended(ending));
        self.deliver().await;
    }

    pub fn take(&mut self, order: Order) {
        self.session.take_order(order, self.now());
    }

    pub async fn deliver(&mut self) {
        let began = Instant::now();
        for update in self.session.take_updates() {
            if self.updates.send(update).await.is_err() {
                // The reader has gone, which `run` is about to notice.
                break;
            }
        }
        self.stalled += began.elapsed();
    }

    /// A clock that stands still while the reader is slow.
    pub fn now(&self) -> Instant {
        Instant::now() - self.stalled
    }
}
