//! The `monitor` consumer: the Owner's stdout.

mod line;
mod pacer;

use std::io::{self, Write};

use ccl_game::EventType;
use ccl_store::{Class, Inbox, Lease, Seq, Store, StoreError, StoredEvent};

pub use self::line::MAX_LINE_UNITS;
use self::line::{Item, Line};
use self::pacer::Pacer;
use crate::catalog::{is_marked_expired, is_turn};
use crate::present::{Presenter, is_word, message, quoted};

pub(crate) const CONSUMER: &str = "monitor";
const PAGE_EVENTS: u32 = 256;

/// Turns committed events into lines. Give it a thread and a [`Store`] of its own, since a write blocks
/// when the reader stops reading. Once it is dropped, `ccl events` gives what it never showed.
#[derive(Debug)]
pub struct Monitor {
    _lease: Lease,
    pacer: Pacer,
    /// Every unread event up to here has been given to the pacer.
    loaded: Seq,
}

#[derive(Debug, thiserror::Error)]
pub enum MonitorError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("a Monitor line cannot be written: {0}")]
    Write(#[from] io::Error),
}

impl Monitor {
    pub fn open(store: &Store) -> Result<Self, StoreError> {
        Ok(Self { _lease: store.lease(CONSUMER)?, pacer: Pacer::default(), loaded: 0 })
    }

    /// Writes the lines that are due. Call it after each commit, and at the time that it returns.
    /// `now_ms` is from any clock that never goes back. After an error it may be called again.
    pub fn pump(
        &mut self,
        store: &Store,
        now_ms: u64,
        out: &mut impl Write,
    ) -> Result<Option<u64>, MonitorError> {
        let written = self.write_due_lines(store, now_ms, out);
        if written.is_err() {
            // Whatever was not acknowledged is still unread in the store.
            self.pacer.forget_waiting();
            self.loaded = 0;
        }
        written
    }

    /// Ends cleanly: writes one last line, whatever the limits, and leaves the rest for `ccl events`.
    pub fn finish(mut self, store: &Store, now_ms: u64, out: &mut impl Write) -> Result<(), MonitorError> {
        self.pump(store, now_ms, out)?;
        let waiting = store.count_unread(&[Inbox::Events])?;
        let mut line = self.pacer.last_line(waiting);
        self.hand_over(store)?;
        line.backlog = backlog(store)?;
        if line.is_empty() { Ok(()) } else { deliver(store, &line, out) }
    }

    fn write_due_lines(
        &mut self,
        store: &Store,
        now_ms: u64,
        out: &mut impl Write,
    ) -> Result<Option<u64>, MonitorError> {
        // Every unread event is loaded before any line is written, so that a deadline at the end of a flood
        // goes first.
        while self.load_page(store, now_ms)? {
            self.hand_over(store)?;
        }
        loop {
            self.pacer.give_up_stale(now_ms);
            self.hand_over(store)?;
            let backlog = backlog(store)?;
            match self.pacer.next_line(now_ms, backlog) {
                Some(line) => deliver(store, &line, out)?,
                None => return Ok(self.pacer.next_due_ms(backlog.is_some())),
            }
        }
    }

    fn load_page(&mut self, store: &Store, now_ms: u64) -> Result<bool, StoreError> {
        store.snapshot(|| {
            let page = store.unread(&[Inbox::Monitor], self.loaded, PAGE_EVENTS)?;
            let Some(last) = page.last() else { return Ok(false) };
            let presenter = Presenter::new(store)?;
            let last_settlement = store.latest_visible(&EventType::GameSettled)?.map(|settled| settled.seq);
            for stored in &page {
                // If it were shown now, an earlier game's death or end would be mistaken for this game's.
                if presenter.is_past(stored) && Some(stored.seq) != last_settlement {
                    self.pacer.give_up(stored.seq);
                } else {
                    self.pacer.push(item(&presenter, stored)?, now_ms);
                }
            }
            self.loaded = last.seq;
            Ok(true)
        })
    }

    /// Moves the events that no line will show to the inbox of `ccl events`.
    fn hand_over(&mut self, store: &Store) -> Result<(), StoreError> {
        store.move_events(
            &self.pacer.take_given_up(),
            &[Inbox::Monitor],
            &[Inbox::Events, Inbox::Unannounced],
        )
    }
}

/// How many events `ccl events` has, if some of them are yet to be announced.
fn backlog(store: &Store) -> Result<Option<usize>, StoreError> {
    let is_due = store.count_unread(&[Inbox::Unannounced])? > 0;
    is_due.then(|| store.count_unread(&[Inbox::Events])).transpose()
}

fn deliver(store: &Store, line: &Line, out: &mut impl Write) -> Result<(), MonitorError> {
    // These events move before the line is written, since its reader may run `ccl events` at once.
    store.move_events(&line.seqs(|item| !item.is_whole), &[], &[Inbox::Events])?;
    // One write, so that a kill cannot leave half a line in a pipe.
    out.write_all((line.render() + "\n").as_bytes())?;
    out.flush()?;
    let announced = line.backlog.map(|_| Inbox::Unannounced);
    Ok(store.acknowledge(&line.seqs(|_| true), Inbox::Monitor, announced)?)
}

fn item(presenter: &Presenter<'_>, stored: &StoredEvent) -> Result<Item, StoreError> {
    let event = presenter.current(stored)?;
    let class = if is_turn(&event) && is_marked_expired(&event) { Class::Ordinary } else { stored.class };
    let module = quoted(event.text("module").unwrap_or_default());
    let topic = match class {
        Class::Key => Some(module),
        Class::Spatial => Some(module + event.kind.as_str()),
        _ => None,
    };
    let (message, is_whole) = message(&event);
    let has_plain_type = is_word(event.kind.as_str());
    let kind = if has_plain_type { event.kind.as_str().into() } else { "unknown".into() };
    Ok(Item { seq: stored.seq, class, topic, kind, message, is_whole: is_whole && has_plain_type })
}
