//! Runs the Perceptions and Triggers, within one budget for all of them.

use ccl_game::Event;
use ccl_game::event::Fields;
use ccl_manifest::Kind;
use serde_json::Value;

use crate::control::ReflexRequest;
use crate::journal::Audience;
use crate::runner::{CallOptions, Runner};
use crate::runtime::{EpochContext, EpochStage, RefusedOutput};
use crate::stats::count;
use crate::{Cause, Cost, Fault, Output, RawEvent};

const MAX_EVENTS_PER_MINUTE: usize = 600;
const MAX_STRING_CHARS: usize = 200;
/// The host checks and stores a payload, and no fuel pays for that.
const MAX_PAYLOAD_BYTES: usize = 16 << 10;

#[derive(Default)]
pub(crate) struct Watchers {
    /// In the order that they run.
    runners: Vec<Runner>,
    slots_seen: usize,
}

/// An event, and its payload if that is a JSON object.
type Observed = (RawEvent, Option<Fields>);

impl EpochStage for Watchers {
    fn run(&mut self, context: &mut EpochContext) {
        let Some(catch_up) = context.new_frame.as_ref().map(|new_frame| new_frame.catch_up) else { return };
        self.add_new_modules(context);
        if !context.state().is_in_play() {
            return;
        }
        let (mut spent, mut first_skipped) = (Cost::default(), None);
        for (index, runner) in self.runners.iter_mut().enumerate() {
            let slot = &context.modules[runner.slot];
            if !slot.can_run() || (catch_up && slot.kind == Kind::Trigger) {
                runner.skip_events(context);
                continue;
            }
            if !runner.is_awake(context) {
                continue;
            }
            let has_fuel = spent.fuel < context.options.watcher_fuel;
            let has_time = spent.wall_micros < context.options.watcher_wall_micros;
            if has_fuel && has_time {
                call(runner, context);
                spent.fuel += runner.last_cost.fuel;
                spent.wall_micros += runner.last_cost.wall_micros;
            } else {
                context.epoch.ran_late |= has_fuel;
                context.modules[runner.slot].stats.skipped += 1;
                first_skipped.get_or_insert(index);
            }
        }
        // Those that were skipped go first in the next epoch.
        self.runners.rotate_left(first_skipped.unwrap_or(0));
    }
}

impl Watchers {
    fn add_new_modules(&mut self, context: &EpochContext) {
        let slots = context.modules.slots().len();
        let new_watchers =
            (self.slots_seen..slots).filter(|&slot| context.modules[slot].kind != Kind::Behavior);
        self.runners.extend(new_watchers.map(|slot| Runner::new(slot, context)));
        self.slots_seen = slots;
    }
}

fn call(runner: &mut Runner, context: &mut EpochContext) {
    let options = CallOptions { inputs: None, layer: "", resumed: false };
    // The Runner has reported any fault.
    let Ok((events, fire)) = runner.run(context, options, accept) else { return };
    events.into_iter().for_each(|event| publish(context, runner.slot, event));
    if let Some(inputs) = fire {
        context.reflex_requests.push(ReflexRequest { trigger: runner.slot, inputs });
    }
}

fn accept(output: Output) -> Result<(Vec<Observed>, Option<String>), Fault> {
    let events = output.events.into_iter().map(|event| {
        let payload: Option<Fields> = serde_json::from_str(&event.payload).ok();
        if payload.as_ref().is_some_and(has_long_string) {
            let message = format!("a string in an event is longer than {MAX_STRING_CHARS} characters");
            return Err(Fault::new(Cause::Output, message));
        }
        Ok((event, payload))
    });
    Ok((events.collect::<Result<_, _>>()?, output.fire))
}

fn has_long_string(object: &Fields) -> bool {
    fn is_long(text: &str) -> bool {
        text.chars().nth(MAX_STRING_CHARS).is_some()
    }
    fn holds_one(value: &Value) -> bool {
        match value {
            Value::String(text) => is_long(text),
            Value::Array(items) => items.iter().any(holds_one),
            Value::Object(object) => has_long_string(object),
            _ => false,
        }
    }
    object.iter().any(|(key, value)| is_long(key) || holds_one(value))
}

fn publish(context: &mut EpochContext, slot: usize, (raw, payload): Observed) {
    let payload = match check(context, slot, &raw, payload) {
        Ok(payload) => payload,
        Err(reason) => return context.refuse(slot, RefusedOutput::Event, &raw.kind, reason),
    };
    count(&mut context.modules[slot].stats.events, &raw.kind, 1);
    let module = context.modules[slot].id.to_string();
    // The agent gets the payload one level down, where it cannot pose as a field of ccl's.
    let event = context.event(raw.kind.as_str().into());
    context.epoch.events.push(event.clone().with("module", module.as_str()).with("payload", payload.clone()));
    context
        .knowledge_mut()
        .add_event(Event { fields: payload, ..event }.with("module", module), Audience::Behaviors);
}

fn check(
    context: &mut EpochContext,
    slot: usize,
    raw: &RawEvent,
    payload: Option<Fields>,
) -> Result<Fields, &'static str> {
    let now_ms = context.now_ms();
    let slot = &mut context.modules[slot];
    let declaration = slot.loaded.module.manifest().events.get(raw.kind.as_str()).ok_or("undeclared")?;
    if !slot.event_rate_limit.take(1, MAX_EVENTS_PER_MINUTE, now_ms) {
        return Err("rate_limited");
    }
    if raw.payload.len() > MAX_PAYLOAD_BYTES {
        return Err("payload_too_large");
    }
    payload.and_then(|payload| declaration.payload.accept(payload).ok()).ok_or("invalid_payload")
}
