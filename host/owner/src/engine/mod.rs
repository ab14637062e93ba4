//! The thread that runs one game's Runtime. Actions leave from here at once; all else goes to the writer.

mod clock;
mod epoch;
mod orders;
mod recorded;
mod saved;
mod speeches;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use ccl_client::{ActionResult, Actions, Order, Position, Update};
use ccl_error::Result;
use ccl_game::{Event, EventType};
use ccl_runtime::{Command, Epoch, Frame, Input, StoreWrite};
use ccl_store::GameId;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use self::clock::GameClock;
pub use self::epoch::{classified, run_event_fields};
use self::orders::Orders;
use self::recorded::RecordedRuntime;
pub use self::recorded::recording_file;
pub(crate) use self::recorded::write_recording;
pub use self::saved::{GameStart, Saved, unfinished};
use crate::LoadedModules;
use crate::diagnostics::STATS_KEY;
use crate::errors;
use crate::writer::{ClosedEpoch, Writer, owner_event};

/// After this long without a frame, the engine repeats the last state. A server may send a state only when
/// it changes, and timeouts must still run.
pub(crate) const SILENCE_TIMEOUT: Duration = Duration::from_secs(1);
const STATS_INTERVAL: Duration = Duration::from_secs(10);

pub type Reply = oneshot::Sender<Result<Value>>;

/// An input to the engine's thread.
pub enum Message {
    Update(Update),
    Silence,
    Ask(EngineRequest, Reply),
    End,
}

/// What a caller can ask of the engine.
pub enum EngineRequest {
    Command { command: Command, wait: bool },
    SetModules(Box<LoadedModules>),
    Act(Order),
    Stack,
    Stats,
    Moment,
}

/// What a game's Runtime works with.
pub struct EngineDeps {
    pub modules: LoadedModules,
    pub actions: Actions,
    pub writer: Writer,
    /// Whether the server has the `resume` extension, and so sends a state every tick.
    pub remembers_ids: bool,
    /// The modules' seed. It is used only if no earlier Owner saved one.
    pub seed: u64,
}

pub struct Engine {
    game: GameId,
    runtime: RecordedRuntime,
    orders: Orders,
    writer: Writer,
    tick_ms: u32,
    clock: GameClock,
    position: Position,
    seed: u64,
    last_told: Option<String>,
    remembers_ids: bool,
    is_link_lost: bool,
    /// Events that the next epoch commits before its own.
    held: Vec<ccl_store::NewEvent>,
    /// Changes to the modules' stores that the next checkpoint is committed with.
    store_writes: Vec<StoreWrite>,
    /// The callers that wait for a run to end, each with the run's number.
    waiting: Vec<(u32, Reply)>,
    stats_written: Instant,
}

pub(crate) fn run(mut engine: Engine, mut inbox: mpsc::Receiver<Message>) -> Result<()> {
    let mut next = None;
    while let Some(mut message) = next.take().or_else(|| inbox.blocking_recv()) {
        while next.is_none()
            && let Ok(newer) = inbox.try_recv()
        {
            next = message.absorb(newer);
        }
        if let Message::End = message {
            break;
        }
        engine.handle(message)?;
    }
    engine.write_stats()
}

impl Message {
    /// Merges a newer frame into this one, so that a Runtime that has fallen behind gets the newest state
    /// with all the events. Returns `newer` unless both are frames.
    pub fn absorb(&mut self, newer: Self) -> Option<Self> {
        match (self, newer) {
            (Self::Update(Update::Frame(frame)), Self::Update(Update::Frame(mut newer))) => {
                newer.events.splice(0..0, frame.events.drain(..));
                newer.catch_up |= frame.catch_up;
                *frame = newer;
                None
            }
            (_, other) => Some(other),
        }
    }
}

