//! One WebSocket, from its handshake until it is lost or the game ends.

use std::time::Duration;

use ccl_game::Phase;
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::dial::Route;
use super::task::Task;
use super::{Ending, Update};
use crate::endpoint::Socket;
use crate::{Error, wire};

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
            if self.frames.state.phase != Phase::GameOver || route.resumes {
                pulse.played_at = self.now();
            }
            if self.frames.is_over() || self.now() > pulse.played_at + self.timing.silence / 4 {
                return Ok(Ending::GameOver);
            }
            if self.frames.is_replaced() {
                return Ok(Ending::NoGame);
            }
            let nap = if self.frames.has_held_events() { EVENT_LINGER } else { self.timing.silence / 8 };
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
            || (!self.frames.is_synced && now > pulse.opened_at + silence * 2)
        {
            return Err(route.endpoint.unreachable("the stream has gone silent"));
        }
        pulse.events_held_at = self.frames.has_held_events().then(|| pulse.events_held_at.unwrap_or(now));
        if pulse.events_held_at.is_some_and(|held_at| now >= held_at + EVENT_LINGER) {
            self.frames.flush(route, &mut self.out);
        }
        self.orders.expire(now, self.timing.order_lifetime, &mut self.out);
        let mut messages = Vec::new();
        if self.frames.is_synced {
            messages = self.orders.take_unsent(&self.frames, route.resumes, now, &mut self.out);
        }
        // States may still arrive on a link that carries nothing back, so a late result counts too.
        let quiet_since =
            self.orders.oldest_sent_at().map_or(pulse.heard_at, |sent| sent.min(pulse.heard_at));
        let is_in_doubt = now > quiet_since.max(pulse.pinged_at) + silence / 4;
        if !pulse.awaits_pong && (is_in_doubt || now >= pulse.pinged_at + PING_EVERY) {
            (pulse.pinged_at, pulse.awaits_pong) = (now, true);
            messages.push("ping".into());
        }
        Ok(messages)
    }

    fn on_message(&mut self, bytes: &[u8], route: &Route, pulse: &mut Pulse) -> Result<(), Error> {
        pulse.heard_at = self.now();
        let mut message = match wire::parse(&String::from_utf8_lossy(bytes)) {
            Ok(message) => message,
            Err(_) if bytes == b"pong" => serde_json::json!({ "type": "pong" }),
            Err(error) => {
                tracing::debug!(%error, "ignored a message that is not JSON");
                return Ok(());
            }
        };
        let understood = match message["type"].as_str().unwrap_or_default() {
            "pong" => {
                pulse.awaits_pong = false;
                Ok(())
            }
            "state" => self.on_state(message, route),
            "action_result" => {
                self.orders.on_result(&message, |text| route.endpoint.quote(text), &mut self.out);
                Ok(())
            }
            // With `resume`, every event comes inside a state, so this is a message of a later version.
            _ if route.resumes => Ok(()),
            "event_batch" => match message["data"].take() {
                Value::Array(events) => self.frames.hold(events),
                _ => Ok(()),
            },
            _ => self.frames.hold(vec![message]),
        };
        understood.map_err(|cause| route.endpoint.bad_reply(cause))
    }

    fn on_state(&mut self, message: Value, route: &Route) -> Result<(), String> {
        let first = self.out.len();
        self.frames.on_state(message, route, &mut self.out)?;
        if self.frames.is_synced && std::mem::take(&mut self.is_link_lost) {
            self.out.insert(first, Update::LinkRestored);
        }
        Ok(())
    }
}
