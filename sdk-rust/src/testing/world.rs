//! What a scene holds.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::read::LastSeen;
use crate::{Action, Claim, Event, Point, Role, Seat, SubPhase, TaskKind};

pub const ROOMS: [&str; 3] = ["west", "middle", "east"];
pub const ROOM_UNITS: f64 = 400.0;
pub const TICK_MS: u32 = 100;

pub struct World {
    pub now_ms: u32,
    pub role: Role,
    pub at: Point,
    pub moving: bool,
    pub doing_task: bool,
    pub kill_ready_ms: u32,
    pub alarm_ready: bool,
    pub teammates: Vec<Seat>,
    pub dead: Vec<Seat>,
    pub players: Vec<(Seat, Point)>,
    pub bodies: Vec<(Seat, Point)>,
    pub last_seen: BTreeMap<Seat, LastSeen>,
    pub sites: Vec<(String, TaskKind, Point)>,
    /// With whether each is completed.
    pub tasks: Vec<(String, Point, bool)>,
    pub emergency: Option<(String, Point)>,
    pub meeting: Option<(SubPhase, Option<Seat>)>,
    pub events: Vec<(Event, Value)>,
    pub events_shown: usize,
    /// What `read_claims` gives for each text.
    pub claims: BTreeMap<String, Vec<Claim>>,
    pub draws: u64,
    pub store: BTreeMap<String, String>,
    pub log: Vec<String>,
    pub marks: Vec<String>,
}

impl Default for World {
    fn default() -> Self {
        Self {
            now_ms: 0,
            role: Role::Shrimp,
            at: Point::new(200.0, 200.0),
            moving: false,
            doing_task: false,
            kill_ready_ms: 0,
            alarm_ready: false,
            teammates: Vec::new(),
            dead: Vec::new(),
            players: Vec::new(),
            bodies: Vec::new(),
            last_seen: BTreeMap::new(),
            sites: Vec::new(),
            tasks: Vec::new(),
            emergency: None,
            meeting: None,
            events: Vec::new(),
            events_shown: 0,
            claims: BTreeMap::new(),
            draws: 0,
            store: BTreeMap::new(),
            log: Vec::new(),
            marks: Vec::new(),
        }
    }
}

thread_local! {
    static WORLD: RefCell<World> = RefCell::default();
    /// Outlives a scene, as the SDK's cache of names does.
    pub static SYMBOLS: RefCell<Vec<String>> = RefCell::default();
}

pub fn with_world<R>(call: impl FnOnce(&mut World) -> R) -> R {
    WORLD.with_borrow_mut(call)
}

pub fn symbol(name: &str) -> u32 {
    SYMBOLS.with_borrow_mut(|names| {
        names.iter().position(|known| known == name).unwrap_or_else(|| {
            names.push(name.into());
            names.len() - 1
        }) as u32
    })
}

pub fn room_of(at: Point) -> Option<&'static str> {
    let on_floor = at.x >= 0.0 && (0.0..ROOM_UNITS).contains(&at.y);
    ROOMS.get((at.x / ROOM_UNITS) as usize).copied().filter(|_| on_floor)
}

impl World {
    pub fn kills_left(&self) -> Option<u32> {
        match self.role {
            Role::Crab | Role::Warrior | Role::Octopus => None,
            Role::Pistol => Some(1),
            _ => Some(0),
        }
    }

    pub fn record(&mut self, kind: &str, payload: Value) {
        let seat = |keys: &[&str]| keys.iter().find_map(|&key| Some(payload[key].as_u64()? as Seat));
        let event = Event {
            id: self.events.len() as u32,
            symbol: symbol(kind),
            tick: self.now_ms / TICK_MS + 1,
            actor: seat(&["seat", "killer_seat", "speaker_seat", "voter_seat", "reporter_seat"]),
            target: seat(&["target_seat", "victim_seat", "exiled_seat"]),
        };
        self.events.push((event, payload));
    }

    pub fn finish(&mut self, action: &Action) {
        (self.moving, self.doing_task) = (false, false);
        self.at = action.goal().unwrap_or(self.at);
        if let Some(name) = action.text() {
            let kind = if self.emergency.take_if(|(emergency, _)| emergency == name).is_some() {
                "emergency_resolved"
            } else if self.role == Role::Crab {
                self.alarm_ready = true;
                "task_sabotaged"
            } else {
                "task_completed"
            };
            for (task, _, completed) in &mut self.tasks {
                *completed |= task == name;
            }
            self.record(kind, json!({"task_name": name}));
        }
        self.record("activity_ended", json!({}));
    }
}
