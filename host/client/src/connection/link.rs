//! One WebSocket, from its handshake until it is lost or the game ends.

use std::time::Duration;

use ccl_game::Phase;
use futures_util::{SinkExt, StreamExt};
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::dial::Route;
use super::task::Task;
use super::{Ending, MessageKind};
use crate::Error;
use crate::endpoint::Socket;

/// The published guide asks for a ping this often.
const PING_INTERVAL: Duration = Duration::from_secs(15);
/// How long events wait for the state that usually follows them.
const EVENT_HOLD_TIME: Duration = Duration::from_millis(50);

/// Decides when to ping, and when the silence has been too long.
struct Heartbeat {
    opened_at: Instant,
    received_at: Instant,
    pinged_at: Instant,
    awaits_pong: bool,
    events_held_at: Option<Instant>,
    /// When the state last said that the game goes on.
    in_play_at: Instant,
}

impl Task {
    pub(super) async fn run_link(&mut self, route: &Route, mut socket: Socket) -> Result<Ending, Error> {
        let now = self.now();
        let mut heartbeat = Heartbeat {
            opened_at: now,
            received_at: now,
            pinged_at: now,
            awaits_pong: false,
            events_held_at: None,
            in_play_at: now,
        };
        loop {
            for text in self.due_messages(route, &mut heartbeat)? {
                let sent = timeout(self.timing.silence, socket.send(Message::text(text))).await;
                let sent = sent.map_err(|_| route.endpoint.unreachable("it has stopped reading"))?;
                sent.map_err(|error| route.endpoint.unreachable(error))?;
            }
            self.deliver().await;
            if self.session.frames.state.phase != Phase::GameOver || route.params.resumes {
                heartbeat.in_play_at = self.now();
            }
            if self.session.frames.is_over() || self.now() > heartbeat.in_play_at + self.timing.silence / 4 {
                return Ok(Ending::GameOver);
            }
            if self.session.frames.is_replaced() {
                return Ok(Ending::NoGame);
            }
            let pause =
                if self.session.frames.has_held_events() { EVENT_HOLD_TIME } else { self.timing.silence / 8 };
            tokio::select! {
                Some(order) = self.inbox.recv() => self.take(order),
                message = socket.next() => match message {
                    Some(Ok(Message::Close(_))) | None => {
                        return Err(route.endpoint.unreachable("it closed the stream"));
                    }
                    Some(Ok(message)) => self.on_message(&message.into_data(), route, &mut heartbeat)?,
                    Some(Err(error)) => return Err(route.endpoint.unreachable(error)),
                },
                () = sleep(pause) => {}
            }
        }
    }

    fn due_messages(&mut self, route: &Route, heartbeat: &mut Heartbeat) -> Result<Vec<String>, Error> {
        let (now, silence) = (self.now(), self.timing.silence);
        if (heartbeat.awaits_pong && now > heartbeat.pinged_at + silence)
            || (!self.session.frames.is_synced && now > heartbeat.opened_at + silence * 2)
        {
            return Err(route.endpoint.unreachable("the stream has gone silent"));
        }
        heartbeat.events_held_at =
            self.session.frames.has_held_events().then(|| heartbeat.events_held_at.unwrap_or(now));
        if heartbeat.events_held_at.is_some_and(|held_at| now >= held_at + EVENT_HOLD_TIME) {
            self.session.frames.flush(&route.params, &mut self.session.out);
        }
        let has_expired_order =
            self.session.orders.expire(now, self.timing.order_lifetime, &mut self.session.out);
        // Without ids, a late result would be mistaken for the next order's, so the link is dropped.
        if has_expired_order && !route.params.resumes {
            return Err(route.endpoint.unreachable("it has left an action unanswered"));
        }
        let mut messages = self.session.take_unsent(&route.params, now);
        // States may still arrive on a link that carries nothing back, so a late result counts too.
        let quiet_since = self
            .session
            .orders
            .oldest_sent_at()
            .map_or(heartbeat.received_at, |sent| sent.min(heartbeat.received_at));
        let is_too_quiet = now > quiet_since.max(heartbeat.pinged_at) + silence / 4;
        if !heartbeat.awaits_pong && (is_too_quiet || now >= heartbeat.pinged_at + PING_INTERVAL) {
            (heartbeat.pinged_at, heartbeat.awaits_pong) = (now, true);
            messages.push("ping".into());
        }
        Ok(messages)
    }

    fn on_message(&mut self, bytes: &[u8], route: &Route, heartbeat: &mut Heartbeat) -> Result<(), Error> {
        heartbeat.received_at = self.now();
        let kind = self.session.on_message(bytes, &route.params, |text| route.endpoint.quote(text));
        let kind = kind.map_err(|cause| route.endpoint.bad_reply(cause))?;
        if kind == MessageKind::Pong {
            heartbeat.awaits_pong = false;
        }
        Ok(())
    }
}
