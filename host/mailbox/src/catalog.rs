//! Each event type's delivery class, urgency and hint.

use ccl_game::{Event, Seat};
use ccl_manifest::{Delivery, Urgency};
use ccl_store::{Class, NewEvent, Source};
use serde_json::Value;

/// Readies any event but a Perception's for a commit. `own_seat` is none outside a game.
pub fn classify(event: Event, source: Source, own_seat: Option<Seat>) -> NewEvent {
    let class = match event.kind.as_str() {
        "player_spotted" | "view_changed" | "activity_ended" => Class::Internal,
        "noise" | "vote_cast" | "task_assigned" | "action_sent" | "action_refused" | "event_refused" => {
            Class::EventsOnly
        }
        "wandering_speech" | "meeting_speech"
            if own_seat.is_some() && event.seat("speaker_seat") == own_seat =>
        {
            Class::EventsOnly
        }
        "behavior_started" | "behavior_resumed" | "behavior_ended"
            if event.text("layer") == Some("fallback") =>
        {
            Class::EventsOnly
        }
        _ if is_turn(&event) && is_marked_expired(&event) => Class::Ordinary,
        "speech_your_turn" | "vote_phase_start" | "emergency_started" | "octopus_time_start" | "you_died"
        | "game_over" => Class::Deadline,
        "kill" | "meeting_start" | "meeting_ended" | "behavior_ended" | "game_started" | "role_assigned"
        | "crab_teammates" | "room_joined" | "owner_rejoined" | "game_settled" | "game_quit" | "notice" => {
            Class::Immediate
        }
        "wandering_speech"
        | "meeting_speech"
        | "task_completed"
        | "task_sabotaged"
        | "tasks_changed"
        | "players_changed"
        | "emergency_resolved"
        | "win_blocked_by_octopus"
        | "octopus_time_win"
        | "behavior_started"
        | "behavior_resumed"
        | "module_fault"
        | "queue_joined"
        | "room_changed"
        | "connection_lost"
        | "connection_restored"
        | "event_gap" => Class::Ordinary,
        // Nothing is known of a new type, not even how often it comes.
        _ => Class::Spatial,
    };
    NewEvent { event, source, class }
}

/// Readies a Perception's event, which has a `module` field, with what its manifest declares.
pub fn classify_visual(event: Event, delivery: Delivery, urgency: Urgency) -> NewEvent {
    let class = match (delivery, urgency) {
        (Delivery::InternalOnly, _) => Class::Internal,
        (Delivery::EventsOnly, _) => Class::EventsOnly,
        (Delivery::MonitorAndEvents, Urgency::Spatial) => Class::Spatial,
        (Delivery::MonitorAndEvents, Urgency::Key) => Class::Key,
    };
    NewEvent { event, source: Source::Module, class }
}

pub(crate) fn is_turn(event: &Event) -> bool {
    matches!(event.kind.as_str(), "speech_your_turn" | "vote_phase_start")
}

pub(crate) fn is_marked_expired(event: &Event) -> bool {
    event.fields.get("expired") == Some(&Value::Bool(true))
}

/// A hint is fixed text, so nothing that a player or a module wrote can be in one.
pub(crate) fn hint(event: &Event) -> Option<&'static str> {
    Some(match event.kind.as_str() {
        _ if is_turn(event) && is_marked_expired(event) => "This has passed; do not act on it.",
        "speech_your_turn" => "Read `ccl brief`, then run `ccl speak TEXT`.",
        "vote_phase_start" => "Run `ccl vote SEAT` or `ccl vote skip`.",
        "meeting_start" => "Read `ccl brief` before your turn.",
        "you_died" => "Listen on, or leave with `ccl game quit`.",
        "module_fault" => "Run `ccl behavior status` to see what is in control.",
        "event_gap" => "Run `ccl peek` for the present state.",
        _ => return None,
    })
}
