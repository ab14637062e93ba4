//! Turns the stream's states and events into frames that repeat nothing.

use ccl_game::{Event, EventType, Phase, Setup, State, derive_seed};
use serde::Deserialize;
use serde_json::Value;

use super::position::{Position, Published};
use super::{Frame, LinkParams, Update};

/// On a first connection, events this recent are the game's opening rather than its history.
const OPENING_TICKS: u32 = 30;
const MAX_HELD_EVENTS: usize = 10_000;

/// The fields that the `resume` extension adds to a state message.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Numbering {
    /// The sequence number of the last event before this message.
    after: u64,
    last_seq: u64,
    meeting_id: u32,
    catch_up: bool,
    more: bool,
}

pub(super) struct Frames {
    pub position: Option<Position>,
    /// The game's setup, known once the game has been joined.
    pub setup: Option<Setup>,
    pub state: State,
    pub meeting: u32,
    /// Events that came without a state, grouped by message.
    held: Vec<Vec<Value>>,
    /// Whether this link has brought a state.
    pub is_synced: bool,
}

impl Frames {
    pub fn new(resume: Option<Position>) -> Self {
        let position = resume.filter(Position::can_resume);
        let (state, meeting) = (State::default(), ccl_wire::NO_MEETING);
        Self { position, setup: None, state, meeting, held: Vec::new(), is_synced: false }
    }

    pub fn is_over(&self) -> bool {
        self.position.as_ref().is_some_and(Position::is_over)
    }

    pub fn has_held_events(&self) -> bool {
        self.is_synced && !self.held.is_empty()
    }

    pub fn hold(&mut self, events: Vec<Value>) -> Result<(), String> {
        if self.held.iter().map(Vec::len).sum::<usize>() + events.len() > MAX_HELD_EVENTS {
            return Err(format!("it sent over {MAX_HELD_EVENTS} events and no state"));
        }
        if !events.is_empty() {
            self.held.push(events);
        }
        Ok(())
    }

    /// Makes a frame of the events that no state has followed.
    pub fn flush(&mut self, params: &LinkParams, out: &mut Vec<Update>) {
        if self.has_held_events() {
            self.frame(params, &Numbering::default(), false, out);
        }
    }

    pub fn on_state(
        &mut self,
        mut message: Value,
        params: &LinkParams,
        out: &mut Vec<Update>,
    ) -> Result<(), String> {
        let mut data = message.get_mut("data").map(Value::take).unwrap_or_default();
        let events = data.get_mut("new_events").map(Value::take);
        let state: ccl_wire::State =
            ccl_wire::from_value(data).map_err(|error| format!("in a state, {error}"))?;
        let numbering = Numbering::deserialize(&message).unwrap_or_default();
        let was_away = !self.is_synced && self.identify(&state, params, out)?;
        let (Some(setup), Some(position)) = (&self.setup, &self.position) else { return Ok(()) };
        let has_gap = if params.resumes { numbering.after != position.seq } else { was_away };
        // Only the first state of a link may reset the position.
        if params.resumes && (self.is_synced || !numbering.catch_up) {
            if numbering.after < position.seq || state.tick < position.tick {
                return Ok(());
            }
            if has_gap {
                // The error causes a reconnection, and the server then sends the missing events.
                return Err("it left out some events".into());
            }
        }
        if has_gap {
            out.push(Update::Gap { from_tick: position.tick, to_tick: state.tick });
        }
        self.state = state.to_game(setup);
        self.is_synced = true;
        if let Some(Value::Array(events)) = events {
            self.held.push(events);
        }
        self.frame(params, &numbering, was_away, out);
        Ok(())
    }

    /// Decides which game this link's first state belongs to. Returns true if part of that game was read
    /// before.
    fn identify(
        &mut self,
        state: &ccl_wire::State,
        params: &LinkParams,
        out: &mut Vec<Update>,
    ) -> Result<bool, String> {
        let names = state.names();
        let fetched = || Some(Setup { names: names.clone(), ..params.setup.clone()? });
        let setup = self.setup.clone().or_else(fetched);
        let setup = setup.filter(|setup| !setup.names.is_empty()).ok_or("its state names no player")?;
        let you = state.to_game(&setup).you;
        let table = derive_seed(you.seat.into(), &format!("{} {names:?}", you.role), 0);
        let is_same = self.position.as_ref().is_some_and(|known| match (&params.game_id, &known.published) {
            (Some(game_id), _) => *game_id == known.game_id,
            (None, Some(published)) => published.table == table && state.tick >= known.tick,
            (None, None) => false,
        });
        if !is_same && self.setup.is_some() {
            // Another game has the seat now, so this one is over.
            self.position = None;
            return Ok(false);
        }
        let fresh = || Position::start(params.game_id.clone().unwrap_or(format!("{:016x}", crate::random())));
        let mut position = self.position.take().filter(|_| is_same).unwrap_or_else(fresh);
        if !params.resumes {
            let published = position.published.get_or_insert_with(Published::default);
            (published.table, published.server) = (table, params.server.clone());
        }
        if self.setup.is_none() {
            out.push(Update::Joined { game_id: position.game_id.clone(), setup: setup.clone() });
        }
        (self.setup, self.position) = (Some(setup), Some(position));
        Ok(is_same)
    }

    pub fn is_replaced(&self) -> bool {
        self.setup.is_some() && self.position.is_none()
    }

    fn frame(&mut self, params: &LinkParams, numbering: &Numbering, was_away: bool, out: &mut Vec<Update>) {
        let (Some(setup), Some(position)) = (&self.setup, &mut self.position) else { return };
        let mut events = Vec::new();
        for message in self.held.drain(..) {
            let read = message.into_iter().filter_map(|event| ccl_wire::read_event(event, self.state.tick));
            // Only a Perception may make a visual event.
            let mut batch: Vec<Event> = read.filter(|event| !event.is_visual()).collect();
            if let Some(published) = &mut position.published {
                published.drop_repeats(&mut batch);
            }
            events.append(&mut batch);
        }
        for event in &mut events {
            event.fields.shift_remove("seq");
            ccl_wire::add_seats(event, setup);
        }
        if events.iter().any(|event| event.kind == EventType::GameOver) {
            (self.state.phase, self.state.meeting) = (Phase::GameOver, None);
        }
        let is_old =
            events.first().is_some_and(|first| first.tick.saturating_add(OPENING_TICKS) < self.state.tick);
        let catch_up = was_away || (is_old && (numbering.catch_up || position.tick == 0));
        if params.resumes {
            (position.seq, self.meeting) = (numbering.last_seq, numbering.meeting_id);
        } else if let Some(published) = &mut position.published {
            self.meeting = published.meeting(&self.state, was_away);
        }
        position.tick = self.state.tick;
        // A published server may tell how the game ended just after the state that says it has.
        let has_sent_end = if params.resumes {
            !numbering.more
        } else {
            events.iter().any(|it| it.kind == EventType::GameOver)
        };
        position.over = self.state.phase == Phase::GameOver && has_sent_end;
        let (state, position) = (self.state.clone(), position.clone());
        out.push(Update::Frame(Box::new(Frame { state, events, position, catch_up, meeting: self.meeting })));
    }
}
