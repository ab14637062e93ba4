//! One running module: starts it, wakes it, calls it and reports its faults.

use ccl_game::event::Fields;
use ccl_game::{EventType, derive_seed};
use ccl_manifest::Kind;
use serde_json::Value;

use crate::journal::Reader;
use crate::runtime::EpochContext;
use crate::stats::count;
use crate::{Api, Call, Cause, Cost, Fault, Instance, Invocation, JournalEntry, Output, Reply, Sleep};

const MAX_ACTIONS: usize = 8;
const MAX_EVENTS: usize = 32;
/// Each is compared with every new event while the module sleeps.
const MAX_WAKING_EVENTS: usize = 64;
/// All that a module returns is recorded, so the limit for one call is not enough to spare the disk.
const MAX_TEXT_BYTES_PER_MINUTE: usize = 4 << 20;

pub(crate) struct Runner {
    pub slot: usize,
    instance: Option<Started>,
    /// The first event that it has not been given.
    next_event: u32,
    sleep: Option<Asleep>,
    /// Of its latest frame and any start-up before it, even if they ended in a fault.
    pub last_cost: Cost,
}

struct Started {
    instance: Box<dyn Instance>,
    /// Of the build that it came from.
    generation: u32,
}

struct Asleep {
    until: Sleep,
    /// The first event that has not been compared with those that it waits for.
    first_unchecked: u32,
}

/// What a call needs besides the frame. The inputs and the layer are for starting an instance.
pub(crate) struct CallOptions<'job> {
    pub inputs: Option<&'job Fields>,
    pub layer: &'job str,
    pub resumed: bool,
}

impl Runner {
    /// Its first frame has this epoch's events.
    pub fn new(slot: usize, context: &EpochContext) -> Self {
        Self {
            slot,
            instance: None,
            next_event: context.first_event,
            sleep: None,
            last_cost: Cost::default(),
        }
    }

    pub fn has_started(&self) -> bool {
        self.instance.is_some()
    }

    pub fn wake(&mut self) {
        self.sleep = None;
    }

    pub fn skip_events(&mut self, context: &EpochContext) {
        self.next_event = context.knowledge.journal.next_id();
        self.wake();
    }

    pub fn is_awake(&mut self, context: &EpochContext) -> bool {
        let (slot, journal) = (&context.modules[self.slot], &context.knowledge.journal);
        if self.instance.as_ref().is_some_and(|started| started.generation != slot.generation) {
            *self = Self::new(self.slot, context);
        }
        let Some(Asleep { until, first_unchecked }) = &mut self.sleep else { return true };
        let mut new_events = journal.since(*first_unchecked, Reader { slot: self.slot, kind: slot.kind });
        *first_unchecked = journal.next_id();
        let is_time = until.until_ms.is_some_and(|until_ms| until_ms <= context.now_ms());
        let is_awaited =
            |entry: &JournalEntry| until.events.iter().any(|kind| entry.event.kind.as_str() == kind);
        if is_time || new_events.any(is_awaited) {
            self.wake();
        }
        self.sleep.is_none()
    }

    /// Gives the module this epoch's frame. `accept` checks the output's shape: nothing of the
    /// call is kept unless it passes.
    pub fn run<T>(
        &mut self,
        context: &mut EpochContext,
        options: CallOptions<'_>,
        accept: impl FnOnce(Output) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let result = self.start_and_call(context, options).and_then(|mut output| {
            check_counts(&output)?;
            let (bytes, now_ms) = (output.text_bytes(), context.now_ms());
            if !context.modules[self.slot].text_rate_limit.take(bytes, MAX_TEXT_BYTES_PER_MINUTE, now_ms) {
                let message =
                    format!("it returned more than {} MiB in a minute", MAX_TEXT_BYTES_PER_MINUTE >> 20);
                return Err(Fault::new(Cause::Output, message));
            }
            let first_unchecked = context.knowledge.journal.next_id();
            self.sleep = output.sleep.take().map(|until| Asleep { until, first_unchecked });
            accept(output)
        });
        match &result {
            Ok(_) => keep_writes(context, self.slot),
            Err(fault) => self.report(context, fault),
        }
        result
    }

