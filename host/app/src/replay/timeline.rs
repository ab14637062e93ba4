//! An epoch, in lines for people.

use std::io::Read;

use ccl_game::{Event, EventType, Seat};
use ccl_recording::{Entry, Reader, RecordedEpoch};
use ccl_runtime::{Command, Input};
use serde::Serialize;
use serde_json::{Value, json};

/// Some hours of play.
const MAX_LINES: usize = 200_000;
/// These exist to wake modules, or repeat what the state shows.
const HIDDEN_EVENTS: [EventType; 5] = [
    EventType::ViewChanged,
    EventType::ActivityEnded,
    EventType::TasksChanged,
    EventType::PlayersChanged,
    EventType::PlayerSpotted,
];

#[derive(Serialize)]
pub struct Line {
    pub tick: u32,
    pub what: &'static str,
    pub detail: String,
}

pub(super) fn of(reader: Reader<impl Read>, seat: Option<Seat>) -> Vec<Line> {
    let (mut tick, mut is_under_way) = (0, false);
    let lines = reader.filter(|entry| entry.seat() == seat).flat_map(|entry| {
        is_under_way =
            !matches!(entry, Entry::Begin(..)) && (is_under_way || matches!(entry, Entry::Epoch(..)));
        let told = match entry {
            Entry::Restore(..) => vec![("owner", "a new Owner took over".into())],
            Entry::Install(_, it) if is_under_way => {
                vec![("install", format!("{} {}", it.manifest.id, it.sha256))]
            }
            Entry::Remove(_, id) => vec![("remove", id.to_string())],
            Entry::Epoch(_, epoch) => {
                if let Input::Frame(frame) = &epoch.input {
                    tick = frame.state.tick;
                }
                [cause(&epoch), effects(&epoch)].concat()
            }
            _ => Vec::new(),
        };
        told.into_iter().map(move |(what, detail)| Line { tick, what, detail })
    });
    lines.take(MAX_LINES).collect()
}

/// What the Runtime was told.
pub fn cause(epoch: &RecordedEpoch) -> Vec<(&'static str, String)> {
    match &epoch.input {
        Input::Command(Command::Start(start)) => vec![("command", format!("start {}", pairs(start, &[])))],
        Input::Command(Command::Cancel { layer }) => {
            vec![("command", format!("cancel {}", layer.map_or("the top layer", |layer| layer.id())))]
        }
        Input::Frame(frame) => {
            let own = epoch.agent_actions.iter().map(|request| action_line(request, "(agent)".into()));
            own.chain(events(&frame.events)).collect()
        }
    }
}

/// What came of it.
pub fn effects(epoch: &RecordedEpoch) -> Vec<(&'static str, String)> {
    let decided = &epoch.decided;
    let logs = epoch.logs.iter().map(|(id, line)| ("log", format!("{id} {}: {}", line.level, line.message)));
    let actions = decided.actions.iter().map(|action| {
        let from =
            action.from.as_ref().map(|(layer, id)| format!("({id}, {})", layer.id())).unwrap_or_default();
        action_line(&action.request, from)
    });
    let refusals = decided
        .refusals
        .iter()
        .map(|it| ("refused", format!("{} from {}: {}", it.kind, it.module, it.reason)));
    let failure = decided.answer.clone().and_then(Result::err).map(|error| ("refused", error));
    logs.chain(events(&decided.events)).chain(actions).chain(refusals).chain(failure).collect()
}

fn action_line(request: &ccl_game::Request, from: String) -> (&'static str, String) {
    let skip = if request.action == (ccl_game::Action::Vote { seat: None }) { "skip" } else { "" };
    let parts = [request.action.kind().into(), skip.into(), pairs(request, &["action"]), from];
    ("action", parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "))
}

fn events(events: &[Event]) -> impl Iterator<Item = (&'static str, String)> {
    events.iter().filter(|event| !HIDDEN_EVENTS.contains(&event.kind)).map(|event| {
        let fields = pairs(&event.fields, &[]);
        if event.kind == EventType::ModuleFault {
            ("fault", fields)
        } else {
            ("event", format!("{} {fields}", event.kind))
        }
    })
}

/// An object's fields as `key=value`, less those that say nothing.
fn pairs(object: &impl Serialize, except: &[&str]) -> String {
    let object = json!(object);
    let fields = object.as_object().into_iter().flatten();
    let told = fields.filter(|(key, value)| {
        !except.contains(&key.as_str()) && !matches!(value, Value::Null | Value::Bool(false))
    });
    told.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
}
