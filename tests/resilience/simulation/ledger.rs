//! What was promised and delivered, and the checks on it.

use std::collections::{BTreeMap, BTreeSet};

use ccl_game::Event;
use ccl_mailbox::FeedBatch;
use ccl_recording::{Decoder, Entry};
use ccl_runtime::{Input, StackStatus};
use ccl_store::{Class, Inbox, Seq, Source, Store, StoredEvent};
use ccl_test_support::owner::told_in;
use serde_json::Value;

use super::server::Server;
use super::{Dice, Tally, fuse};

#[derive(Default)]
pub struct Ledger {
    /// The event that each command was answered with.
    pub answered: Vec<Value>,
    pub accepted_speeches: Vec<String>,
    pub lines: Vec<String>,
    /// Those under way when an Owner ended.
    pub interrupted_lines: Vec<String>,
    /// Those whose details were left for `ccl events` by a line that was not finished.
    half_delivered: BTreeSet<Seq>,
    /// By `ccl events`.
    read: BTreeSet<Seq>,
    read_and_acknowledged: BTreeSet<Seq>,
    batches: BTreeMap<String, Vec<Seq>>,
    fed: Vec<Seq>,
}

/// The stack is as the Action's epoch left it, so a job that ended with the Action is gone from it.
pub fn check_control(signature: &str, stack: &StackStatus, tally: &mut Tally) {
    let (behavior, layer) = signature.split_once(' ').unwrap();
    let layer = ccl_runtime::Layer::ALL.into_iter().find(|it| it.id() == layer).unwrap();
    let in_control = stack.layers.iter().find(|job| Some(job.layer) == stack.in_control);
    let has_control = in_control.is_some_and(|job| job.layer == layer && job.behavior.as_str() == behavior);
    let has_ended =
        stack.layers.iter().all(|job| job.layer != layer) && stack.in_control.is_none_or(|top| top > layer);
    assert!(has_control || has_ended, "{signature} acted under {stack:#?}");
    *tally.entry(layer.id()).or_default() += 1;
}

/// Game time never goes back, and it moves with each tick, however long the server was silent before.
fn audit_clock(store: &Store, tally: &mut Tally) {
    let mut decoder = Decoder::default();
    let entries = store.log(1).unwrap().into_iter().flat_map(|blob| decoder.follow(&blob).unwrap());
    let times = Vec::from_iter(entries.filter_map(|entry| match entry {
        Entry::Epoch(_, epoch) => match epoch.input {
            Input::Frame(frame) => Some((frame.state.tick, frame.now_ms)),
            Input::Command(_) => None,
        },
        _ => None,
    }));
    for window in times.windows(3) {
        let [(earlier_tick, _), (tick, ms), (next_tick, next_ms)] = [window[0], window[1], window[2]];
        assert!(next_ms >= ms, "{window:?}");
        assert!(
            earlier_tick == tick || next_tick == tick || next_ms == ms + (next_tick - tick) * 100,
            "{window:?}"
        );
        *tally.entry("time passed in a silence").or_default() +=
            usize::from(next_tick == tick && next_ms > ms);
    }
}

fn seqs(events: &[Value]) -> Vec<Seq> {
    events.iter().map(|event| event["seq"].as_i64().unwrap()).collect()
}

impl Ledger {
    /// As `ccl events` does. True if there were any.
    pub fn read_events(&mut self, store: &Store, dice: &mut Dice) -> bool {
        let unread = ccl_mailbox::events::unread(store).unwrap();
        let seqs = seqs(&unread.reply.events);
        for seq in seqs.iter().filter(|seq| self.read_and_acknowledged.contains(seq)) {
            assert!(self.is_repeatable(*seq), "event {seq} was read twice");
        }
        self.read.extend(&seqs);
        if !dice.strikes("killed reader", 0.1) {
            match unread.acknowledge(store) {
                Ok(()) => self.read_and_acknowledged.extend(&seqs),
                Err(error) => fuse::expect_blown(&error.to_string()),
            }
        }
        !seqs.is_empty()
    }

    /// A line that comes again sends its reader for the details again.
    fn is_repeatable(&self, seq: Seq) -> bool {
        !self.interrupted_lines.is_empty() || self.half_delivered.contains(&seq)
    }