impl Engine {
    pub fn new(start: GameStart, deps: EngineDeps) -> Self {
        let GameStart { game, seat, setup, saved, earlier_events } = start;
        let EngineDeps { modules, actions, writer, remembers_ids, seed } = deps;
        let seed = saved.as_ref().map_or(seed, |saved| saved.seed);
        let mut engine = Self {
            game,
            tick_ms: setup.ranges.tick_ms,
            runtime: RecordedRuntime::new(seat, setup, seed, modules),
            orders: Orders::new(actions),
            writer,
            clock: GameClock::default(),
            position: Position::default(),
            seed,
            last_told: None,
            remembers_ids,
            is_link_lost: false,
            held: Vec::new(),
            store_writes: Vec::new(),
            waiting: Vec::new(),
            stats_written: Instant::now(),
        };
        if let Some(Saved { position, runtime, speeches, last_told, clock, .. }) = saved {
            engine.clock = clock;
            (engine.position, engine.orders.speeches, engine.last_told) = (position, speeches, last_told);
            let lost = engine.runtime.restore(runtime, earlier_events);
            // A checkpoint of version 1 holds the stores itself, and the next one will not.
            engine.store_writes.extend(engine.runtime.get().stores());
            engine.held.push(owner_event(engine.event(EventType::OwnerRejoined)));
            engine.held.extend(lost.into_iter().map(epoch::runtime_event));
        }
        engine
    }

