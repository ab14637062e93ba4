//! An epoch, in lines for people.

use std::io::Read;

use ccl_game::{Event, Seat};
use ccl_recording::{Entry, Moment, Reader};
use ccl_runtime::{Command, Input};
use serde::Serialize;
use serde_json::{Value, json};

use super::outline::Outline;
use crate::text::{plain, table};

/// Some hours of play.
const MAX_LINES: usize = 200_000;
const MAX_DETAIL_CHARS: usize = 400;
/// These exist to wake modules, or repeat what the state shows.
const UNTOLD_EVENTS: [&str; 5] =
    ["view_changed", "activity_ended", "tasks_changed", "players_changed", "player_spotted"];

#[derive(Serialize)]
pub struct Line {
    tick: u32,
    what: &'static str,
    detail: String,
}

pub fn of(reader: Reader<impl Read>, seat: Option<Seat>) -> Vec<Line> {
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
            Entry::Epoch(_, moment) => {
                if let Input::Frame(frame) = &moment.input {
                    tick = frame.state.tick;
                }
                [cause(&moment), effects(&moment)].concat()
            }
            _ => Vec::new(),
        };
        told.into_iter().map(move |(what, detail)| Line { tick, what, detail })
    });
    lines.take(MAX_LINES).collect()
}

pub fn describe(lines: &[Line], outline: &Outline) -> String {
    let row = |line: &Line| {
        [outline.clock(line.tick), line.tick.to_string(), line.what.into(), shown(&line.detail)]
    };
    table([">time", ">tick", "what", "detail"], lines.iter().map(row))
}

pub fn shown(detail: &str) -> String {
    let cut = if detail.chars().nth(MAX_DETAIL_CHARS).is_some() { "…" } else { "" };
    plain(&detail.chars().take(MAX_DETAIL_CHARS).collect::<String>()) + cut
}

/// What the Runtime was told.
pub fn cause(moment: &Moment) -> Vec<(&'static str, String)> {
    match &moment.input {
        Input::Command(Command::Start(start)) => vec![("command", format!("start {}", pairs(start, &[])))],
        Input::Command(Command::Cancel { layer }) => {
            vec![("command", format!("cancel {}", layer.map_or("the top layer", |layer| layer.id())))]
        }
        Input::Frame(frame) => events(&frame.events).collect(),
    }
}

/// What came of it.
pub fn effects(moment: &Moment) -> Vec<(&'static str, String)> {
    let decided = &moment.decided;
    let logs = moment.logs.iter().map(|(id, line)| ("log", format!("{id} {}: {}", line.level, line.message)));
    let actions = decided.actions.iter().map(|action| {
        let from =
            action.from.as_ref().map(|(layer, id)| format!("({id}, {})", layer.id())).unwrap_or_default();
        let parts = [action.request.action.kind().into(), pairs(&action.request, &["action"]), from];
        ("action", parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "))
    });
    let refusals = decided
        .refusals
        .iter()
        .map(|it| ("refused", format!("{} from {}: {}", it.kind, it.module, it.reason)));
    let failure = decided.answer.clone().and_then(Result::err).map(|error| ("refused", error));
    logs.chain(events(&decided.events)).chain(actions).chain(refusals).chain(failure).collect()
}

fn events(events: &[Event]) -> impl Iterator<Item = (&'static str, String)> {
    events.iter().filter(|event| !UNTOLD_EVENTS.contains(&event.kind.as_str())).map(|event| {
        let fields = pairs(&event.fields, &[]);
        if event.kind == "module_fault" {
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