    /// Details are left before their line is written, so a kill between the two leaves an event in both inboxes.
    pub fn note_failed_line(&mut self, store: &Store) {
        let [unshown, detailed] = [Inbox::Monitor, Inbox::Events].map(|inbox| {
            BTreeSet::from_iter(store.unread(&[inbox], 0, u32::MAX).unwrap().iter().map(|it| it.seq))
        });
        self.half_delivered.extend(unshown.intersection(&detailed));
    }

    pub fn take_batch(&mut self, batch: &FeedBatch) {
        let seqs = seqs(&batch.events);
        match self.batches.insert(batch.delivery_id.clone(), seqs.clone()) {
            Some(earlier) => assert_eq!(earlier, seqs, "one delivery id stood for two batches"),
            None => self.fed.extend(seqs),
        }
    }

    pub fn audit(&self, store: &Store, server: &Server, tally: &mut Tally) {
        let stored = store.events_of(store.latest_game().unwrap().unwrap().id).unwrap();
        let from_server = stored.iter().filter(|it| it.source == Source::Server).map(|it| &it.event);
        let gist = |event: &Event| (event.tick, event.kind.clone(), event.text("text").map(str::to_owned));
        assert_eq!(Vec::from_iter(from_server.map(gist)), Vec::from_iter(server.events.iter().map(gist)));
        self.audit_runs(&stored);
        // The published protocol cannot make a resent speech harmless.
        if !server.is_published {
            self.audit_speeches(server);
        }
        audit_clock(store, tally);
        self.audit_outputs(&stored);
        for kind in ["module_fault", "owner_rejoined", "meeting_start", "action_sent"] {
            *tally.entry(kind).or_default() +=
                stored.iter().filter(|it| it.event.kind.as_str() == kind).count();
        }
    }

    /// Each run that began also ended, once, and no kill ended any but a reflex.
    fn audit_runs(&self, stored: &[StoredEvent]) {
        let told = |kind| stored.iter().map(|it| &it.event).filter(move |event| event.kind.as_str() == kind);
        let runs = |kind| Vec::from_iter(told(kind).map(|event| event.number("run").unwrap() as usize));
        let (started, mut ended) = (runs("behavior_started"), runs("behavior_ended"));
        ended.sort_unstable();
        assert_eq!(started, Vec::from_iter(1..=started.len()));
        assert_eq!(ended, started);
        let mut killed =
            told("behavior_ended").filter(|event| event.text("reason") == Some("owner_restarted"));
        assert!(killed.all(|event| event.text("layer") == Some("reflex")));
        for answer in &self.answered {
            let is_kept = stored.iter().any(|it| answer.as_object() == Some(&it.event.fields));
            assert!(is_kept, "a command was answered with {answer}, which was lost");
        }
    }

    /// The agent and the criers never mean to say a thing twice. What a crier says in another meeting
    /// is a new decision, for other hearers.
    fn audit_speeches(&self, server: &Server) {
        let mut said = BTreeSet::new();
        for speech in server.said.iter().filter(|(_, text)| !text.contains(' ')) {
            assert!(said.insert(speech), "{speech:?} was said twice");
        }
        for accepted in &self.accepted_speeches {
            assert_eq!(said.iter().filter(|(_, text)| text == accepted).count(), 1, "{accepted:?}");
        }
    }

    fn audit_outputs(&self, stored: &[StoredEvent]) {
        let visible = Vec::from_iter(stored.iter().filter(|it| it.class != Class::Internal));
        assert_eq!(self.fed, Vec::from_iter(visible.iter().map(|it| it.seq)));

        let [printed, interrupted] = [&self.lines, &self.interrupted_lines]
            .map(|lines| Vec::from_iter(lines.iter().flat_map(|line| told_in(line))));
        let mut unprinted = BTreeMap::<&str, isize>::new();
        printed.iter().for_each(|(kind, _)| *unprinted.entry(kind).or_default() -= 1);
        for StoredEvent { seq, event, .. } in visible {
            *unprinted.entry(event.kind.as_str()).or_default() += isize::from(!self.read.contains(seq));
            let Some(token) = event.text("text").filter(|text| text.starts_with('w')) else { continue };
            let count = |told: &[(String, String)]| told.iter().filter(|(_, it)| it.contains(token)).count();
            assert!(count(&printed) > 0 || self.read.contains(seq), "{event:?} never reached the agent");
            assert!(count(&printed) <= 1 + count(&interrupted), "{event:?} was printed twice");
        }
        assert!(unprinted.values().all(|&count| count <= 0), "some never reached the agent: {unprinted:?}");
    }
}
