//! A meeting's turn for an agent that only speaks and votes: what bears on that, with nothing said twice.

use std::collections::BTreeMap;

use ccl_game::EventType;
use serde_json::{Value, json};

use crate::inbox::Batch;

/// These are in every turn, so that the newest message says who the agent is and what it saw done.
const ALWAYS: [&str; 4] = ["you", "teammate_seats", "dead_seats", "kills_seen"];

/// The turn's JSON. `told` is the last brief that the agent has in its conversation.
pub(super) fn data(batch: &Batch, brief: &Value, told: Option<&Value>) -> Value {
    let (now, before) = (round(brief), told.map(round).unwrap_or_default());
    let always = ALWAYS.into_iter().map(|key| (key, brief[key].clone()));
    let changed = now.into_iter().filter(|field| !before.contains(field) && !is_empty(&field.1));
    let mut short: Value = always.chain(changed).collect();
    short["meetings"] = meetings(brief, told.unwrap_or(&Value::Null));

    let (you, meeting) = (&batch.state["you"], &batch.state["meeting"]);
    let state = json!({
        "you": {"seat": you["seat"], "role": you["role"]},
        "meeting": {"sub_phase": meeting["sub_phase"], "alive_players": meeting["alive_players"]},
    });
    let events: Value = batch.events.iter().filter_map(event).collect();
    json!({"schema": "ccl.turn.v1", "events": events, "state": state, "brief": short})
}

/// What the brief says of the newest round of wandering.
fn round(brief: &Value) -> Vec<(&'static str, Value)> {
    let saw = list(&brief["players_seen"])
        .iter()
        .map(|player| (player["seat"].to_string(), stays(&player["seen"])));
    let whole = ["bodies_seen", "overheard", "task_progress"].map(|key| (key, brief[key].clone()));
    [("went", stays(&brief["route"])), ("saw", saw.collect())].into_iter().chain(whole).collect()
}

/// Such as `lab 12-30, medbay 34-40`.
fn stays(stays: &Value) -> Value {
    let stay = |it: &Value| {
        format!("{} {}-{}", it["room"].as_str().unwrap_or_default(), it["from_secs"], it["to_secs"])
    };
    Vec::from_iter(list(stays).iter().map(stay)).join(", ").into()
}

/// Each meeting that has news, with only its new speeches.
fn meetings(brief: &Value, told: &Value) -> Value {
    let news = list(&brief["meetings"]).iter().enumerate().filter_map(|(index, meeting)| {
        let known = &told["meetings"][index];
        if known.get("tally_seats").is_some() {
            return None;
        }
        let mut fields = meeting.as_object()?.clone();
        fields.retain(|key, _| !["speaking_order_seats", "voted_seats"].contains(&key.as_str()));
        if let Some(Value::Array(speeches)) = fields.get_mut("speeches") {
            speeches.drain(..list(&known["speeches"]).len().min(speeches.len()));
        }
        Some(Value::from(fields))
    });
    news.collect()
}

/// The brief covers the game's own events, apart from a few. It knows nothing of a Perception's.
fn event(event: &Value) -> Option<Value> {
    const COVERED_PERCEPTIONS: [&str; 1] = ["ccl/sightings"];
    let kind = event["type"].as_str()?;
    let is_own_module = |module| !COVERED_PERCEPTIONS.contains(&module);
    let is_kept = match kind.into() {
        _ if event["expired"] == true => false,
        EventType::SpeechYourTurn
        | EventType::VotePhaseStart
        | EventType::EmergencyStarted
        | EventType::WinBlockedByOctopus => return Some(json!({ "type": kind })),
        _ => kind.starts_with("visual.") && event["module"].as_str().is_some_and(is_own_module),
    };
    let fields = BTreeMap::from(["type", "payload"].map(|key| (key, &event[key])));
    is_kept.then(|| json!(fields))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn is_empty(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty)
}
