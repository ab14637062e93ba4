//! One running module: starts it, wakes it, calls it and reports its faults.

use ccl_game::EventType;
use ccl_game::derive_seed;
use ccl_game::event::Fields;
use ccl_manifest::Kind;
use serde_json::Value;

use crate::journal::Reader;
use crate::runtime::Pass;
use crate::stats::count;
use crate::{Api, Call, Cause, Cost, Fault, Instance, Invocation, Output, Reply, Sleep};

const MAX_ACTIONS: usize = 8;
const MAX_EVENTS: usize = 32;
/// Each is compared with every new event while the module sleeps.
const MAX_WAKING_EVENTS: usize = 64;
/// All that a module returns is recorded, so the limit for one call is not enough to spare the disk.
const MAX_TEXT_BYTES_PER_MINUTE: usize = 4 << 20;

pub(crate) struct Runner {
    pub slot: usize,
    /// With the generation of the module that it came from.
    instance: Option<(Box<dyn Instance>, u32)>,
    /// The first event that it has not been given.
    next_event: u32,
    /// With the first event that has not been checked against it.
    sleep: Option<(Sleep, u32)>,
    /// Of its latest frame and any start-up before it, even if they ended in a fault.
    pub last_cost: Cost,
}

/// How to start an instance, if there is none.
pub(crate) struct Setting<'job> {
    pub inputs: Option<&'job Fields>,
    pub layer: &'job str,
    pub resumed: bool,
}

impl Runner {
    /// Its first frame has this epoch's events.
    pub fn new(slot: usize, pass: &Pass) -> Self {
        Self { slot, instance: None, next_event: pass.first_event, sleep: None, last_cost: Cost::default() }
    }

    pub fn has_started(&self) -> bool {
        self.instance.is_some()
    }

    pub fn wake(&mut self) {
        self.sleep = None;
    }

    pub fn skip_events(&mut self, pass: &Pass) {
        self.next_event = pass.knowledge.journal.next_id();
        self.wake();
    }

    pub fn is_awake(&mut self, pass: &Pass) -> bool {
        let (slot, journal) = (&pass.roster[self.slot], &pass.knowledge.journal);
        if self.instance.as_ref().is_some_and(|(_, generation)| *generation != slot.generation) {
            *self = Self::new(self.slot, pass);
        }
        if let Some((sleep, unchecked)) = &mut self.sleep {
            let mut new = journal.since(*unchecked, Reader { slot: self.slot, kind: slot.kind });
            *unchecked = journal.next_id();
            if sleep.until_ms.is_some_and(|until_ms| until_ms <= pass.now_ms())
                || new.any(|entry| sleep.events.iter().any(|kind| entry.event.kind.as_str() == kind))
            {
                self.wake();
            }
        }
        self.sleep.is_none()
    }

    /// Gives the module this epoch's frame. `accept` checks the output's shape: nothing of the
    /// call is kept unless it passes.
    pub fn run<T>(
        &mut self,
        pass: &mut Pass,
        setting: Setting<'_>,
        accept: impl FnOnce(Output) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let result = self.start_and_call(pass, setting).and_then(|mut output| {
            check_counts(&output)?;
            let (bytes, now_ms) = (output.text_bytes(), pass.now_ms());
            if !pass.roster[self.slot].text_allowance.take(bytes, MAX_TEXT_BYTES_PER_MINUTE, now_ms) {
                let message =
                    format!("it returned more than {} MiB in a minute", MAX_TEXT_BYTES_PER_MINUTE >> 20);
                return Err(Fault::new(Cause::Output, message));
            }
            self.sleep = output.sleep.take().map(|sleep| (sleep, pass.knowledge.journal.next_id()));
            accept(output)
        });
        match &result {
            Ok(_) => pass.roster[self.slot].notebook.iter_mut().for_each(|notebook| notebook.keep_writes()),
            Err(fault) => self.report(pass, fault),
        }
        result
    }

