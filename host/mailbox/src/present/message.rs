//! An event in a sentence or two.

use ccl_game::{Event, EventType};
use serde_json::Value;

use super::{is_word, quoted, safe_json};
use crate::catalog::{hint, is_marked_expired};

/// The message, and whether it says all that the event does.
pub(crate) fn message(event: &Event) -> (String, bool) {
    let fields = Fields(event, Style::Json);
    let (text, is_whole) = match fields.whole() {
        Some(text) => (text, true),
        None => (fields.summary(), false),
    };
    (hint(event).map_or_else(|| text.clone(), |hint| format!("{text} {hint}")), is_whole)
}

/// The same with no hint, and with no JSON in it, for a reader that gets each sentence as a string of its own.
pub(crate) fn sentence(event: &Event) -> String {
    let fields = Fields(event, Style::Words);
    fields.whole().unwrap_or_else(|| fields.summary())
}

struct Fields<'a>(&'a Event, Style);

/// How someone else's text or data is written into a sentence.
#[derive(Clone, Copy)]
enum Style {
    Json,
    Words,
}

impl Fields<'_> {
    fn whole(&self) -> Option<String> {
        self.wandering().or_else(|| self.meeting()).or_else(|| self.control()).or_else(|| self.connection())
    }

    fn value(&self, value: &Value) -> String {
        match self.1 {
            Style::Json => plain(value),
            Style::Words => in_words(value),
        }
    }

    fn wandering(&self) -> Option<String> {
        let word = |key| self.word(key);
        Some(match &self.0.kind {
            EventType::GameStarted => format!("The game has started. You are seat {}.", word("seat")),
            EventType::CrabTeammates => format!("Your fellow crabs: {}.", self.players("teammates")?),
            EventType::Kill => format!(
                "Kill: {} killed {} in {}.",
                self.player("killer")?,
                self.player("victim")?,
                word("room")
            ),
            EventType::YouDied => match self.player("killer") {
                Some(killer) => format!("You died: killed by {killer}."),
                None => format!("You died: {}.", word("cause")),
            },
            EventType::WanderingSpeech => {
                format!("Nearby, {} says: {}", self.player("speaker")?, self.text("text")?)
            }
            EventType::EmergencyStarted => {
                format!("Emergency{}: {} in {}.", self.time_left(), word("task_name"), word("room"))
            }
            EventType::EmergencyResolved => "The emergency is over.".into(),
            EventType::OctopusTimeStart => format!("Octopus Time{}. Nobody can report.", self.time_left()),
            EventType::OctopusTimeWin => "The octopus has survived Octopus Time.".into(),
            EventType::WinBlockedByOctopus => {
                format!("The octopus lives, and blocks a {} win.", word("blocked_winner"))
            }
            _ if self.0.is_visual() => {
                let payload = self.0.fields.iter().filter(|(key, _)| *key != "module");
                let payload = self.value(&payload.map(|(key, value)| (key, value.clone())).collect());
                match self.1 {
                    Style::Json => format!("Module {} reports: {payload}", word("module")),
                    Style::Words => format!("{}: {payload}.", in_words(&self.0.kind.as_str().into())),
                }
            }
            _ => return None,
        })
    }

    fn meeting(&self) -> Option<String> {
        Some(match &self.0.kind {
            EventType::MeetingStart => format!(
                "Meeting: {} reported the body of {} in {}. Dead: {}. Order: {}.",
                self.player("reporter")?,
                self.player("victim")?,
                self.word("room"),
                self.players("dead")?,
                self.players("speaking_order")?,
            ),
            EventType::MeetingSpeech => {
                format!("Speech by {}: {}", self.player("speaker")?, self.text("text")?)
            }
            EventType::SpeechYourTurn if is_marked_expired(self.0) => {
                "Your turn to speak has expired.".into()
            }
            EventType::SpeechYourTurn => format!("Your turn to speak{}.", self.time_left()),
            EventType::VotePhaseStart if is_marked_expired(self.0) => "The vote has expired.".into(),
            EventType::VotePhaseStart => format!("The vote is open{}.", self.time_left()),
            EventType::MeetingEnded => {
                let tally = self.0.fields.get("tally_seats")?.as_object()?;
                let votes = tally.iter().map(|(target, count)| match target.parse::<u32>() {
                    Ok(seat) => format!("{} for seat {seat}", plain(count)),
                    Err(_) => format!("{} to skip", plain(count)),
                });
                let exiled = self.player("exiled").unwrap_or_else(|| "nobody".into());
                format!("The meeting exiled {exiled}. Votes: {}.", listed(votes))
            }
            _ => return None,
        })
    }

    fn control(&self) -> Option<String> {
        let word = |key| self.word(key);
        let behavior = || {
            format!(
                "Behavior {} ({}{})",
                word("behavior"),
                word("layer"),
                self.extra(", trigger ", "trigger")
            )
        };
        Some(match &self.0.kind {
            EventType::BehaviorStarted => format!("{} started.", behavior()),
            EventType::BehaviorResumed => format!("{} has control again.", behavior()),
            EventType::BehaviorEnded => format!(
                "{} ended: {}.{}{}{}",
                behavior(),
                word("status"),
                self.extra(" Its reason: ", "reason"),
                self.extra(" Its result: ", "result"),
                self.extra(" It was interrupted by the Trigger ", "interrupted_by"),
            ),
            EventType::TriggerPaused => format!("Trigger {} is paused: {}.", word("trigger"), word("reason")),
            EventType::ModuleFault => format!(
                "Module {} faulted ({}){}.{}{}.",
                word("module"),
                word("cause"),
                if self.0.fields.get("quarantined") == Some(&true.into()) {
                    " and is quarantined"
                } else {
                    ""
                },
                self.extra(" Its message: ", "message"),
                self.extra(" at ", "at"),
            ),
            _ => return None,
        })
    }

    fn connection(&self) -> Option<String> {
        let word = |key| self.word(key);
        Some(match &self.0.kind {
            EventType::QueueJoined => "You are in the queue for a match.".into(),
            EventType::RoomJoined => {
                let owned =
                    if self.0.fields.get("is_owner") == Some(&true.into()) { ", which you own" } else { "" };
                format!("You are in room {}{owned}{}.", word("code"), self.extra("; training mode ", "mode"))
            }
            EventType::RoomChanged => {
                let players = self.0.number("players").unwrap_or(self.0.list("players").len() as f64);
                format!("Room {} has {players} of {} players.", word("code"), word("seats"))
            }
            EventType::OwnerRejoined => format!("You are back in the game, in phase {}.", word("phase")),
            EventType::ConnectionLost => "The connection is lost; reconnecting.".into(),
            EventType::ConnectionRestored => "The connection is back.".into(),
            EventType::EventGap => "Some events were missed while disconnected.".into(),
            EventType::GameSettled => format!(
                "Settled: you {}. Beans {:+}, rating {:+}.",
                if self.0.fields.get("you_won")?.as_bool()? { "won" } else { "did not win" },
                self.0.number("beans_change")?,
                self.0.number("elo_change")?,
            ),
            EventType::GameQuit => "You have left.".into(),
            EventType::Notice => format!("Notice {}: {}", word("code"), self.text("message")?),
            _ => return None,
        })
    }

    /// A short message for a list event, an unknown type, or a known one without the fields that its
    /// sentence needs.
    fn summary(&self) -> String {
        let word = |key| self.word(key);
        match &self.0.kind {
            EventType::RoleAssigned => format!("Your role is {} ({}).", word("role"), word("faction")),
            EventType::TaskCompleted => format!("You completed {}.", word("task_name")),
            EventType::TaskSabotaged => format!("You sabotaged {}; the alarm is ready.", word("task_name")),
            EventType::TasksChanged => "Your tasks have changed.".into(),
            EventType::PlayersChanged => {
                let dead = self.0.list("changes").iter().filter(|player| player["is_alive"] == false);
                match dead.map(|player| format!("seat {}", plain(&player["seat"]))).collect::<Vec<_>>() {
                    dead if dead.is_empty() => "The list of players is ready.".into(),
                    dead => format!("Now known to be dead: {}.", dead.join(", ")),
                }
            }
            EventType::GameOver => format!("Game over. Winner: {} ({}).", word("winner"), word("reason")),
            kind => format!("Event {} arrived.", plain(&kind.as_str().into())),
        }
    }

    fn word(&self, key: &str) -> String {
        self.0.fields.get(key).map_or_else(|| "unknown".into(), |value| self.value(value))
    }

    fn text(&self, key: &str) -> Option<String> {
        self.0.text(key).map(match self.1 {
            Style::Json => quoted,
            Style::Words => in_quotes,
        })
    }

    fn extra(&self, label: &str, key: &str) -> String {
        let value = self.0.fields.get(key).filter(|value| !value.is_null());
        value.map(|value| format!("{label}{}", self.value(value))).unwrap_or_default()
    }

    fn time_left(&self) -> String {
        self.0.number("remaining_secs").map(|secs| format!(", {} s left", secs.floor())).unwrap_or_default()
    }

    fn player(&self, key: &str) -> Option<String> {
        let seat = self.0.seat(&format!("{key}_seat")).map(|seat| format!("seat {seat}"));
        seat.or_else(|| self.text(key).map(|name| format!("player {name}")))
    }

    fn players(&self, key: &str) -> Option<String> {
        let seats = self.0.fields.get(&format!("{key}_seats"))?.as_array()?;
        let label = ["", "seat ", "seats "][seats.len().min(2)];
        Some(format!("{label}{}", listed(seats.iter().map(plain))))
    }
}

/// An identifier as it is, and anything else as escaped JSON.
fn plain(value: &Value) -> String {
    value.as_str().filter(|text| is_word(text)).map_or_else(|| safe_json(value), str::to_owned)
}

fn in_words(value: &Value) -> String {
    match value {
        Value::String(text) if is_word(text) => text.clone(),
        Value::String(text) => in_quotes(text),
        Value::Array(items) => format!("({})", listed(items.iter().map(in_words))),
        Value::Object(fields) => listed(
            fields
                .iter()
                .map(|(key, value)| format!("{} {}", in_words(&key.as_str().into()), in_words(value))),
        ),
        Value::Null => "none".into(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// The text cannot close these quotes, and they need no escape in JSON.
fn in_quotes(text: &str) -> String {
    format!("“{}”", text.replace(['“', '”', '"'], "'"))
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.reduce(|list, item| format!("{list}, {item}")).unwrap_or_else(|| "none".into())
}
