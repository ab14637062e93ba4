//! A real store with a game in play, a Monitor on it, and a fake clock.

use std::sync::Arc;

use ccl_arena::{Deal, Game};
use ccl_game::{Event, Role};
use ccl_mailbox::{Monitor, classify, classify_visual, events};
use ccl_manifest::{Delivery, Urgency};
use ccl_store::{Batch, GameId, NewEvent, Seq, Source, Store};
use serde_json::Value;
use tempfile::TempDir;

/// The player is seat 1.
pub struct Fixture {
    pub store: Store,
    pub arena: Game,
    pub game: GameId,
    pub monitor: Option<Monitor>,
    pub now_ms: u64,
    /// Each line so far, as written, with its time.
    pub lines: Vec<(u64, String)>,
    _folder: TempDir,
}

impl Fixture {
    pub fn new() -> Self {
        let folder = TempDir::new().expect("a folder");
        let store = Store::open(&folder.path().join("ccl.db")).expect("a store");
        let roles = [(1, Role::ShrimpGeneric), (2, Role::CrabGeneric), (3, Role::ShrimpGeneric)].into();
        let deal = Deal { roles, cooldown_secs: Some(0.0), ..Deal::default() };
        let names = (1..=10).map(|seat| format!("虾{seat}")).collect();
        let arena = Game::new(Arc::default(), 1, names, &deal).expect("a game");
        let game = store.begin_game("g", 1, &arena.setup()).expect("stored");
        let monitor = Monitor::open(&store).ok();
        Self { store, arena, game, monitor, now_ms: 0, lines: Vec::new(), _folder: folder }
    }

    pub fn commit(&self, events: impl IntoIterator<Item = NewEvent>) -> Seq {
        let batch = Batch { events: events.into_iter().collect(), ..Batch::default() };
        self.store.commit(self.game, &batch).expect("committed")
    }

    /// Plays a tick of the arena, and commits what seat 1 learns.
    pub fn play_tick(&mut self) {
        self.arena.advance();
        let events = self.arena.take_events(1).into_iter().map(from_server).collect();
        let batch = Batch { events, states: vec![self.arena.view(1)], ..Batch::default() };
        self.store.commit(self.game, &batch).expect("committed");
    }

    /// Pumps now, and whenever Monitor asks to be, for this long. Gives the new lines.
    pub fn run(&mut self, duration_ms: u64) -> Vec<Value> {
        let (end_ms, before) = (self.now_ms + duration_ms, self.lines.len());
        loop {
            let mut out = Vec::new();
            let monitor = self.monitor.as_mut().expect("a Monitor");
            let due_ms = monitor.pump(&self.store, self.now_ms, &mut out).expect("pumped");
            self.record(out);
            assert!(due_ms.is_none_or(|due_ms| due_ms > self.now_ms), "Monitor would spin");
            let Some(due_ms) = due_ms.filter(|&due_ms| due_ms <= end_ms) else { break };
            self.now_ms = due_ms;
        }
        self.now_ms = end_ms;
        self.lines[before..].iter().map(|(_, line)| parse(line)).collect()
    }

    pub fn finish(&mut self) {
        let mut out = Vec::new();
        self.monitor.take().expect("a Monitor").finish(&self.store, self.now_ms, &mut out).expect("finished");
        self.record(out);
    }

    pub fn restart(&mut self) {
        self.monitor = None;
        self.monitor = Some(Monitor::open(&self.store).expect("the lease is free"));
    }

    /// Runs `ccl events` until nothing remains.
    pub fn read_events(&self) -> Vec<Value> {
        let mut all = Vec::new();
        while events::has_unread(&self.store).expect("read") {
            let unread = events::unread(&self.store).expect("read");
            all.extend(unread.reply.events.clone());
            unread.acknowledge(&self.store).expect("acknowledged");
        }
        all
    }

    fn record(&mut self, out: Vec<u8>) {
        self.lines
            .extend(String::from_utf8(out).expect("text").lines().map(|line| (self.now_ms, line.into())));
    }
}

pub fn parse(line: &str) -> Value {
    serde_json::from_str(line).expect("a line is JSON")
}

pub fn from_server(event: Event) -> NewEvent {
    classify(event, Source::Server, Some(1))
}

pub fn empty_event(kind: &str) -> NewEvent {
    from_server(Event::new(kind, 0))
}

pub fn speech(text: &str) -> NewEvent {
    from_server(Event::new("meeting_speech", 0).with("speaker_seat", 3).with("text", text))
}

pub fn visual(urgency: Urgency, key: &str, value: impl Into<Value>) -> NewEvent {
    let event = Event::new("visual.tailing", 0).with("module", "watcher").with(key, value);
    classify_visual(event, Delivery::MonitorAndEvents, urgency)
}

pub fn field<'a>(values: &'a [Value], key: &str) -> Vec<&'a Value> {
    values.iter().map(|value| &value[key]).collect()
}
