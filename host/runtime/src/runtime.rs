use std::collections::BTreeMap;
use std::sync::Arc;

use ccl_game::{Event, EventType, Name, Seat, Setup, State};
use ccl_manifest::ModuleId;
use serde::{Deserialize, Serialize};

use crate::checks::{ActionRequest, Checks};
use crate::control::{Control, ReflexRequest, SavedStack};
use crate::derived::DerivedEvents;
use crate::frame::Packer;
use crate::journal::Audience;
use crate::knowledge::{Knowledge, Memory};
use crate::slots::{ModuleSlots, SavedSlot};
use crate::watchers::Watchers;
use crate::{
    Command, Epoch, Input, Loaded, Policy, Refusal, Refused, Source, StackStatus, Stats, StoreWrite,
};

/// One a tick. More would push the server's events out of the journal that all modules share.
pub(crate) const MAX_REFUSALS_LISTED_PER_MINUTE: usize = 600;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// Every instance's seed comes from this.
    pub seed: u64,
    /// What the Perceptions and Triggers together may use in one epoch.
    pub watcher_fuel: u64,
    pub watcher_wall_micros: u64,
    /// Whether to keep each call in [`Epoch::calls`].
    pub trace: bool,
}

/// One stage of an epoch. The stages run in a fixed order, and each reads what those before it left.
pub(crate) trait EpochStage {
    fn run(&mut self, context: &mut EpochContext);
}

/// What the stages of an epoch share.
pub(crate) struct EpochContext {
    pub options: Options,
    pub policy: Policy,
    pub knowledge: Arc<Knowledge>,
    pub modules: ModuleSlots,
    pub packer: Packer,
    /// This epoch's cause: a frame, or a command.
    pub new_frame: Option<NewFrame>,
    pub command: Option<Command>,
    /// The journal's first event of this epoch.
    pub first_event: u32,
    pub reflex_requests: Vec<ReflexRequest>,
    pub action_request: Option<ActionRequest>,
    pub epoch: Epoch,
}

/// Which kind of a module's output was refused.
#[derive(Clone, Copy)]
pub(crate) enum RefusedOutput {
    Action,
    Event,
    Reflex,
}

/// What the stages need to know of the frame that began this epoch.
pub(crate) struct NewFrame {
    pub previous: Option<State>,
    pub known_dead_before: Vec<Seat>,
    pub refusals: Vec<Refused>,
    pub catch_up: bool,
}

/// One player's Runtime, for one game.
pub struct Runtime {
    context: EpochContext,
    derived: DerivedEvents,
    watchers: Watchers,
    control: Control,
    checks: Checks,
}

/// What a Runtime needs in order to carry on in another process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    memory: Memory,
    /// A module may have put symbols in its store.
    symbols: Vec<Name>,
    derived: DerivedEvents,
    stack: SavedStack,
    modules: BTreeMap<ModuleId, SavedSlot>,
}

impl Checkpoint {
    pub fn with_stores(mut self, writes: impl IntoIterator<Item = StoreWrite>) -> Self {
        for StoreWrite { module, key, value } in writes {
            let store = &mut self.modules.entry(module).or_default().store;
            match value {
                Some(value) => store.insert(key, value),
                None => store.remove(&key),
            };
        }
        self
    }
}

impl Runtime {
    pub fn new(setup: Setup, options: Options, policy: Policy) -> Self {
        let context = EpochContext {
            options,
            policy,
            knowledge: Arc::new(Knowledge::new(setup)),
            modules: ModuleSlots::default(),
            packer: Packer::default(),
            new_frame: None,
            command: None,
            first_event: 0,
            reflex_requests: Vec::new(),
            action_request: None,
            epoch: Epoch::default(),
        };
        let (derived, watchers, control, checks) = Default::default();
        Self { context, derived, watchers, control, checks }
    }

    /// Adds a module, or swaps one: whatever ran the old build starts again on the new. The same
    /// build on the same terms changes nothing.
    pub fn install(&mut self, module: Loaded) {
        self.context.modules.install(module);
    }

    pub fn remove(&mut self, id: &ModuleId) {
        self.context.modules.remove(id);
    }

    pub fn set_policy(&mut self, policy: Policy) {
        self.context.policy = policy;
    }

    /// Runs one epoch on the source's next input, and hands it the Actions.
    pub fn step(&mut self, source: &mut impl Source) -> Option<Epoch> {
        let epoch = self.handle(source.poll_input()?);
        epoch.actions.iter().for_each(|action| source.submit(action));
        Some(epoch)
    }

    pub fn handle(&mut self, input: Input) -> Epoch {
        self.context.take_input(input);
        self.checks.follow_frame(&mut self.context);
        let stages: [&mut dyn EpochStage; 4] =
            [&mut self.derived, &mut self.watchers, &mut self.control, &mut self.checks];
        for stage in stages {
            stage.run(&mut self.context);
        }
        std::mem::take(&mut self.context.epoch)
    }

