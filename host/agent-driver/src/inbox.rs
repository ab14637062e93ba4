//! The `agent` consumer: every visible event, and which of them call for a turn.

use std::collections::VecDeque;

use ccl_game::EventType;
use ccl_mailbox::{events, safe_json};
use ccl_store::{Class, Cursor, GameId, Lease, Result, Seq, Store, StoredEvent};
use serde_json::Value;

const CONSUMER: &str = "agent";
const SCAN_PAGE_EVENTS: u32 = 256;
/// An agent that is further behind gets the newest events, so that it is never late for its turn.
const MAX_BATCH_BYTES: usize = 20_000;

pub(crate) struct Inbox<'a> {
    pub store: &'a Store,
    /// None at a headless table, whose store does not outlive the game.
    consumer: Option<(Lease, Cursor)>,
    position: Position,
    wakes: Wakes,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    acknowledged: Seq,
    scanned: Seq,
    most_urgent: Option<Class>,
}

/// Which events call for a turn.
#[derive(Clone, Copy)]
pub(crate) enum Wakes {
    All,
    /// The agent's turn to speak, the vote, and being spoken to outside a meeting.
    Talk,
}

pub(crate) struct Batch {
    pub game: GameId,
    pub events: Vec<Value>,
    pub skipped_events: usize,
    pub state: Value,
    pub last_seq: Seq,
}

impl<'a> Inbox<'a> {
    pub fn open(store: &'a Store, wakes: Wakes) -> Result<Self> {
        let lease = store.lease(CONSUMER)?;
        let cursor = store.cursor(&lease)?;
        let position =
            Position { acknowledged: cursor.acknowledged, scanned: cursor.acknowledged, most_urgent: None };
        Ok(Self { consumer: Some((lease, cursor)), ..Self::at(store, position, wakes) })
    }

    /// One that stores no cursor: the caller keeps the position.
    pub fn at(store: &'a Store, position: Position, wakes: Wakes) -> Self {
        Self { store, consumer: None, position, wakes }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// The most urgent class among the events since the last batch that call for a turn.
    pub fn most_urgent(&mut self) -> Result<Option<Class>> {
        let Position { scanned, most_urgent, .. } = &mut self.position;
        loop {
            let page = self.store.visible_after(*scanned, SCAN_PAGE_EVENTS)?;
            let Some(last) = page.last() else { return Ok(*most_urgent) };
            *scanned = last.seq;
            let in_page =
                page.iter().filter(|it| wakes(it) && self.wakes.admits(it)).map(|it| it.class).max();
            *most_urgent = in_page.max(*most_urgent);
        }
    }

    /// Takes every unacknowledged event, except those of earlier games. Returns `None` before the first
    /// game.
    pub fn take(&mut self) -> Result<Option<Batch>> {
        let Some(game) = self.store.latest_game()? else { return Ok(None) };
        let (mut kept, mut bytes, mut skipped_events) = (VecDeque::new(), 0, 0);
        let mut last_seq = self.position.acknowledged;
        let state = loop {
            let page = events::since(self.store, last_seq)?;
            last_seq = page.last_seq().unwrap_or(last_seq);
            for event in page.events.into_iter().filter(|event| event["past_game"] != true) {
                let size = safe_json(&event).len();
                bytes += size;
                kept.push_back((event, size));
                while bytes > MAX_BATCH_BYTES && kept.len() > 1 {
                    bytes -= kept.pop_front().map_or(0, |(_, size)| size);
                    skipped_events += 1;
                }
            }
            if page.remaining == 0 {
                break page.state;
            }
        };
        (self.position.scanned, self.position.most_urgent) = (last_seq, None);
        let events = kept.into_iter().map(|(event, _)| event).collect();
        Ok(Some(Batch { game: game.id, events, skipped_events, state, last_seq }))
    }

    /// Marks events as handled. Call it only once a turn is over, so that the turn is repeated if the Owner
    /// is killed during it.
    pub fn acknowledge(&mut self, last_seq: Seq) -> Result<()> {
        self.position.acknowledged = last_seq;
        let Some((lease, cursor)) = &mut self.consumer else { return Ok(()) };
        (cursor.acknowledged, cursor.offered) = (last_seq, last_seq);
        self.store.save_cursor(lease, cursor)
    }
}

impl Wakes {
    fn admits(self, stored: &StoredEvent) -> bool {
        let talk = [EventType::SpeechYourTurn, EventType::VotePhaseStart, EventType::WanderingSpeech];
        matches!(self, Self::All) || talk.contains(&stored.event.kind)
    }
}

/// Whether an event calls for a turn. Events outside a game do not, and nor do those that only confirm the
/// agent's own commands.
fn wakes(stored: &StoredEvent) -> bool {
    let is_echo = match &stored.event.kind {
        EventType::BehaviorStarted => stored.event.text("trigger").is_none(),
        EventType::BehaviorEnded => stored.event.text("status") == Some("cancelled"),
        _ => false,
    };
    stored.game.is_some() && stored.class > Class::EventsOnly && !is_echo
}
