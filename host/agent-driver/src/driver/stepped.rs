//! A [`Driver`] at a headless table. The game's clock paces its turns, and stands still during one.

use std::sync::Arc;

use ccl_error::Result;
use ccl_game::Seat;
use ccl_recording::AgentMessage;
use ccl_store::Store;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::due::Due;
use super::{Driver, DriverDeps};
use crate::inbox::{Inbox, Position};
use crate::replies::{Replies, SeatReplies, Unfinished, Used};
use crate::transcript::{Message, Record};

pub struct SteppedDriver {
    driver: Driver,
    replies: Arc<SeatReplies>,
    position: Position,
    last_turn_ms: Option<u32>,
    /// The instructions, once a turn's report has had them.
    reported_instructions: Option<String>,
}

/// Which seat of which game a driver has.
pub struct Place<'a> {
    pub seed: u64,
    pub seat: Seat,
    /// A digest of all else that decides the game.
    pub table: &'a str,
}

#[derive(Debug, Default)]
pub struct TurnReport {
    /// Whether a speech or a vote was due.
    pub was_due: bool,
    /// Whether it was still due afterwards.
    pub is_missed: bool,
    /// What was added to the conversation, with no secret in it.
    pub messages: Vec<AgentMessage>,
}

impl SteppedDriver {
    /// The agent must be behind HTTP. `deps.account_folder` is not used.
    pub fn new(deps: DriverDeps, replies: Arc<Replies>, place: &Place) -> Result<Self> {
        // Games of one seed may share their first replies. A conversation that a server keeps must not
        // be shared, or a seat would learn in one game what happened in the other.
        let table = deps.config.has_server_side_conversation().then_some(place.table);
        let replies =
            Arc::new(SeatReplies::new(replies, &deps.name, place.seed, &json!([place.seat, table])));
        let driver = Driver::build(deps, Some(replies.clone()))?;
        Ok(Self {
            driver,
            replies,
            position: Position::default(),
            last_turn_ms: None,
            reported_instructions: None,
        })
    }

    pub fn used(&self) -> Used {
        self.replies.used()
    }

    /// The game time at which the next turn begins, unless more events come. None if none is called for.
    pub fn next_turn_ms(&mut self, store: &Store) -> Result<Option<u32>> {
        let mut inbox = Inbox::at(store, self.position, self.driver.wakes());
        let pause = inbox.most_urgent()?.and_then(|class| self.driver.pause_before(class));
        self.position = inbox.position();
        let after = |pause: std::time::Duration| u32::try_from(pause.as_millis()).unwrap_or(u32::MAX);
        Ok(pause.map(|pause| self.last_turn_ms.map_or(0, |ended| ended.saturating_add(after(pause)))))
    }

    /// The store must have the present state, and gain an `action_sent` for each Action of the agent's.
    pub async fn take_turn(&mut self, store: &Store, now_ms: u32) -> Result<Result<TurnReport, Unfinished>> {
        let mut inbox = Inbox::at(store, self.position, self.driver.wakes());
        let Some(batch) = inbox.take()? else { return Ok(Ok(TurnReport::default())) };
        self.position = inbox.position();
        let due = Due::of(&batch, store, None)?.filter(|due| self.driver.may_make(due.request));
        if due.is_some() && self.driver.has_meeting_behavior().await {
            return Ok(Ok(TurnReport::default()));
        }
        let mut report = TurnReport { was_due: due.is_some(), ..TurnReport::default() };
        if let Some(turn) = self.driver.turn_for(&batch, due.as_ref().map(|due| due.request), store)? {
            let result = self.driver.take_turn(&turn, due.clone(), &CancellationToken::new()).await;
            if let Some(unfinished) = self.replies.unfinished() {
                if let Unfinished::Failed(error) = &unfinished {
                    self.replies.count_failure(error);
                }
                return Ok(Err(unfinished));
            }
            self.driver.end_turn(if result.is_ok() { "completed" } else { "failed" }, result.err());
            report.is_missed = due.map_or(Ok(false), |due| due.is_open())?;
            report.messages = self.new_messages(turn.instructions);
        }
        inbox.acknowledge(batch.last_seq)?;
        (self.position, self.last_turn_ms) = (inbox.position(), Some(now_ms));
        Ok(Ok(report))
    }

    fn new_messages(&mut self, instructions: String) -> Vec<AgentMessage> {
        let mut messages = Vec::new();
        let mut add = |role: &str, text: String| {
            messages.extend((!text.is_empty()).then_some(AgentMessage { role: role.into(), text }))
        };
        if self.reported_instructions.as_ref() != Some(&instructions) {
            add("system", self.driver.secrets.hide(&instructions));
            self.reported_instructions = Some(instructions);
        }
        for record in self.driver.transcript.iter_mut().flat_map(|log| log.take_records()) {
            match record {
                Record::Message(Message::User { text }) => add("user", text),
                Record::Message(Message::Assistant { text, calls, reasoning }) => {
                    add("reasoning", reasoning.unwrap_or_default());
                    add("assistant", text);
                    calls
                        .into_iter()
                        .for_each(|call| add("call", format!("{} {}", call.name, call.arguments)));
                }
                Record::Message(Message::Tool { text, .. }) => add("tool", text),
                Record::Compaction { summary, .. } => add("notes", summary),
                Record::Turn { error: Some(error), .. } => add("error", error),
                _ => {}
            }
        }
        messages
    }
}
