//! Stored events as agents see them.

mod message;
mod state;
mod text;

use ccl_game::{Event, EventType, State};
use ccl_store::{Game, Result, Store, StoredEvent};
use serde_json::{Value, json};

pub(crate) use self::message::{message, sentence};
pub use self::state::{latest_state_json, state_json};
pub(crate) use self::text::{is_word, quoted};
pub use self::text::{safe_json, safe_json_text};
use crate::catalog::{hint, is_marked_expired, is_turn};

/// The presenter's own keys. A payload's key of the same name gets the prefix `payload_`.
const RESERVED_KEYS: [&str; 6] = ["seq", "type", "tick", "source", "past_game", "hint"];

/// Presents events as of one Ready View, so it is made inside a snapshot.
pub(crate) struct Presenter<'a> {
    store: &'a Store,
    game: Option<Game>,
}

impl<'a> Presenter<'a> {
    pub fn new(store: &'a Store) -> Result<Self> {
        Ok(Self { store, game: store.latest_game()? })
    }

    pub fn is_past(&self, stored: &StoredEvent) -> bool {
        stored.game.is_some() && stored.game != self.game.as_ref().map(|game| game.id)
    }

    /// The event, with a turn's time brought up to date, or the turn marked expired.
    pub fn current(&self, stored: &StoredEvent) -> Result<Event> {
        let event = stored.event.clone();
        if !is_turn(&event) || is_marked_expired(&event) {
            return Ok(event);
        }
        let in_play =
            self.game.as_ref().filter(|game| game.ended_ms.is_none() && Some(game.id) == stored.game);
        let is_newest =
            self.store.latest_visible(&event.kind)?.is_some_and(|newest| newest.seq == stored.seq);
        let Some(game) = in_play.filter(|_| is_newest) else { return Ok(event.with("expired", true)) };
        let is_open =
            if event.kind == EventType::SpeechYourTurn { State::is_your_turn } else { State::is_voting };
        Ok(match self.store.latest_state(game.id)?.filter(|state| state.tick > event.tick) {
            Some(state) if !is_open(&state) => event.with("expired", true),
            Some(State { meeting: Some(meeting), .. }) => {
                event.with("remaining_secs", meeting.remaining_secs)
            }
            _ => event,
        })
    }

    /// The event in full.
    pub fn project(&self, stored: &StoredEvent) -> Result<Value> {
        let event = self.current(stored)?;
        let mut json =
            json!({"seq": stored.seq, "type": event.kind, "tick": event.tick, "source": stored.source});
        let hint = hint(&event);
        for (key, value) in event.fields {
            let key = if RESERVED_KEYS.contains(&key.as_str()) { format!("payload_{key}") } else { key };
            json[key] = value;
        }
        if self.is_past(stored) {
            json["past_game"] = true.into();
        } else if let Some(hint) = hint {
            json["hint"] = hint.into();
        }
        Ok(json)
    }
}