    pub fn handle(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Update(Update::Frame(frame)) => self.on_frame(*frame),
            Message::Update(update) => self.on_update(update),
            Message::Silence => self.on_silence(),
            Message::Ask(engine_request, reply) => self.on_request(engine_request, reply),
            Message::End => Ok(()),
        }
    }

    fn on_frame(&mut self, frame: ccl_client::Frame) -> Result<()> {
        let ccl_client::Frame { state, events, position, catch_up, meeting } = frame;
        (self.position, self.orders.meeting) = (position, meeting);
        let now_ms = self.clock.on_state(state.tick, self.tick_ms);
        for rejoined in self.held.iter_mut().filter(|held| held.event.kind == EventType::OwnerRejoined) {
            rejoined.event = Event::new(EventType::OwnerRejoined, state.tick).with("phase", state.phase.id());
        }
        let refusals = std::mem::take(&mut self.orders.refusals);
        self.run_epoch(Input::Frame(Box::new(Frame { now_ms, state, events, refusals, catch_up })))?;
        if self.stats_written.elapsed() > STATS_INTERVAL { self.write_stats() } else { Ok(()) }
    }

    fn on_silence(&mut self) -> Result<()> {
        let needs_repeated_state = !self.remembers_ids && !self.is_link_lost;
        if !needs_repeated_state {
            return Ok(());
        }
        let Some(state) = self.runtime.get().state() else { return Ok(()) };
        self.clock.on_silence(SILENCE_TIMEOUT.as_millis() as u32);
        let (state, position, meeting) = (state.clone(), self.position.clone(), self.orders.meeting);
        self.on_frame(ccl_client::Frame { state, events: Vec::new(), position, catch_up: false, meeting })
    }

    fn on_update(&mut self, update: Update) -> Result<()> {
        let event = match update {
            Update::Outcome { id, outcome } => return self.on_outcome(id, outcome),
            // The gap is committed with its frame, so that a kill between the two does not report it twice.
            Update::Gap { from_tick, to_tick } => {
                let gap = Event::new(EventType::EventGap, to_tick)
                    .with("from_tick", from_tick)
                    .with("to_tick", to_tick);
                self.held.push(owner_event(gap));
                return Ok(());
            }
            Update::LinkLost(error) => {
                tracing::warn!(%error, "the link to the game is lost");
                self.event(EventType::ConnectionLost)
            }
            Update::LinkRestored => self.event(EventType::ConnectionRestored),
            Update::Joined { .. } | Update::Frame(_) | Update::Ended(_) => return Ok(()),
        };
        self.is_link_lost = event.kind == EventType::ConnectionLost;
        self.writer
            .commit(self.game, ClosedEpoch { events: vec![owner_event(event)], ..ClosedEpoch::default() })
    }

    fn on_outcome(&mut self, id: String, outcome: ActionResult) -> Result<()> {
        let refusal = if let ActionResult::Refused(reason) = &outcome { Some(reason.as_str()) } else { None };
        self.orders.settle_behavior_order(&id, refusal);
        let Some((request, replies)) = self.orders.take_agent_order(&id) else { return Ok(()) };
        let answer = match outcome {
            ActionResult::Accepted(_) => Ok(Value::Null),
            ActionResult::Refused(reason) => Err(errors::rejected(&reason)),
            ActionResult::Unknown => Err(errors::unknown_outcome()),
        };
        if answer.is_ok() && self.last_told.replace(id.clone()) != Some(id) {
            self.runtime.record_agent_action(&request);
            let fields = json!(request).as_object().cloned().unwrap_or_default();
            let events = vec![owner_event(Event { fields, ..self.event(EventType::ActionSent) })];
            let closed = ClosedEpoch { events, saved: Some(self.save()), ..ClosedEpoch::default() };
            self.writer.commit(self.game, closed)?;
        }
        replies.into_iter().try_for_each(|reply| self.answer_once_committed(reply, answer.clone()))
    }

    fn on_request(&mut self, engine_request: EngineRequest, reply: Reply) -> Result<()> {
        let answer = match engine_request {
            EngineRequest::Command { command, wait } => return self.on_command(command, wait, reply),
            EngineRequest::Act(order) => {
                self.orders.send_for_agent(order, reply);
                return Ok(());
            }
            EngineRequest::SetModules(modules) => {
                self.runtime.set_modules(*modules);
                Value::Null
            }
            EngineRequest::Stack => json!(self.runtime.get().stack()),
            EngineRequest::Stats => json!(BTreeMap::from_iter(self.runtime.get().stats())),
            EngineRequest::Moment => {
                json!({"game": self.game, "meeting": self.orders.meeting, "remembers_ids": self.remembers_ids})
            }
        };
        // The caller may have gone.
        drop(reply.send(Ok(answer)));
        Ok(())
    }

    fn on_command(&mut self, command: Command, wait: bool, reply: Reply) -> Result<()> {
        let is_start = matches!(command, Command::Start(_));
        let epoch = self.runtime.step(Input::Command(command), &mut self.orders);
        let answer = match epoch.answer.clone() {
            Some(Ok(run)) if wait => {
                self.waiting.push((run, reply));
                return self.close(epoch);
            }
            Some(Ok(run)) => {
                let kind = if is_start { EventType::BehaviorStarted } else { EventType::BehaviorEnded };
                Ok(run_event_fields(&epoch, kind, run).unwrap_or_default())
            }
            Some(Err(error)) => Err(error.into()),
            None => Err(errors::internal("the Runtime gave no answer")),
        };
        self.close(epoch)?;
        self.answer_once_committed(reply, answer)
    }

    fn run_epoch(&mut self, input: Input) -> Result<()> {
        let epoch = self.runtime.step(input, &mut self.orders);
        self.close(epoch)
    }

    fn close(&mut self, mut epoch: Epoch) -> Result<()> {
        self.store_writes.append(&mut epoch.store_writes);
        let mut ended = Vec::new();
        for (run, reply) in std::mem::take(&mut self.waiting) {
            match run_event_fields(&epoch, EventType::BehaviorEnded, run) {
                Some(ending) => ended.push((reply, ending)),
                None => self.waiting.push((run, reply)),
            }
        }
        let state = self.runtime.get().state().cloned();
        let module_log = epoch::module_log(&epoch, self.game, state.as_ref().map_or(0, |state| state.tick));
        let mut events = std::mem::take(&mut self.held);
        let own_seat = state.as_ref().map(|state| state.you.seat);
        events.extend(classified(epoch, own_seat, |event| self.runtime.declaration_of(event)));
        let (recording, saved) = (self.runtime.take_recording(), Some(self.save()));
        self.writer.commit(self.game, ClosedEpoch { events, state, recording, saved, module_log })?;
        ended.into_iter().try_for_each(|(reply, ending)| self.answer_once_committed(reply, Ok(ending)))
    }

    /// Replies after the pending commit, so that a kill cannot undo what the caller was told.
    fn answer_once_committed(&self, reply: Reply, answer: Result<Value>) -> Result<()> {
        self.writer.then(move |_| {
            drop(reply.send(answer));
            Ok(())
        })
    }

    fn save(&mut self) -> Box<Saved> {
        Box::new(Saved {
            version: saved::VERSION,
            position: self.position.clone(),
            runtime: self.runtime.get().checkpoint(),
            store_writes: std::mem::take(&mut self.store_writes),
            clock: self.clock,
            seed: self.seed,
            speeches: self.orders.speeches.clone(),
            last_told: self.last_told.clone(),
        })
    }

    fn write_stats(&mut self) -> Result<()> {
        self.stats_written = Instant::now();
        let stats = json!(BTreeMap::from_iter(self.runtime.get().stats()));
        let game = self.game;
        self.writer.then(move |store| Ok(store.set_value(STATS_KEY, &stats, Some(game))?))
    }

    fn event(&self, kind: EventType) -> Event {
        Event::new(kind, self.runtime.get().state().map_or(0, |state| state.tick))
    }
}
