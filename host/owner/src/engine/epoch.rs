//! Splits an epoch's output into events for the store, answers to commands, and log lines.

use ccl_game::{Event, EventType, Seat};
use ccl_manifest::EventDeclaration;
use ccl_runtime::Epoch;
use ccl_store::{GameId, NewEvent, Source};
use serde_json::Value;

use crate::LoggedLine;

pub(super) fn runtime_event(event: Event) -> NewEvent {
    ccl_mailbox::classify(event, Source::Runtime, None)
}

/// `declaration_of` gives the manifest's declaration of an event, if a Perception made it.
pub fn classified<'manifest>(
    epoch: Epoch,
    own_seat: Option<Seat>,
    declaration_of: impl Fn(&Event) -> Option<&'manifest EventDeclaration>,
) -> impl Iterator<Item = NewEvent> {
    epoch.events.into_iter().enumerate().map(move |(index, event)| {
        if index < epoch.server_events {
            return ccl_mailbox::classify(event, Source::Server, own_seat);
        }
        match declaration_of(&event) {
            Some(declared) => ccl_mailbox::classify_visual(event, declared.delivery, declared.urgency),
            None => runtime_event(event),
        }
    })
}

/// The events that the Runtime made. A server cannot forge one of these.
fn own_events(epoch: &Epoch) -> &[Event] {
    &epoch.events[epoch.server_events..]
}

/// The fields of the event that tells of a run's start or end.
pub fn run_event_fields(epoch: &Epoch, kind: EventType, run: u32) -> Option<Value> {
    let is_wanted = |event: &&Event| event.kind == kind && event.number("run") == Some(run.into());
    own_events(epoch).iter().find(is_wanted).map(|event| event.fields.clone().into())
}

pub(super) fn module_log(epoch: &Epoch, game: GameId, tick: u32) -> Vec<LoggedLine> {
    let line = |module: &str, level: &str, message| LoggedLine {
        game,
        tick,
        module: module.into(),
        level: level.into(),
        message,
    };
    let logged = epoch.logs.iter().map(|(module, it)| line(module, &it.level, it.message.clone()));
    let refused =
        epoch.refusals.iter().map(|it| line(&it.module, "refused", format!("{}: {}", it.kind, it.reason)));
    let faults = own_events(epoch).iter().filter(|event| event.kind == EventType::ModuleFault).map(|fault| {
        let text = |key| fault.text(key).unwrap_or_default();
        let place = fault.text("at").map(|at| format!(" (at {at})")).unwrap_or_default();
        line(text("module"), "fault", format!("{}: {}{place}", text("cause"), text("message")))
    });
    logged.chain(refused).chain(faults).collect()
}
