//! What one seat's modules did, from its recorded epochs.

use std::collections::{BTreeMap, VecDeque};

use ccl_game::{Action, Event, EventType, Request, Seat};
use ccl_manifest::ModuleId;
use ccl_recording::RecordedEpoch;
use ccl_runtime::{Input, Mark, Outgoing, StackStatus};
use serde_json::{Value, json};

use crate::entry::{Entry, Note, NoteKind, Topic};

/// A mark stays until its module's next call, and at least this long, so that it can be seen.
const MIN_MARK_SECS: u32 = 2;
/// How many sent Actions are kept to match with refusals. The server answers long before this many more are
/// sent.
const MAX_AWAITED_ACTIONS: usize = 64;

/// In place of a module's id.
const AGENT: &str = "agent";

pub(crate) struct Inspector {
    seat: Seat,
    ticks_per_sec: u32,
    tick: u32,
    stack: Option<StackStatus>,
    drawings: BTreeMap<ModuleId, Drawing>,
    sent: VecDeque<Outgoing>,
    fuel_tick: u32,
    fuel: BTreeMap<ModuleId, u64>,
    pub entries: Vec<Entry>,
}

struct Drawing {
    tick: u32,
    marks: Vec<Mark>,
    is_stale: bool,
}

impl Inspector {
    pub fn new(seat: Seat, tick_ms: u32) -> Self {
        let (tick, stack, drawings, sent, fuel_tick, fuel, entries) = Default::default();
        let ticks_per_sec = (1000 / tick_ms.max(1)).max(1);
        Self { seat, ticks_per_sec, tick, stack, drawings, sent, fuel_tick, fuel, entries }
    }

    pub fn epoch(&mut self, epoch: &RecordedEpoch) {
        if let Input::Frame(frame) = &epoch.input {
            self.tick = frame.state.tick;
            for refused in &frame.refusals {
                let action = self.sent.iter().rfind(|action| action.id == refused.id);
                let (module, kind) =
                    action.map_or((None, "action"), |it| (sender(it), it.request.action.kind()));
                self.note(NoteKind::Refused, module, kind, json!({"reason": refused.reason, "by": "server"}));
            }
        }
        for message in &epoch.agent_messages {
            self.note(NoteKind::Model, Some(AGENT.into()), &message.role, message.text.as_str().into());
        }
        for request in &epoch.agent_actions {
            self.note(NoteKind::Action, Some(AGENT.into()), request.action.kind(), arguments(request));
        }
        self.count_fuel(epoch);
        self.draw(epoch);
        self.follow_stack(epoch.stack.clone());
        for (module, line) in &epoch.logs {
            self.note(NoteKind::Log, Some(module.to_string()), &line.level, line.message.as_str().into());
        }
        epoch.decided.events.iter().for_each(|event| self.event(event));
        epoch.decided.actions.iter().for_each(|action| self.action(action));
        for it in &epoch.decided.refusals {
            self.note(NoteKind::Refused, Some(it.module.to_string()), &it.kind, json!({"reason": it.reason}));
        }
        if let Some(Err(error)) = &epoch.decided.answer {
            self.note(NoteKind::Refused, None, "command", error.as_str().into());
        }
    }

    pub fn finish(mut self) -> Vec<Entry> {
        self.close_second();
        self.entries
    }

    fn action(&mut self, action: &Outgoing) {
        let mut detail = arguments(&action.request);
        detail["layer"] = json!(action.from.as_ref().map(|(layer, _)| layer));
        self.note(NoteKind::Action, sender(action), action.request.action.kind(), detail);
        if self.sent.len() == MAX_AWAITED_ACTIONS {
            self.sent.pop_front();
        }
        self.sent.push_back(action.clone());
    }

    fn event(&mut self, event: &Event) {
        let (kind, owner) = match &event.kind {
            EventType::ModuleFault => (NoteKind::Fault, "module"),
            EventType::BehaviorStarted | EventType::BehaviorResumed | EventType::BehaviorEnded => {
                (NoteKind::Control, "behavior")
            }
            _ if event.is_visual() => (NoteKind::Visual, "module"),
            _ => return,
        };
        let detail = event.fields.get("payload").cloned();
        let detail = detail.unwrap_or_else(|| without(event.fields.clone().into(), &[owner, "run"]));
        self.note(kind, event.text(owner).map(str::to_owned), event.kind.as_str(), detail);
    }

    fn follow_stack(&mut self, mut stack: StackStatus) {
        stack.layers.iter_mut().for_each(|job| job.remaining_secs = job.remaining_secs.map(f64::ceil));
        if self.stack.as_ref() != Some(&stack) {
            self.push(Topic::Stack(Box::new(stack.clone())));
            self.stack = Some(stack);
        }
    }

    fn draw(&mut self, epoch: &RecordedEpoch) {
        let mut has_changed = false;
        for call in &epoch.calls {
            let old = self.drawings.get_mut(&call.module);
            if !call.marks.is_empty() {
                has_changed |= old.is_none_or(|old| old.marks != call.marks);
                let drawing = Drawing { tick: self.tick, marks: call.marks.clone(), is_stale: false };
                self.drawings.insert(call.module.clone(), drawing);
            } else if let Some(old) = old {
                old.is_stale = true;
            }
        }
        let ends = epoch.decided.events.iter().filter(|event| event.kind == EventType::BehaviorEnded);
        let ended: Vec<_> = ends.filter_map(|event| event.text("behavior")).collect();
        self.drawings.retain(|module, drawing| {
            drawing.is_stale |= ended.contains(&module.as_str());
            let is_new = self.tick.saturating_sub(drawing.tick) < MIN_MARK_SECS * self.ticks_per_sec;
            let stays = is_new || !drawing.is_stale;
            has_changed |= !stays;
            stays
        });
        if has_changed {
            self.push(Topic::Marks(self.drawings.values().flat_map(|it| it.marks.clone()).collect()));
        }
    }

    /// Adds up each module's fuel for the second. Start-up calls are left out: they have their own limit,
    /// and would flatten the chart.
    fn count_fuel(&mut self, epoch: &RecordedEpoch) {
        let second = self.tick - self.tick % self.ticks_per_sec;
        if second != self.fuel_tick {
            self.close_second();
            self.fuel_tick = second;
        }
        for call in epoch.calls.iter().filter(|call| !call.is_start) {
            let used = self.fuel.entry(call.module.clone()).or_default();
            *used = used.saturating_add(call.cost.fuel);
        }
    }

    fn close_second(&mut self) {
        if !self.fuel.is_empty() {
            self.entries.push(Entry(self.fuel_tick, self.seat, Topic::Fuel(std::mem::take(&mut self.fuel))));
        }
    }

    fn note(&mut self, kind: NoteKind, module: Option<String>, title: &str, detail: Value) {
        self.push(Topic::Note(Box::new(Note { kind, module, title: title.to_owned(), detail })));
    }

    fn push(&mut self, topic: Topic) {
        self.entries.push(Entry(self.tick, self.seat, topic));
    }
}

fn arguments(request: &Request) -> Value {
    let mut arguments = without(json!(request), &["action"]);
    if request.action == (Action::Vote { seat: None }) {
        arguments["seat"] = "skip".into();
    }
    arguments
}

fn sender(action: &Outgoing) -> Option<String> {
    action.from.as_ref().map(|(_, module)| module.to_string())
}

fn without(mut object: Value, keys: &[&str]) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.retain(|key, _| !keys.contains(&key.as_str()));
    }
    object
}
