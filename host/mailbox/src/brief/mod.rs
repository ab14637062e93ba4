//! What an agent needs in order to speak and vote, in one short read.

mod meetings;
mod trail;

use std::collections::BTreeSet;

use ccl_game::{Event, EventType, Role, Seat};
use ccl_store::{Result, Store};
use serde_json::{Value, json};

use self::trail::Trail;
pub use self::trail::changes_brief;

const SCHEMA: &str = "ccl.brief.v1";
const MAX_OVERHEARD_SPEECHES: usize = 8;

/// The brief of the newest game, or none before its first state. Times are seconds of the game.
pub fn brief(store: &Store) -> Result<Option<Value>> {
    store.snapshot(|| {
        let Some(game) = store.latest_game()? else { return Ok(None) };
        let Some(state) = store.latest_state(game.id)? else { return Ok(None) };
        let (names, ranges) = store.names_and_ranges(game.id)?;
        let events: Vec<Event> = store.events_of(game.id)?.into_iter().map(|stored| stored.event).collect();
        let of = |kind: EventType| events.iter().filter(move |event| event.kind == kind);
        let secs = |tick: u32| u64::from(tick) * u64::from(ranges.tick_ms) / 1000;
        let mut trail = Trail::default();
        store.replay_states(game.id, |state| trail.visit(&state, secs(state.tick)))?;
        trail.visit(&state, secs(state.tick));

        let you = &state.you;
        let mut dead: BTreeSet<Seat> = events.iter().flat_map(deaths).chain(trail.bodies()).collect();
        dead.extend((!you.alive).then_some(you.seat));
        if let Some(meeting) = &state.meeting {
            dead.extend((1..=names.len() as Seat).filter(|seat| !meeting.alive.contains(seat)));
        }
        let kills = of(EventType::Kill).map(|kill| {
            let (killer, victim) = kill.parties();
            json!({"killer_seat": killer, "victim_seat": victim, "room": kill.text("room"), "at_secs": secs(kill.tick)})
        });
        let overheard: Vec<_> = of(EventType::WanderingSpeech).filter(|it| secs(it.tick) >= trail.began_secs).collect();
        let overheard = last_n(&overheard, MAX_OVERHEARD_SPEECHES).iter().map(|event| speech(event));
        let meeting = state.meeting.as_ref().map(|meeting| {
            json!({
                "sub_phase": meeting.sub_phase, "speaker_seat": meeting.speaker,
                "your_turn": state.is_your_turn(), "remaining_secs": meeting.remaining_secs,
            })
        });
        Ok(Some(json!({
            "schema": SCHEMA,
            "phase": state.phase,
            "game_ended": game.ended_ms.is_some(),
            "now_secs": secs(state.tick),
            "meeting": meeting,
            "you": {
                "seat": you.seat, "role": you.role, "faction": you.faction, "is_alive": you.alive,
                "goal": Role::from_id(&you.role).map(Role::goal),
            },
            "teammate_seats": of(EventType::CrabTeammates).flat_map(|it| it.seats("teammates_seats")).collect::<BTreeSet<_>>(),
            "dead_seats": dead,
            "task_progress": state.task_progress,
            "emergency": state.emergency,
            "kills_seen": kills.collect::<Value>(),
            "route": trail.route(),
            "players_seen": trail.players_seen(),
            "bodies_seen": trail.bodies_seen(),
            "overheard": overheard.collect::<Value>(),
            "meetings": meetings::summarize(&events, secs),
        })))
    })
}

fn deaths(event: &Event) -> Vec<Seat> {
    match &event.kind {
        EventType::Kill | EventType::MeetingEnded => event.parties().1.into_iter().collect(),
        EventType::MeetingStart => event.seats("dead_seats").chain(event.seat("victim_seat")).collect(),
        _ => Vec::new(),
    }
}

fn speech(event: &Event) -> Value {
    json!({"speaker_seat": event.seat("speaker_seat"), "text": event.text("text")})
}

fn last_n<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}