    fn start_and_call(&mut self, pass: &mut Pass, setting: Setting<'_>) -> Result<Output, Fault> {
        self.last_cost = Cost::default();
        let reader = Reader { slot: self.slot, kind: pass.roster[self.slot].kind };
        let first_event = std::mem::replace(&mut self.next_event, pass.knowledge.journal.next_id());
        let (instance, _) = match &mut self.instance {
            Some(running) => running,
            None => self.instance.insert(start(pass, reader, &setting, &mut self.last_cost)?),
        };
        let mut packer = std::mem::take(&mut pass.packer);
        let bytes = packer.pack(pass.knowledge_mut(), reader, first_event);
        let frame = Invocation::Frame { bytes, resumed: setting.resumed };
        let result = call(instance.as_mut(), frame, pass, reader, &mut self.last_cost);
        pass.packer = packer;
        result
    }

    fn report(&mut self, pass: &mut Pass, fault: &Fault) {
        (self.instance, self.sleep) = (None, None);
        pass.epoch.ran_late |= fault.cause == Cause::Time;
        let (event, now_ms) = (pass.event(EventType::ModuleFault), pass.now_ms());
        let slot = &mut pass.roster[self.slot];
        slot.notebook.iter_mut().for_each(|notebook| notebook.discard_writes());
        slot.add_fault(now_ms);
        count(&mut slot.stats.faults, fault.cause.id(), 1);
        let event = (event.with("module", slot.id.as_str()).with("cause", fault.cause.id()))
            .with("message", fault.message.as_str())
            .with("at", fault.at.as_deref())
            .with("quarantined", slot.stats.quarantined);
        pass.epoch.events.push(event);
    }
}

fn start(
    pass: &mut Pass,
    reader: Reader,
    setting: &Setting<'_>,
    spent: &mut Cost,
) -> Result<(Box<dyn Instance>, u32), Fault> {
    // Not from the module's id, so that two builds of the same logic get the same numbers.
    let (purpose, index) = match reader.kind {
        Kind::Behavior => (setting.layer, pass.now_ms().into()),
        kind => (kind.id(), (u64::from(pass.now_ms()) << 16) + reader.slot as u64),
    };
    let slot = &pass.roster[reader.slot];
    let generation = slot.generation;
    let mut instance = slot.loaded.module.instantiate(derive_seed(pass.options.seed, purpose, index));
    let inputs = Value::Object(setting.inputs.unwrap_or(&slot.loaded.inputs).clone()).to_string();
    call(
        instance.as_mut(),
        Invocation::Start { inputs: &inputs, layer: setting.layer },
        pass,
        reader,
        spent,
    )?;
    pass.roster[reader.slot].notebook.iter_mut().for_each(|notebook| notebook.keep_writes());
    Ok((instance, generation))
}

fn call(
    instance: &mut dyn Instance,
    invocation: Invocation<'_>,
    pass: &mut Pass,
    reader: Reader,
    spent: &mut Cost,
) -> Result<Output, Fault> {
    let slot = &mut pass.roster[reader.slot];
    let api =
        Api { knowledge: pass.knowledge.clone(), notebook: slot.notebook.take().unwrap_or_default(), reader };
    let Reply { api, cost, result } = instance.call(invocation, api);
    let notebook = slot.notebook.insert(api.notebook);
    let is_start = matches!(invocation, Invocation::Start { .. });
    slot.stats.add_call(cost, is_start);
    slot.stats.log_lines_dropped += std::mem::take(&mut notebook.lines_dropped);
    pass.epoch.logs.extend(notebook.lines.drain(..).map(|line| (slot.id.clone(), line)));
    let marks = std::mem::take(&mut notebook.marks);
    if pass.options.trace {
        pass.epoch.calls.push(Call {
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

fn check_counts(output: &Output) -> Result<(), Fault> {
    for (what, count, most) in [
        ("actions", output.actions.len(), MAX_ACTIONS),
        ("events", output.events.len(), MAX_EVENTS),
        (
            "event types to wake on",
            output.sleep.as_ref().map_or(0, |sleep| sleep.events.len()),
            MAX_WAKING_EVENTS,
        ),
    ] {
        if count > most {
            return Err(Fault::new(Cause::Output, format!("it returned {count} {what}; the most is {most}")));
        }
    }
    Ok(())
}
