//! `ccl events`. All of it works with no Owner running.

use ccl_store::{Inbox, Lease, Result, Seq, Store, StoredEvent};
use serde_json::{Value, json};

use crate::present::Presenter;
use crate::{latest_state_json, monitor, safe_json};

const CONSUMER: &str = "ccl-events";
const SCHEMA: &str = "ccl.events.v5";

/// One read stays well inside what agent hosts let a tool print (30,000 characters in Claude Code).
pub(crate) const MAX_EVENTS: u32 = 100;
const MAX_EVENT_BYTES: usize = 20_000;

/// What one read gives.
#[derive(Clone, Debug)]
pub struct Reply {
    pub state: Value,
    pub events: Vec<Value>,
    pub remaining: usize,
    seqs: Vec<Seq>,
}

/// A read that is not yet acknowledged. Dropping it leaves the events unread.
#[derive(Debug)]
pub struct Unread {
    pub reply: Reply,
    inboxes: &'static [Inbox],
    _lease: Lease,
}

impl Reply {
    pub fn to_json(&self) -> Value {
        json!({"schema": SCHEMA, "state": self.state, "events": self.events, "remaining": self.remaining})
    }

    /// The last event's number: where a [`since`] goes on from.
    pub fn last_seq(&self) -> Option<Seq> {
        self.seqs.last().copied()
    }

    /// Makes a reply of the leading events that fit. The first is given whole, whatever its size.
    pub(crate) fn new(store: &Store, stored: &[StoredEvent], total: usize) -> Result<Self> {
        let presenter = Presenter::new(store)?;
        let (mut events, mut seqs, mut bytes) = (Vec::new(), Vec::new(), 0);
        for stored in stored {
            let event = presenter.project(stored)?;
            bytes += safe_json(&event).len();
            if bytes > MAX_EVENT_BYTES && !events.is_empty() {
                break;
            }
            events.push(event);
            seqs.push(stored.seq);
        }
        Ok(Self { state: latest_state_json(store)?, remaining: total - events.len(), events, seqs })
    }
}

impl Unread {
    /// Marks the events as read. Call it once the reply has been written and flushed.
    pub fn acknowledge(self, store: &Store) -> Result<()> {
        store.move_events(&self.reply.seqs, &[self.inboxes, &[Inbox::Unannounced]].concat(), &[])
    }
}

/// Plain `events`, and `--backlog`: the oldest unread events that are committed by now.
pub fn unread(store: &Store) -> Result<Unread> {
    let lease = store.lease(CONSUMER)?;
    let inboxes = inboxes(store)?;
    Ok(Unread { reply: read(store, inboxes)?, inboxes, _lease: lease })
}

/// `--peek`: what [`unread`] would give.
pub fn peek(store: &Store) -> Result<Reply> {
    read(store, inboxes(store)?)
}

/// Whether [`unread`] would give an event. It is cheap enough for `--wait` to poll.
pub fn has_unread(store: &Store) -> Result<bool> {
    Ok(!store.unread(inboxes(store)?, 0, 1)?.is_empty())
}

/// `--since`: every visible event after `seq`, read or not. An output without a cursor reads with this too.
pub fn since(store: &Store, seq: Seq) -> Result<Reply> {
    store.snapshot(|| {
        Reply::new(store, &store.visible_after(seq, MAX_EVENTS)?, store.count_visible_after(seq)?)
    })
}

/// `events TYPE`: the newest of that type, if there is one.
pub fn latest(store: &Store, kind: &str) -> Result<Reply> {
    store.snapshot(|| {
        let found = store.latest_visible(&kind.into())?;
        Reply::new(store, found.as_slice(), found.iter().count())
    })
}

fn read(store: &Store, inboxes: &[Inbox]) -> Result<Reply> {
    store.snapshot(|| {
        let total = store.count_unread(inboxes)?;
        let oldest = Reply::new(store, &store.unread(inboxes, 0, MAX_EVENTS)?, total)?;
        if oldest.remaining == 0 {
            return Ok(oldest);
        }
        // An agent reads once, so what earlier games left unread must not crowd out this one's.
        let newer = store.unread(inboxes, store.seq_before_latest_game()?, MAX_EVENTS)?;
        if newer.is_empty() { Ok(oldest) } else { Reply::new(store, &newer, total) }
    })
}

/// The inboxes that `ccl events` reads. With no Monitor running, it also reads the Monitor's, so the next
/// Monitor does not show those events.
fn inboxes(store: &Store) -> Result<&'static [Inbox]> {
    Ok(if store.is_leased(monitor::CONSUMER)? { &[Inbox::Events] } else { &[Inbox::Events, Inbox::Monitor] })
}
