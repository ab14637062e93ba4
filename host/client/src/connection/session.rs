//! What a seat remembers from one link to the next. It knows no socket, and is given the time.

use ccl_game::Setup;
use serde_json::Value;
use tokio::time::Instant;

use super::frames::Frames;
use super::orders::Orders;
use super::{Order, Position, Update};
use crate::Error;
use ccl_wire::lobby::GameServer;

/// What was learnt of a link before it opened.
pub struct Terms {
    pub server: Option<GameServer>,
    pub game_id: Option<String>,
    /// Whether the server offers `resume`.
    pub resumes: bool,
    /// Without names. Fetched until the game has been joined.
    pub setup: Option<Setup>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Heard {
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
    pub fn take_unsent(&mut self, terms: &Terms, now: Instant) -> Vec<String> {
        if !self.frames.is_synced {
            return Vec::new();
        }
        self.orders.take_unsent(&self.frames, terms.resumes, now, &mut self.out)
    }

    pub fn take_updates(&mut self) -> Vec<Update> {
        std::mem::take(&mut self.out)
    }

    /// `quote` makes the server's words fit to show. After an error the link is of no more use.
    pub fn on_message(
        &mut self,
        bytes: &[u8],
        terms: &Terms,
        quote: impl Fn(&str) -> String,
    ) -> Result<Heard, String> {
        let mut message = match ccl_wire::parse(&String::from_utf8_lossy(bytes)) {
            Ok(message) => message,
            Err(_) if bytes == b"pong" => return Ok(Heard::Pong),
            Err(error) => {
                tracing::debug!(%error, "ignored a message that is not JSON");
                return Ok(Heard::Other);
            }
        };
        match message["type"].as_str().unwrap_or_default() {
            "pong" => return Ok(Heard::Pong),
            "state" => self.on_state(message, terms)?,
            "action_result" => self.orders.on_result(&message, quote, &mut self.out),
            // With `resume`, every event comes inside a state, so this is a message of a later version.
            _ if terms.resumes => {}
            "event_batch" => {
                if let Value::Array(events) = message["data"].take() {
                    self.frames.hold(events)?;
                }
            }
            _ => self.frames.hold(vec![message])?,
        }
        Ok(Heard::Other)
    }

    pub fn on_link_closed(&mut self, terms: &Terms) {
        self.frames.flush(terms, &mut self.out);
        self.orders.on_link_lost(terms.resumes, &mut self.out);
    }

    /// There is no link, and another will be tried.
    pub fn on_outage(&mut self, error: Error) {
        self.frames.is_synced = false;
        if !std::mem::replace(&mut self.is_link_lost, true) {
            self.out.push(Update::LinkLost(error));
        }
    }

    fn on_state(&mut self, message: Value, terms: &Terms) -> Result<(), String> {
        let first = self.out.len();
        self.frames.on_state(message, terms, &mut self.out)?;
        if self.frames.is_synced && std::mem::take(&mut self.is_link_lost) {
            self.out.insert(first, Update::LinkRestored);
        }
        Ok(())
    }
}
