//! Runs the Perceptions and Triggers, within one budget for all of them.

use ccl_game::Event;
use ccl_game::event::Fields;
use ccl_manifest::Kind;
use serde_json::Value;

use crate::control::ReflexRequest;
use crate::journal::Audience;
use crate::runner::{Runner, Setting};
use crate::runtime::{EpochPlugin, Pass, Refusable};
use crate::stats::count;
use crate::{Cause, Fault, Output, RawEvent};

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

impl EpochPlugin for Watchers {
    fn run(&mut self, pass: &mut Pass) {
        let Some(catch_up) = pass.arrival.as_ref().map(|arrival| arrival.catch_up) else { return };
        for slot in std::mem::replace(&mut self.slots_seen, pass.roster.slots().len())..self.slots_seen {
            if pass.roster[slot].kind != Kind::Behavior {
                self.runners.push(Runner::new(slot, pass));
            }
        }
        if !pass.state().is_in_play() {
            return;
        }
        let (mut fuel, mut wall_micros, mut first_skipped) = (0, 0, None);
        for (index, runner) in self.runners.iter_mut().enumerate() {
            let slot = &pass.roster[runner.slot];
            if !slot.can_run() || (catch_up && slot.kind == Kind::Trigger) {
                runner.skip_events(pass);
            } else if !runner.is_awake(pass) {
            } else if fuel >= pass.options.watcher_fuel || wall_micros >= pass.options.watcher_wall_micros {
                pass.epoch.ran_late |= fuel < pass.options.watcher_fuel;
                pass.roster[runner.slot].stats.skipped += 1;
                first_skipped.get_or_insert(index);
            } else {
                let setting = Setting { inputs: None, layer: "", resumed: false };
                let result = runner.run(pass, setting, accept);
                fuel += runner.last_cost.fuel;
                wall_micros += runner.last_cost.wall_micros;
                if let Ok((events, fire)) = result {
                    events.into_iter().for_each(|event| publish(pass, runner.slot, event));
                    pass.reflex_requests
                        .extend(fire.map(|inputs| ReflexRequest { trigger: runner.slot, inputs }));
                }
            }
        }
        self.runners.rotate_left(first_skipped.unwrap_or(0));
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

fn publish(pass: &mut Pass, slot: usize, (raw, payload): Observed) {
    let payload = match check(pass, slot, &raw, payload) {
        Ok(payload) => payload,
        Err(reason) => return pass.refuse(slot, Refusable::Event, &raw.kind, reason),
    };
    count(&mut pass.roster[slot].stats.events, &raw.kind, 1);
    let module = pass.roster[slot].id.to_string();
    // The agent gets the payload one level down, where it cannot pose as a field of ccl's.
    let event = pass.event(raw.kind.as_str().into());
    pass.epoch.events.push(event.clone().with("module", module.as_str()).with("payload", payload.clone()));
    pass.knowledge_mut().note(Event { fields: payload, ..event }.with("module", module), Audience::Behaviors);
}

fn check(
    pass: &mut Pass,
    slot: usize,
    raw: &RawEvent,
    payload: Option<Fields>,
) -> Result<Fields, &'static str> {
    let now_ms = pass.now_ms();
    let slot = &mut pass.roster[slot];
    let declaration = slot.loaded.module.manifest().events.get(raw.kind.as_str()).ok_or("undeclared")?;
    if !slot.event_allowance.take(1, MAX_EVENTS_PER_MINUTE, now_ms) {
        return Err("rate_limited");
    }
    if raw.payload.len() > MAX_PAYLOAD_BYTES {
        return Err("payload_too_large");
    }
    payload.and_then(|payload| declaration.payload.accept(payload).ok()).ok_or("invalid_payload")
}
