//! What an agent must decide next, with all that the decision needs.

use ccl_game::{Event, EventType, Phase, Role, Seat, Sighting, State};
use ccl_store::{Class, Cursor, Game, Lease, Result, Seq, Store, StoredEvent};
use serde::Serialize;
use serde_json::{Value, json};

use crate::present::sentence;

const CONSUMER: &str = "next";
const BODY_SEEN: &str = "visual.body_seen";
const MAX_SENTENCES: usize = 30;
const MAX_SENTENCE_CHARS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Due {
    Plan,
    Speech,
    Vote,
    GameOver,
    Nothing,
}

#[derive(Debug, Serialize)]
pub struct Decision {
    pub due: Due,
    /// What has happened since the last decision.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<String>,
    /// How many older ones `ccl events` has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events_left_out: Option<usize>,
    /// For a plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub you: Option<Value>,
    /// For a speech or a vote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brief: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<&'static str>,
    #[serde(skip)]
    last_seq: Option<Seq>,
}

/// The consumer of `ccl next`. Only one reads at a time.
pub struct Decisions {
    lease: Lease,
    cursor: Cursor,
}

impl Decisions {
    pub fn open(store: &Store) -> Result<Self> {
        let lease = store.lease(CONSUMER)?;
        Ok(Self { cursor: store.cursor(&lease)?, lease })
    }

    /// None while nothing is due. It gives the same events until they are acknowledged.
    pub fn poll(&self, store: &Store) -> Result<Option<Decision>> {
        store.snapshot(|| {
            let game = store.latest_game()?;
            let live_game = game.as_ref().filter(|game| game.ended_ms.is_none());
            let state = live_game.map_or(Ok(None), |game| store.latest_state(game.id))?;
            let mut unread = self.unread(store, game.as_ref())?;
            let turn = live_game
                .zip(state.as_ref())
                .map_or(Ok(None), |(game, state)| open_turn(store, game, state))?;
            let game_over = unread.iter().position(|stored| stored.event.kind == EventType::GameOver);
            let due = match (turn, game_over) {
                (Some(turn), _) => turn,
                (None, Some(index)) => {
                    // A room's next game may have begun.
                    unread.truncate(index + 1);
                    Due::GameOver
                }
                (None, None) if unread.iter().any(|stored| needs_plan(&stored.event, state.as_ref())) => {
                    Due::Plan
                }
                (None, None) => return Ok(None),
            };
            let mut decision = Decision::new(due, &unread);
            match (due, &state) {
                (Due::Speech | Due::Vote, _) => decision.brief = crate::brief(store)?,
                (Due::Plan, Some(state)) if state.you.alive => decision.you = Some(situation(state)),
                (Due::Plan, Some(_)) => decision.hint = Some(HINT_FOR_THE_DEAD),
                (Due::Plan, None) => {
                    decision.hint = Some("Run `ccl next`. A room's owner first runs `ccl game start-room`.")
                }
                _ => {}
            }
            Ok(Some(decision))
        })
    }

    /// Call it once the decision has reached its reader.
    pub fn acknowledge(&mut self, store: &Store, decision: &Decision) -> Result<()> {
        decision.last_seq.map_or(Ok(()), |seq| self.move_to(store, seq))
    }

    /// For a new start, which what came before it must not disturb.
    pub fn skip_all(&mut self, store: &Store) -> Result<()> {
        self.move_to(store, store.last_seq()?)
    }

    fn move_to(&mut self, store: &Store, seq: Seq) -> Result<()> {
        (self.cursor.acknowledged, self.cursor.offered) = (seq, seq);
        store.save_cursor(&self.lease, &self.cursor)
    }

    /// Less those of an earlier game that this reader was not following, or that a new match has followed.
    fn unread(&self, store: &Store, latest: Option<&Game>) -> Result<Vec<StoredEvent>> {
        let mut events = store.visible_after(self.cursor.acknowledged - 1, u32::MAX)?;
        let last_read = events.first().filter(|first| first.seq == self.cursor.acknowledged);
        let games = [None, latest.map(|game| game.id), last_read.and_then(|stored| stored.game)];
        let queued =
            events.iter().rfind(|stored| stored.event.kind == EventType::QueueJoined).map_or(0, |it| it.seq);
        events.retain(|it| it.seq > self.cursor.acknowledged && it.seq >= queued && games.contains(&it.game));
        Ok(events)
    }
}

const HINT_FOR_THE_DEAD: &str = "You are dead. Run `ccl next` until `game_over`. On your own arena, \
    `ccl game fast-forward` plays the rest at once.";

impl Decision {
    pub fn nothing() -> Self {
        Self::new(Due::Nothing, &[])
    }

    /// For a game whose end has been told before.
    pub fn ended(game_over: Option<StoredEvent>) -> Self {
        Self { last_seq: None, ..Self::new(Due::GameOver, game_over.as_slice()) }
    }

