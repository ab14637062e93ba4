//! What happened to seat 1, in the words of a scenario's `expect` and `never`.

use std::fmt;

use ccl_game::event::{Fields, VISUAL_PREFIX};
use ccl_game::{Event, EventType, Name, Permission, Seat};
use ccl_manifest::ModuleId;
use ccl_runtime::{Epoch, Refusal, Runtime};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Observer, Scenario};

/// The seat of the module under test.
pub const TESTED_SEAT: Seat = 1;
const SUBJECTS: [&str; 4] = ["action", "event", "reflex", "enters"];
/// How many facts are shown in place of one that was expected.
const MAX_FACTS_SHOWN: usize = 8;

/// A fact, or some of its fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Fields")]
pub struct Pattern(Fields);

/// Follows a scenario's game, and judges it.
pub struct ScenarioCheck<'scenario> {
    scenario: &'scenario Scenario,
    /// How many of `expect` have happened.
    met: usize,
    /// Since the last of those: the facts that are most like the next.
    instead: Vec<Pattern>,
    forbidden: Option<(u32, Pattern)>,
    room: Option<Name>,
}

impl TryFrom<Fields> for Pattern {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let pattern = Self(fields);
        // A misspelt Action in `never` would pass for ever.
        let is_action =
            |name: &Value| name == "stop" || name == "skip" || Permission::deserialize(name).is_ok();
        match pattern.subject() {
            Some("action") if !is_action(&pattern.0["action"]) => {
                Err(format!("there is no Action {}", pattern.0["action"]))
            }
            Some("reflex") if ModuleId::deserialize(&pattern.0["reflex"]).is_err() => {
                Err(format!("`reflex` takes a whole id, such as \"ccl/flee\", not {}", pattern.0["reflex"]))
            }
            Some(_) => Ok(pattern),
            None => Err(format!("it needs one of these keys: {}", SUBJECTS.join(", "))),
        }
    }
}

impl Pattern {
    /// `action_refused` has an `action` too, so an event is known by its own key.
    fn subject(&self) -> Option<&'static str> {
        ["event"].into_iter().chain(SUBJECTS).find(|key| self.0.contains_key(*key))
    }

    /// The room that it names, if it is an `enters`.
    pub(crate) fn room(&self) -> Option<&Value> {
        self.0.get("enters")
    }

    fn matches(&self, fact: &Self) -> bool {
        self.subject() == fact.subject() && has_fields(&fact.0, &self.0)
    }
}

fn has_fields(fact: &Fields, wanted: &Fields) -> bool {
    wanted.iter().all(|(key, wanted)| fact.get(key).is_some_and(|value| fits(value, wanted)))
}

fn fits(value: &Value, wanted: &Value) -> bool {
    match (value, wanted) {
        (Value::Object(value), Value::Object(wanted)) => has_fields(value, wanted),
        (Value::Number(value), Value::Number(wanted)) => value.as_f64() == wanted.as_f64(),
        _ => value == wanted,
    }
}

/// As it would be written in a scenario.
impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| {
            format!("{key} = {}", toml::Value::try_from(value).map_or(value.to_string(), |it| it.to_string()))
        });
        write!(formatter, "{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
    }
}

impl<'scenario> ScenarioCheck<'scenario> {
    pub fn new(scenario: &'scenario Scenario) -> Self {
        Self { scenario, met: 0, instead: Vec::new(), forbidden: None, room: None }
    }

    /// What went against the scenario, if anything did.
    pub fn complaint(&self) -> Option<String> {
        if let Some((tick, fact)) = &self.forbidden {
            return Some(format!("at tick {tick} came {fact}, which `never` forbids"));
        }
        let missing = self.scenario.expect.get(self.met)?;
        let instead: String = self.instead.iter().map(|fact| format!("\n  {fact}")).collect();
        let instead = if instead.is_empty() { " nothing like it".into() } else { format!(":{instead}") };
        Some(format!("expected {missing}, and saw{instead}"))
    }

    fn see(&mut self, tick: u32, fact: Value) {
        let Value::Object(fields) = fact else { return };
        let fact = Pattern(fields);
        if self.forbidden.is_none() && self.scenario.never.iter().any(|pattern| pattern.matches(&fact)) {
            self.forbidden = Some((tick, fact.clone()));
        }
        let Some(next) = self.scenario.expect.get(self.met) else { return };
        let is_alike = next.subject() == fact.subject() && next.0.get("event") == fact.0.get("event");
        if next.matches(&fact) {
            self.met += 1;
            self.instead.clear();
        } else if is_alike && self.instead.len() < MAX_FACTS_SHOWN {
            self.instead.push(fact);
        }
    }

    fn see_event(&mut self, event: &Event, runtime: &Runtime) {
        let mut fact = Fields::from_iter([("event".into(), event.kind.as_str().into())]);
        fact.extend(event.fields.clone());
        self.see(event.tick, fact.into());
        if event.kind == EventType::BehaviorStarted && event.text("layer") == Some("reflex") {
            // A reflex that ends with its first decision has left the stack already.
            let job = runtime.stack().layers.into_iter().find(|job| event.fields["run"] == job.run);
            let inputs = job.map(|job| job.inputs);
            self.see(event.tick, json!({"reflex": event.text("behavior"), "inputs": inputs}));
        }
    }
}

impl Observer for ScenarioCheck<'_> {
    fn epoch(&mut self, seat: Seat, epoch: &Epoch, runtime: &Runtime) {
        let Some(state) = runtime.state().filter(|_| seat == TESTED_SEAT) else { return };
        if self.room.replace(state.you.room.clone()).is_some_and(|room| room != state.you.room) {
            self.see(state.tick, json!({"enters": state.you.room}));
        }
        epoch.events.iter().for_each(|event| self.see_event(event, runtime));
        epoch.actions.iter().for_each(|action| self.see(state.tick, json!(action.request)));
        epoch.refusals.iter().for_each(|refusal| self.see(state.tick, as_event(refusal)));
    }
}

/// A refusal is an event for its module alone, so it is not among the epoch's.
fn as_event(Refusal { kind, reason, .. }: &Refusal) -> Value {
    let what = match kind {
        _ if kind.contains('/') => "reflex",
        _ if kind.starts_with(VISUAL_PREFIX) || reason == "undeclared" => "event",
        _ => "action",
    };
    // The payload of `event_refused` names its event as `event`, which here is the subject.
    let key = if what == "event" { "type" } else { what };
    json!({"event": format!("{what}_refused"), key: kind, "reason": reason})
}