    /// None before the first frame.
    pub fn state(&self) -> Option<&State> {
        self.context.knowledge.memory.has_state.then(|| self.context.state())
    }

    pub fn stack(&self) -> StackStatus {
        self.control.status(&self.context)
    }

    pub fn stats(&self) -> impl Iterator<Item = (&ModuleId, &Stats)> {
        self.context.modules.slots().iter().map(|slot| (&slot.id, &slot.stats))
    }

    /// Every key of every module's store.
    pub fn stores(&self) -> impl Iterator<Item = StoreWrite> {
        self.context.modules.slots().iter().flat_map(|slot| {
            let entries = slot.notes.iter().flat_map(|notes| notes.store());
            entries.map(|(key, value)| StoreWrite {
                module: slot.id.clone(),
                key: key.clone(),
                value: Some(value.clone()),
            })
        })
    }

    /// It leaves out the modules' stores, which are large and change little: see [`Epoch::store_writes`].
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            memory: self.context.knowledge.memory.clone(),
            symbols: self.context.knowledge.symbols.names().to_vec(),
            derived: self.derived.clone(),
            stack: self.control.save(),
            modules: self.context.modules.save(),
        }
    }

    /// For a new Runtime that has its modules. Its Behaviors start afresh with the next frame,
    /// and can read `earlier_events`. The events returned tell of what could not be restored.
    pub fn restore(&mut self, checkpoint: Checkpoint, earlier_events: Vec<Event>) -> Vec<Event> {
        let knowledge = self.context.knowledge_mut();
        knowledge.memory = checkpoint.memory;
        for name in &checkpoint.symbols {
            knowledge.symbols.intern(name);
        }
        earlier_events.into_iter().for_each(|event| knowledge.add_event(event, Audience::All));
        self.context.first_event = knowledge.journal.next_id();
        self.context.modules.restore(checkpoint.modules);
        self.derived = checkpoint.derived;
        self.control.restore(checkpoint.stack, &mut self.context);
        std::mem::take(&mut self.context.epoch).events
    }
}

impl EpochContext {
    fn take_input(&mut self, input: Input) {
        self.first_event = self.knowledge.journal.next_id();
        let mut frame = match input {
            Input::Frame(frame) => *frame,
            Input::Command(command) => {
                self.new_frame = None;
                self.command = Some(command);
                return;
            }
        };
        // A server must not pose as a Perception, any more than the reverse.
        frame.events.retain(|event| !event.is_visual());
        // The last frame's list is used again, to spare an allocation on every tick.
        let mut known_dead_before =
            self.new_frame.take().map(|last| last.known_dead_before).unwrap_or_default();
        known_dead_before.clear();
        known_dead_before.extend(&self.knowledge.memory.dead);
        let previous = self.knowledge_mut().learn(frame.now_ms, frame.state, &frame.events);
        self.packer.forget_state();
        self.epoch.server_events = frame.events.len();
        self.epoch.events = frame.events;
        self.new_frame = Some(NewFrame {
            previous,
            known_dead_before,
            refusals: frame.refusals,
            catch_up: frame.catch_up,
        });
    }

    /// Copies nothing, since a module holds the knowledge only during its call.
    pub fn knowledge_mut(&mut self) -> &mut Knowledge {
        Arc::make_mut(&mut self.knowledge)
    }

    pub fn state(&self) -> &State {
        &self.knowledge.memory.state
    }

    pub fn now_ms(&self) -> u32 {
        self.knowledge.memory.now_ms
    }

    pub fn has_phase_changed(&self) -> bool {
        let previous = self.new_frame.as_ref().and_then(|frame| frame.previous.as_ref());
        previous.is_some_and(|previous| previous.phase != self.state().phase)
    }

    pub fn event(&self, kind: EventType) -> Event {
        Event::new(kind, self.state().tick)
    }

    pub fn server_sent(&self, kind: &EventType) -> bool {
        self.epoch.events[..self.epoch.server_events].iter().any(|event| event.kind == *kind)
    }

    /// Counts a refusal, and tells the module.
    pub fn refuse(&mut self, slot: usize, output: RefusedOutput, kind: &str, reason: &str) {
        let kind = crate::module::tag(kind);
        let (now_ms, module) = (self.now_ms(), &mut self.modules[slot]);
        module.stats.add_refusal(&kind, reason);
        if !module.refusal_rate_limit.take(1, MAX_REFUSALS_LISTED_PER_MINUTE, now_ms) {
            return;
        }
        self.epoch.refusals.push(Refusal {
            module: module.id.clone(),
            kind: kind.clone(),
            reason: reason.into(),
        });
        let (event_type, key) = match output {
            RefusedOutput::Action => (EventType::ActionRefused, "action"),
            RefusedOutput::Event => (EventType::EventRefused, "event"),
            RefusedOutput::Reflex => (EventType::ReflexRefused, "reflex"),
        };
        let event = self.event(event_type).with(key, kind.as_str()).with("reason", reason);
        self.knowledge_mut().add_event(event, Audience::Module(slot));
    }
}
