//! A speech or a vote that the meeting is waiting for, and whether it has been made.

use std::time::Duration;

use ccl_game::{EventType, Seat};
use ccl_store::{GameId, Result, Seq, Store, StoredEvent};
use serde_json::Value;
use tokio::time::timeout;

use super::changes::AsyncChanges;
use crate::inbox::Batch;
use crate::prompt::MeetingRequest;
use crate::{Fallible, reply};

/// How long the event of a speech or vote may take to follow the server's answer to the call.
const EVENT_TIMEOUT: Duration = Duration::from_secs(2);
/// A meeting has far fewer.
const MAX_LATER_EVENTS: u32 = 1000;

#[derive(Clone)]
pub(super) struct Due<'a> {
    pub request: MeetingRequest,
    store: &'a Store,
    /// None at a headless table, where nothing happens during a turn.
    changes: Option<AsyncChanges>,
    game: GameId,
    seat: Seat,
    /// The place and the tick of the event that asked for it.
    seq: Seq,
    tick: u64,
}

impl<'a> Due<'a> {
    /// What the batch asks for, unless it has been made already or its time has passed.
    pub fn of(batch: &Batch, store: &'a Store, changes: Option<&AsyncChanges>) -> Result<Option<Self>> {
        let asked = batch.events.iter().rev().find_map(|event| Some((request_of(event)?, event)));
        let Some((request, event)) = asked else { return Ok(None) };
        if batch.state["you"]["is_alive"] != true {
            return Ok(None);
        }
        let due = Self {
            request,
            store,
            changes: changes.cloned(),
            game: batch.game,
            seat: store.game(batch.game)?.seat,
            seq: event["seq"].as_i64().unwrap_or(batch.last_seq),
            tick: event["tick"].as_u64().unwrap_or_default(),
        };
        Ok(due.is_open()?.then_some(due))
    }

    /// Whether it is still due once the event of a call that was just made has had time to come.
    pub async fn stays_open(&mut self) -> Fallible<bool> {
        let closed = async {
            while self.is_open()? {
                let Some(changes) = &mut self.changes else { return Ok(true) };
                changes.changed().await;
            }
            Ok(false)
        };
        let is_open: Result<bool> = timeout(EVENT_TIMEOUT, closed).await.unwrap_or(Ok(true));
        is_open.map_err(|error| error.to_string())
    }

    /// Reads a reply as the arguments for [`MeetingRequest::tool`].
    pub fn arguments(&self, reply: &str) -> Fallible<Value> {
        match self.request {
            MeetingRequest::Speech => reply::speech(reply),
            MeetingRequest::Vote => {
                let (names, _) = self.store.names_and_ranges(self.game).map_err(|error| error.to_string())?;
                reply::vote(reply, &names, self.seat)
            }
        }
    }

    /// The player's own speech or vote, once it is stored.
    pub fn made(&self) -> Result<Option<StoredEvent>> {
        let (kind, seat_field) = match self.request {
            MeetingRequest::Speech => (EventType::MeetingSpeech, "speaker_seat"),
            MeetingRequest::Vote => (EventType::VoteCast, "voter_seat"),
        };
        let mut later = self.store.visible_after(self.seq, MAX_LATER_EVENTS)?.into_iter();
        Ok(later.find(|it| it.event.kind == kind && it.event.seat(seat_field) == Some(self.seat)))
    }

    /// Whether the arena has accepted it, though its event comes only with the next tick.
    fn is_sent(&self) -> Result<bool> {
        let action = match self.request {
            MeetingRequest::Speech => "speech",
            MeetingRequest::Vote => "vote",
        };
        let mut later = self.store.visible_after(self.seq, MAX_LATER_EVENTS)?.into_iter();
        Ok(later.any(|it| it.event.kind == EventType::ActionSent && it.event.text("action") == Some(action)))
    }

    pub fn is_open(&self) -> Result<bool> {
        if self.changes.is_none() && self.is_sent()? {
            return Ok(false);
        }
        let later_state = self.store.latest_state(self.game)?.filter(|it| u64::from(it.tick) > self.tick);
        let has_passed = later_state.is_some_and(|state| match self.request {
            MeetingRequest::Speech => !state.is_your_turn(),
            MeetingRequest::Vote => !state.is_voting(),
        });
        Ok(!has_passed && self.made()?.is_none())
    }
}

fn request_of(event: &Value) -> Option<MeetingRequest> {
    match event["type"].as_str()?.into() {
        _ if event["expired"] == true => None,
        EventType::SpeechYourTurn => Some(MeetingRequest::Speech),
        EventType::VotePhaseStart => Some(MeetingRequest::Vote),
        _ => None,
    }
}
