use ccl_game::{Event, EventType};
use serde_json::{Value, json};

/// Earlier meetings keep their report and tally, and lose their speeches.
const MEETINGS_WITH_SPEECHES: usize = 2;

/// Summarizes each meeting, oldest first. The last is the one in progress, if any is.
pub(super) fn summarize(events: &[Event], secs: impl Fn(u32) -> u64) -> Value {
    let all = events.chunk_by(|_, next| next.kind != EventType::MeetingStart);
    let meetings: Vec<_> = all.filter(|events| events[0].kind == EventType::MeetingStart).collect();
    let summary = |(index, events): (usize, &&[Event])| {
        let of = |kind: EventType| events.iter().filter(move |event| event.kind == kind);
        let start = &events[0];
        let mut json = json!({
            "at_secs": secs(start.tick),
            "reporter_seat": start.seat("reporter_seat"),
            "victim_seat": start.seat("victim_seat"),
            "room": start.text("room"),
        });
        if index + MEETINGS_WITH_SPEECHES >= meetings.len() {
            json["speeches"] = of(EventType::MeetingSpeech).map(super::speech).collect();
        }
        if let Some(end) = of(EventType::MeetingEnded).next() {
            json["exiled_seat"] = end.seat("exiled_seat").into();
            json["tally_seats"] = end.fields.get("tally_seats").cloned().into();
        } else {
            json["speaking_order_seats"] = start.seats("speaking_order_seats").collect();
            json["voted_seats"] =
                of(EventType::VoteCast).filter_map(|vote| vote.seat("voter_seat")).collect();
        }
        json
    };
    meetings.iter().enumerate().map(summary).collect()
}