    fn new(due: Due, unread: &[StoredEvent]) -> Self {
        let has_brief = matches!(due, Due::Speech | Due::Vote);
        let mut told = Vec::<&StoredEvent>::new();
        for stored in unread.iter().filter(|stored| is_told(stored, has_brief)) {
            if stored.class == Class::Spatial {
                told.retain(|earlier| earlier.event.kind != stored.event.kind);
            }
            told.push(stored);
        }
        let count = told.len();
        while told.len() > MAX_SENTENCES {
            let least_urgent = (0..told.len()).min_by_key(|&index| told[index].class).unwrap_or_default();
            told.remove(least_urgent);
        }
        let hint = match due {
            Due::Plan => Some("Keep your Behavior or start another, then run `ccl next`."),
            Due::Speech => Some("Run `ccl speak TEXT`."),
            Due::Vote => Some("Run `ccl vote SEAT` or `ccl vote skip`."),
            Due::GameOver => Some("Run `ccl review`."),
            Due::Nothing => None,
        };
        Self {
            due,
            events: told.iter().map(|stored| shortened(sentence(&stored.event))).collect(),
            events_left_out: (count > told.len()).then_some(count - told.len()),
            you: None,
            brief: None,
            hint,
            last_seq: unread.last().map(|stored| stored.seq),
        }
    }
}

/// A turn is open until the state moves on, or the store has the Action that used it.
fn open_turn(store: &Store, game: &Game, state: &State) -> Result<Option<Due>> {
    let (due, opening, action) = match (state.you.alive, state.is_your_turn(), state.is_voting()) {
        (true, true, _) => (Due::Speech, EventType::SpeechYourTurn, "speech"),
        (true, _, true) => (Due::Vote, EventType::VotePhaseStart, "vote"),
        _ => return Ok(None),
    };
    let opened = match store.last_of(game.id, &opening)? {
        Some(opening) => opening.seq,
        None => return Ok(Some(due)),
    };
    // A vote that a Behavior cast may be told in the same epoch as the opening, and before it.
    let began =
        store.last_of(game.id, &EventType::MeetingStart)?.map_or(opened, |start| start.seq.min(opened));
    let uses_it = |StoredEvent { seq, event, .. }: &StoredEvent| match event.kind {
        EventType::ActionSent => *seq > opened && event.text("action") == Some(action),
        EventType::VoteCast => due == Due::Vote && event.seat("voter_seat") == Some(game.seat),
        _ => false,
    };
    Ok((!store.visible_after(began, u32::MAX)?.iter().any(uses_it)).then_some(due))
}

/// During a meeting a plan waits for its end, and the dead have none to make.
fn needs_plan(event: &Event, state: Option<&State>) -> bool {
    let is_wandering = state.is_some_and(|state| state.you.alive && state.phase == Phase::Wandering);
    match &event.kind {
        EventType::YouDied | EventType::Notice | EventType::RoomChanged => true,
        EventType::RoomJoined => state.is_none() && event.fields.get("training") != Some(&true.into()),
        EventType::RoleAssigned
        | EventType::Kill
        | EventType::EmergencyStarted
        | EventType::OctopusTimeStart
        | EventType::MeetingEnded => is_wandering,
        EventType::BehaviorEnded => {
            // The agent knows of one that it has replaced or cancelled itself.
            is_wandering
                && matches!(event.text("layer"), Some("short" | "long"))
                && event.text("status") != Some("cancelled")
        }
        kind => is_wandering && kind.as_str() == BODY_SEEN,
    }
}

fn is_told(StoredEvent { class, event, .. }: &StoredEvent, has_brief: bool) -> bool {
    match event.kind {
        _ if *class <= Class::EventsOnly => false,
        EventType::SpeechYourTurn
        | EventType::VotePhaseStart
        | EventType::TasksChanged
        | EventType::TaskCompleted
        | EventType::PlayersChanged
        | EventType::BehaviorResumed => false,
        EventType::BehaviorStarted => event.text("trigger").is_some(),
        EventType::MeetingSpeech | EventType::WanderingSpeech => !has_brief,
        _ => !(has_brief && *class == Class::Spatial),
    }
}

fn shortened(sentence: String) -> String {
    match sentence.char_indices().nth(MAX_SENTENCE_CHARS) {
        Some((end, _)) => format!("{}…", &sentence[..end]),
        None => sentence,
    }
}

fn situation(state: &State) -> Value {
    let seats = |seen: &[Sighting]| Vec::<Seat>::from_iter(seen.iter().map(|it| it.seat));
    let you = &state.you;
    let mut json = json!({
        "seat": you.seat,
        "role": you.role,
        "room": you.room,
        "players_in_view": seats(&state.players),
        "bodies_in_view": seats(&state.bodies),
    });
    if Role::from_id(&you.role).is_none_or(Role::can_kill) {
        json["kill_cooldown_secs"] = json!(you.kill_cooldown_secs);
        json["kills_left"] = json!(you.kills_left);
    }
    if you.alarm_ready {
        json["alarm_ready"] = true.into();
    }
    if let Some(emergency) = &state.emergency {
        json["emergency"] = json!({"room": emergency.room, "remaining_secs": emergency.remaining_secs});
    }
    json
}