    fn start_and_call(
        &mut self,
        context: &mut EpochContext,
        options: CallOptions<'_>,
    ) -> Result<Output, Fault> {
        self.last_cost = Cost::default();
        let reader = Reader { slot: self.slot, kind: context.modules[self.slot].kind };
        let first_event = std::mem::replace(&mut self.next_event, context.knowledge.journal.next_id());
        let Started { instance, .. } = match &mut self.instance {
            Some(running) => running,
            None => self.instance.insert(start(context, reader, &options, &mut self.last_cost)?),
        };
        let mut packer = std::mem::take(&mut context.packer);
        let bytes = packer.pack(context.knowledge_mut(), reader, first_event);
        let frame = Invocation::Frame { bytes, resumed: options.resumed };
        let result = call(instance.as_mut(), frame, context, reader, &mut self.last_cost);
        context.packer = packer;
        result
    }

    fn report(&mut self, context: &mut EpochContext, fault: &Fault) {
        (self.instance, self.sleep) = (None, None);
        context.epoch.ran_late |= fault.cause == Cause::Time;
        let (event, now_ms) = (context.event(EventType::ModuleFault), context.now_ms());
        let slot = &mut context.modules[self.slot];
        slot.notes.iter_mut().for_each(|notes| notes.discard_writes());
        slot.add_fault(now_ms);
        count(&mut slot.stats.faults, fault.cause.id(), 1);
        let event = (event.with("module", slot.id.as_str()).with("cause", fault.cause.id()))
            .with("message", fault.message.as_str())
            .with("at", fault.at.as_deref())
            .with("quarantined", slot.stats.quarantined);
        context.epoch.events.push(event);
    }
}

fn start(
    context: &mut EpochContext,
    reader: Reader,
    options: &CallOptions<'_>,
    spent: &mut Cost,
) -> Result<Started, Fault> {
    // The seed does not come from the module's id, so that two builds of the same logic get the same numbers.
    let (purpose, index) = match reader.kind {
        Kind::Behavior => (options.layer, context.now_ms().into()),
        kind => (kind.id(), (u64::from(context.now_ms()) << 16) + reader.slot as u64),
    };
    let slot = &context.modules[reader.slot];
    let generation = slot.generation;
    let mut instance = slot.loaded.module.instantiate(derive_seed(context.options.seed, purpose, index));
    let inputs = Value::Object(options.inputs.unwrap_or(&slot.loaded.inputs).clone()).to_string();
    let invocation = Invocation::Start { inputs: &inputs, layer: options.layer };
    call(instance.as_mut(), invocation, context, reader, spent)?;
    keep_writes(context, reader.slot);
    Ok(Started { instance, generation })
}

fn call(
    instance: &mut dyn Instance,
    invocation: Invocation<'_>,
    context: &mut EpochContext,
    reader: Reader,
    spent: &mut Cost,
) -> Result<Output, Fault> {
    let slot = &mut context.modules[reader.slot];
    let api =
        Api { knowledge: context.knowledge.clone(), notes: slot.notes.take().unwrap_or_default(), reader };
    let Reply { api, cost, result } = instance.call(invocation, api);
    let notes = slot.notes.insert(api.notes);
    let is_start = matches!(invocation, Invocation::Start { .. });
    slot.stats.add_call(cost, is_start);
    slot.stats.log_lines_dropped += std::mem::take(&mut notes.lines_dropped);
    context.epoch.logs.extend(notes.lines.drain(..).map(|line| (slot.id.clone(), line)));
    let marks = std::mem::take(&mut notes.marks);
    if context.options.trace {
        context.epoch.calls.push(Call {
            module: slot.id.clone(),
            is_start,
            cost,
            result: result.clone(),
            marks,
        });
    }
    spent.fuel += cost.fuel;
    spent.wall_micros += cost.wall_micros;
    result
}

fn keep_writes(context: &mut EpochContext, slot: usize) {
    let slot = &mut context.modules[slot];
    let Some(notes) = &mut slot.notes else { return };
    let changes = notes.keep_writes();
    if context.options.trace {
        let write = |(key, value): (_, Option<&String>)| crate::StoreWrite {
            module: slot.id.clone(),
            key,
            value: value.cloned(),
        };
        context.epoch.store_writes.extend(changes.map(write));
    }
}

fn check_counts(output: &Output) -> Result<(), Fault> {
    let waking_events = output.sleep.as_ref().map_or(0, |sleep| sleep.events.len());
    for (what, count, most) in [
        ("actions", output.actions.len(), MAX_ACTIONS),
        ("events", output.events.len(), MAX_EVENTS),
        ("event types to wake on", waking_events, MAX_WAKING_EVENTS),
    ] {
        if count > most {
            return Err(Fault::new(Cause::Output, format!("it returned {count} {what}; the most is {most}")));
        }
    }
    Ok(())
}
