//! Each event type's delivery class, urgency and hint.

use ccl_game::{Event, EventType, Seat};
use ccl_manifest::{Delivery, Urgency};
use ccl_store::{Class, NewEvent, Source};
use serde_json::Value;

/// Gives an event its delivery class, unless a Perception made it. `own_seat` is `None` outside a game.
pub fn classify(event: Event, source: Source, own_seat: Option<Seat>) -> NewEvent {
    let class = match &event.kind {
        EventType::PlayerSpotted | EventType::ViewChanged | EventType::ActivityEnded => Class::Internal,
        EventType::Noise
        | EventType::VoteCast
        | EventType::TaskAssigned
        | EventType::ActionSent
        | EventType::ActionRefused
        | EventType::EventRefused => Class::EventsOnly,
        EventType::WanderingSpeech | EventType::MeetingSpeech
            if own_seat.is_some() && event.seat("speaker_seat") == own_seat =>
        {
            Class::EventsOnly
        }
        EventType::BehaviorStarted | EventType::BehaviorResumed | EventType::BehaviorEnded
            if event.text("layer") == Some("fallback") =>
        {
            Class::EventsOnly
        }
        _ if is_turn(&event) && is_marked_expired(&event) => Class::Ordinary,
        EventType::SpeechYourTurn
        | EventType::VotePhaseStart
        | EventType::EmergencyStarted
        | EventType::OctopusTimeStart
        | EventType::YouDied
        | EventType::GameOver => Class::Deadline,
        EventType::Kill
        | EventType::MeetingStart
        | EventType::MeetingEnded
        | EventType::BehaviorEnded
        | EventType::TriggerPaused
        | EventType::GameStarted
        | EventType::RoleAssigned
        | EventType::CrabTeammates
        | EventType::RoomJoined
        | EventType::OwnerRejoined
        | EventType::GameSettled
        | EventType::GameQuit
        | EventType::Notice => Class::Immediate,
        EventType::WanderingSpeech
        | EventType::MeetingSpeech
        | EventType::TaskCompleted
        | EventType::TaskSabotaged
        | EventType::TasksChanged
        | EventType::PlayersChanged
        | EventType::EmergencyResolved
        | EventType::WinBlockedByOctopus
        | EventType::OctopusTimeWin
        | EventType::BehaviorStarted
        | EventType::BehaviorResumed
        | EventType::ModuleFault
        | EventType::QueueJoined
        | EventType::RoomChanged
        | EventType::ConnectionLost
        | EventType::ConnectionRestored
        | EventType::EventGap => Class::Ordinary,
        // Nothing is known of a new type, not even how often it comes.
        _ => Class::Spatial,
    };
    NewEvent { event, source, class }
}

/// Gives a Perception's event, which has a `module` field, the class that its manifest declares.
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
    matches!(event.kind, EventType::SpeechYourTurn | EventType::VotePhaseStart)
}

pub(crate) fn is_marked_expired(event: &Event) -> bool {
    event.fields.get("expired") == Some(&Value::Bool(true))
}

/// The next step for an event, if it has one. A hint is fixed text, so nothing that a player or a module
/// wrote can be in one.
pub(crate) fn hint(event: &Event) -> Option<&'static str> {
    Some(match &event.kind {
        _ if is_turn(event) && is_marked_expired(event) => "This has passed; do not act on it.",
        EventType::SpeechYourTurn => "Read `ccl brief`, then run `ccl speak TEXT`.",
        EventType::VotePhaseStart => "Run `ccl vote SEAT` or `ccl vote skip`.",
        EventType::MeetingStart => "Read `ccl brief` before your turn.",
        EventType::YouDied => "Listen on, or leave with `ccl game quit`.",
        EventType::ModuleFault => "Run `ccl behavior status` to see what is in control.",
        EventType::TriggerPaused => "It may fire again later. `ccl trigger disable ID` stops it for good.",
        EventType::EventGap => "Run `ccl peek` for the present state.",
        _ => return None,
    })
}
