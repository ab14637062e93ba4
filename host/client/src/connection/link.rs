//! One WebSocket, from its handshake until it is lost or the game ends.

use std::time::Duration;

use ccl_game::Phase;
use futures_util::{SinkExt, StreamExt};
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::dial::Route;
use super::task::Task;
use super::{Ending, Heard};
use crate::Error;
use crate::endpoint::Socket;

/// As the published guide asks.
const PING_EVERY: Duration = Duration::from_secs(15);
/// How long events wait for the state that usually follows them.
const EVENT_LINGER: Duration = Duration::from_millis(50);

/// Decides when to ping, and when the silence has been too long.
struct Pulse {
    opened_at: Instant,
    heard_at: Instant,
    pinged_at: Instant,
    awaits_pong: bool,
    events_held_at: Option<Instant>,
    /// When the state last said that the game goes on.
    played_at: Instant,
}

impl Task {
    pub(super) async fn run_link(&mut self, route: &Route, mut socket: Socket) -> Result<Ending, Error> {
        let now = self.now();
        let mut pulse = Pulse {
            opened_at: now,
            heard_at: now,
            pinged_at: now,
            awaits_pong: false,
            events_held_at: None,
            played_at: now,
        };
        loop {
            for text in self.due_messages(route, &mut pulse)? {
                let sent = timeout(self.timing.silence, socket.send(Message::text(text))).await;
                let sent = sent.map_err(|_| route.endpoint.unreachable("it has stopped reading"))?;
                sent.map_err(|error| route.endpoint.unreachable(error))?;
            }
            self.deliver().await;
            if self.session.frames.state.phase != Phase::GameOver || route.terms.resumes {
                pulse.played_at = self.now();
            }
            if self.session.frames.is_over() || self.now() > pulse.played_at + self.timing.silence / 4 {
                return Ok(Ending::GameOver);
            }
            if self.session.frames.is_replaced() {
                return Ok(Ending::NoGame);
            }
            let nap =
                if self.session.frames.has_held_events() { EVENT_LINGER } else { self.timing.silence / 8 };
            tokio::select! {
                Some(order) = self.inbox.recv() => self.take(order),
                message = socket.next() => match message {
                    Some(Ok(Message::Close(_))) | None => {
                        return Err(route.endpoint.unreachable("it closed the stream"));
                    }
                    Some(Ok(message)) => self.on_message(&message.into_data(), route, &mut pulse)?,
                    Some(Err(error)) => return Err(route.endpoint.unreachable(error)),
                },
                () = sleep(nap) => {}
            }
        }
    }

    fn due_messages(&mut self, route: &Route, pulse: &mut Pulse) -> Result<Vec<String>, Error> {
        let (now, silence) = (self.now(), self.timing.silence);
        if (pulse.awaits_pong && now > pulse.pinged_at + silence)
            || (!self.session.frames.is_synced && now > pulse.opened_at + silence * 2)
        {
            return Err(route.endpoint.unreachable("the stream has gone silent"));
        }
        pulse.events_held_at =
            self.session.frames.has_held_events().then(|| pulse.events_held_at.unwrap_or(now));
        if pulse.events_held_at.is_some_and(|held_at| now >= held_at + EVENT_LINGER) {
            self.session.frames.flush(&route.terms, &mut self.session.out);
        }
        // Without ids, its result would be taken for the next order's.
        if self.session.orders.expire(now, self.timing.order_lifetime, &mut self.session.out)
            && !route.terms.resumes
        {
            return Err(route.endpoint.unreachable("it has left an action unanswered"));
        }
        let mut messages = self.session.take_unsent(&route.terms, now);
        // States may still arrive on a link that carries nothing back, so a late result counts too.
        let quiet_since =
            self.session.orders.oldest_sent_at().map_or(pulse.heard_at, |sent| sent.min(pulse.heard_at));
        let is_in_doubt = now > quiet_since.max(pulse.pinged_at) + silence / 4;
        if !pulse.awaits_pong && (is_in_doubt || now >= pulse.pinged_at + PING_EVERY) {
            (pulse.pinged_at, pulse.awaits_pong) = (now, true);
            messages.push("ping".into());
        }
        Ok(messages)
    }

    fn on_message(&mut self, bytes: &[u8], route: &Route, pulse: &mut Pulse) -> Result<(), Error> {
        pulse.heard_at = self.now();
        let heard = self.session.on_message(bytes, &route.terms, |text| route.endpoint.quote(text));
        pulse.awaits_pong &= heard.map_err(|cause| route.endpoint.bad_reply(cause))? != Heard::Pong;
        Ok(())
    }
}
