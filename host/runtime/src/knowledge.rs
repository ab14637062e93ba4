//! All that one player knows, and nothing else.

use std::collections::BTreeSet;

use ccl_game::map::HALLWAY;
use ccl_game::{Event, EventType, Name, Point, Seat, Setup, State};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::journal::{Audience, Journal};

/// A number that stands for a name, for one game. Frames hold these in place of strings.
pub type Symbol = u32;

/// A server chooses the event types, and could send new ones for ever.
const MAX_SYMBOLS: usize = 4096;
const UNKNOWN: Symbol = 0;

#[derive(Clone, Debug)]
pub(crate) struct Knowledge {
    pub setup: Setup,
    pub memory: Memory,
    pub symbols: Symbols,
    pub journal: Journal,
}

/// The part of the knowledge that a checkpoint keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub now_ms: u32,
    pub state: State,
    /// False until the first frame.
    pub has_state: bool,
    pub teammates: Vec<Seat>,
    pub dead: BTreeSet<Seat>,
    /// By seat, from seat 1.
    pub last_seen: Vec<Option<LastSeen>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastSeen {
    pub at: Point,
    pub room: Name,
    pub time_ms: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols {
    names: Vec<Name>,
    by_name: HashMap<Name, Symbol>,
}

impl Knowledge {
    pub fn new(setup: Setup) -> Self {
        let mut symbols = Symbols::default();
        for name in
            ["unknown", HALLWAY].into_iter().chain(setup.map.rooms().iter().map(|room| room.id.as_str()))
        {
            symbols.intern(name);
        }
        let memory = Memory { last_seen: vec![None; setup.names.len()], ..Memory::default() };
        Self { setup, memory, symbols, journal: Journal::default() }
    }

    pub fn add_event(&mut self, event: Event, audience: Audience) {
        let kind = self.symbols.intern(event.kind.as_str());
        self.journal.push(event, kind, audience);
    }

    /// Takes in a frame, and gives back the state before it.
    pub fn learn(&mut self, now_ms: u32, state: State, events: &[Event]) -> Option<State> {
        let memory = &mut self.memory;
        memory.now_ms = memory.now_ms.max(now_ms);
        for event in events {
            match &event.kind {
                EventType::CrabTeammates => {
                    memory.teammates =
                        event.seats("teammates_seats").filter(|&s| s != state.you.seat).collect();
                }
                EventType::Kill | EventType::MeetingStart => {
                    memory.dead.extend(event.seat("victim_seat"));
                    memory.dead.extend(event.seats("dead_seats"));
                }
                EventType::MeetingEnded => memory.dead.extend(event.seat("exiled_seat")),
                EventType::PlayerSpotted => {
                    let ago_ms =
                        state.tick.saturating_sub(event.tick).saturating_mul(self.setup.ranges.tick_ms);
                    memory.add_spotting(event, now_ms.saturating_sub(ago_ms));
                }
                _ => {}
            }
        }
        for player in &state.players {
            memory.saw(player.seat, player.at, player.room.clone(), now_ms);
        }
        memory.dead.extend(state.bodies.iter().map(|body| body.seat));
        if let Some(meeting) = state.meeting.as_ref().filter(|meeting| !meeting.alive.is_empty()) {
            memory.dead.extend(self.setup.seats().filter(|seat| !meeting.alive.contains(seat)));
        }
        if !state.you.alive {
            memory.dead.insert(state.you.seat);
        }
        let previous = std::mem::replace(&mut memory.state, state);
        let had_state = std::mem::replace(&mut memory.has_state, true);
        had_state.then_some(previous)
    }
}

impl Memory {
    fn add_spotting(&mut self, event: &Event, time_ms: u32) {
        let Some(seat) = event.seat("spotted_seat") else { return };
        let (Some(x), Some(y)) = (event.number("spotted_x"), event.number("spotted_y")) else { return };
        let room = event.text("spotted_room").unwrap_or(HALLWAY).into();
        self.saw(seat, Point::new(x, y), room, time_ms);
    }

    fn saw(&mut self, seat: Seat, at: Point, room: Name, time_ms: u32) {
        if let Some(last) = self.last_seen.get_mut((seat as usize).wrapping_sub(1)) {
            *last = Some(LastSeen { at, room, time_ms });
        }
    }
}

impl Symbols {
    pub fn intern(&mut self, name: &str) -> Symbol {
        if let Some(&symbol) = self.by_name.get(name) {
            return symbol;
        }
        if self.names.len() == MAX_SYMBOLS {
            return UNKNOWN;
        }
        let symbol = self.names.len() as Symbol;
        self.names.push(name.into());
        self.by_name.insert(name.into(), symbol);
        symbol
    }

    /// In the order that makes the same symbols again.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    pub fn of(&self, name: &str) -> Symbol {
        self.by_name.get(name).copied().unwrap_or(UNKNOWN)
    }

    pub fn name(&self, symbol: Symbol) -> Option<&str> {
        self.names.get(symbol as usize).map(Name::as_str)
    }
}
