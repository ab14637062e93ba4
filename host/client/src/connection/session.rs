//! What a seat remembers from one link to the next. It knows no socket, and is given the time.

use ccl_game::Setup;
use ccl_wire::lobby::GameServer;
use serde_json::Value;
use tokio::time::Instant;

use super::frames::Frames;
use super::orders::Orders;
use super::{Order, Position, Update};
use crate::Error;

/// What the lobby said about a link before it was opened.
pub struct LinkParams {
    pub server: Option<GameServer>,
    pub game_id: Option<String>,
    /// Whether the server offers `resume`.
    pub resumes: bool,
    /// The setup, without the players' names. It is fetched until the game has been joined.
    pub setup: Option<Setup>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum MessageKind {
    Pong,
    Other,
}

pub struct Session {
    pub(super) frames: Frames,
    pub(super) orders: Orders,
    /// Updates that are not yet handed over.
    pub(super) out: Vec<Update>,
    is_link_lost: bool,
}

impl Session {
    pub fn new(resume: Option<Position>) -> Self {
        Self { frames: Frames::new(resume), orders: Orders::default(), out: Vec::new(), is_link_lost: false }
    }

    pub fn position(&self) -> Option<&Position> {
        self.frames.position.as_ref()
    }

    pub fn take_order(&mut self, order: Order, now: Instant) {
        self.orders.add(order, now, &mut self.out);
    }

    /// The messages to send on the present link.
    pub fn take_unsent(&mut self, params: &LinkParams, now: Instant) -> Vec<String> {
        if !self.frames.is_synced {
            return Vec::new();
        }
        self.orders.take_unsent(&self.frames, params.resumes, now, &mut self.out)
    }

    pub fn take_updates(&mut self) -> Vec<Update> {
        std::mem::take(&mut self.out)
    }

    /// Handles one message from the server. `quote` makes the server's text safe to show. After an error,
    /// the link must be closed.
    pub fn on_message(
        &mut self,
        bytes: &[u8],
        params: &LinkParams,
        quote: impl Fn(&str) -> String,
    ) -> Result<MessageKind, String> {
        let mut message = match ccl_wire::parse(&String::from_utf8_lossy(bytes)) {
            Ok(message) => message,
            Err(_) if bytes == b"pong" => return Ok(MessageKind::Pong),
            Err(error) => {
                tracing::debug!(%error, "ignored a message that is not JSON");
                return Ok(MessageKind::Other);
            }
        };
        match message["type"].as_str().unwrap_or_default() {
            "pong" => return Ok(MessageKind::Pong),
            "state" => self.on_state(message, params)?,
            "action_result" => self.orders.on_result(&message, quote, &mut self.out),
            // With `resume`, every event comes inside a state, so this is a message of a later version.
            _ if params.resumes => {}
            "event_batch" => {
                if let Value::Array(events) = message["data"].take() {
                    self.frames.hold(events)?;
                }
            }
            _ => self.frames.hold(vec![message])?,
        }
        Ok(MessageKind::Other)
    }

    pub fn on_link_closed(&mut self, params: &LinkParams) {
        self.frames.flush(params, &mut self.out);
        self.orders.on_link_lost(params.resumes, &mut self.out);
    }

    /// Records that the link is down and that another will be tried.
    pub fn on_outage(&mut self, error: Error) {
        self.frames.is_synced = false;
        if !std::mem::replace(&mut self.is_link_lost, true) {
            self.out.push(Update::LinkLost(error));
        }
    }

    fn on_state(&mut self, message: Value, params: &LinkParams) -> Result<(), String> {
        let first = self.out.len();
        self.frames.on_state(message, params, &mut self.out)?;
        if self.frames.is_synced && std::mem::take(&mut self.is_link_lost) {
            self.out.insert(first, Update::LinkRestored);
        }
        Ok(())
    }
}
