//! A game as a review needs it: who was where, and what happened.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use ccl_game::{Event, EventType, Name, Point, Role, Seat, Setup};
use serde::Serialize;

/// Changes in order of tick. None is dead, or out of the only view that the story has.
type Track = Vec<(u32, Option<Point>)>;

pub struct Story {
    pub(crate) setup: Setup,
    /// The seat whose view is all that the story has, unless it has the whole truth.
    pub(crate) own_view: Option<Seat>,
    pub(crate) events: Vec<Event>,
    roles: BTreeMap<Seat, Role>,
    tracks: BTreeMap<Seat, Track>,
    /// By victim.
    witnesses: BTreeMap<Seat, BTreeSet<Seat>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Kill {
    pub at_secs: u32,
    pub killer: Seat,
    pub victim: Seat,
    pub room: Name,
    /// The others who saw it.
    pub witnesses: Vec<Seat>,
    #[serde(skip)]
    pub(crate) tick: u32,
    #[serde(skip)]
    pub(crate) at: Option<Point>,
}

impl Story {
    pub fn new(setup: Setup, own_view: Option<Seat>) -> Self {
        let (events, roles, tracks, witnesses) = Default::default();
        Self { setup, own_view, events, roles, tracks, witnesses }
    }

    pub fn set_role(&mut self, seat: Seat, role: &str) {
        self.roles.extend(Role::from_id(role).map(|role| (seat, role)));
    }

    /// In order of tick.
    pub fn add_position(&mut self, tick: u32, seat: Seat, at: Option<Point>) {
        self.tracks.entry(seat).or_default().push((tick, at));
    }

    /// In order. `told` is the one seat that was told of it, or none for the game's own story.
    pub fn add_event(&mut self, event: Event, told: Option<Seat>) {
        match (&event.kind, told, event.parties()) {
            (EventType::Kill, Some(seat), (_, Some(victim))) => {
                self.witnesses.entry(victim).or_default().insert(seat);
            }
            (EventType::GameOver, ..) => {
                for revealed in event.list("roles") {
                    let seat = revealed["seat"].as_u64().and_then(|seat| seat.try_into().ok());
                    if let Some((seat, role)) = seat.zip(revealed["role"].as_str()) {
                        self.set_role(seat, role);
                    }
                }
            }
            _ => {}
        }
        // With the whole truth, what one seat was told repeats the story.
        if told.is_none() || told == self.own_view {
            self.events.push(event);
        }
    }

    /// Puts events from another source among those that it has, by tick.
    pub fn merge_events(&mut self, events: Vec<Event>) {
        self.events.extend(events);
        self.events.sort_by_key(|event| event.tick);
    }

    pub fn has_seat(&self, seat: Seat) -> bool {
        self.setup.seats().contains(&seat)
    }

    pub fn own_view(&self) -> Option<Seat> {
        self.own_view
    }

    /// The `game_over`, if the story reaches it.
    pub fn ending(&self) -> Option<&Event> {
        self.events_of(EventType::GameOver).next()
    }

    pub(crate) fn events_of(&self, kind: EventType) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(move |event| event.kind == kind)
    }

    pub(crate) fn role(&self, seat: Seat) -> Option<Role> {
        self.roles.get(&seat).copied()
    }

    /// Whether the story has all that this seat did.
    pub(crate) fn knows_all_of(&self, seat: Seat) -> bool {
        self.own_view.is_none_or(|own| own == seat)
    }

    pub(crate) fn secs(&self, tick: u32) -> u32 {
        (u64::from(tick) * u64::from(self.setup.ranges.tick_ms) / 1000) as u32
    }

    pub(crate) fn position(&self, seat: Seat, tick: u32) -> Option<Point> {
        let track = self.tracks.get(&seat)?;
        track[..track.partition_point(|change| change.0 <= tick)].last()?.1
    }

    pub(crate) fn room(&self, seat: Seat, tick: u32) -> Option<&Name> {
        self.setup.map.room_at(self.position(seat, tick)?)
    }

    /// The first and last of `ticks`, and each at which one of the seats moved. Nothing changes between them.
    pub(crate) fn moments(&self, seats: &[Seat], ticks: &RangeInclusive<u32>) -> Vec<u32> {
        if ticks.is_empty() {
            return Vec::new();
        }
        let tracks = seats.iter().filter_map(|seat| self.tracks.get(seat));
        let moves = tracks.flat_map(|track| {
            let rest = &track[track.partition_point(|change| change.0 < *ticks.start())..];
            rest.iter().map(|change| change.0).take_while(|tick| tick <= ticks.end())
        });
        moves.chain([*ticks.start(), *ticks.end()]).collect()
    }

    pub(crate) fn kills(&self) -> Vec<Kill> {
        let mut kills = BTreeMap::new();
        for event in &self.events {
            // A victim may be told of its death and not of the kill.
            let (killer, victim) = match event.kind {
                EventType::Kill => event.parties(),
                EventType::YouDied => (event.seat("killer_seat"), self.own_view),
                _ => continue,
            };
            if let Some((killer, victim)) = killer.zip(victim) {
                kills.entry(victim).or_insert_with(|| self.kill(event, killer, victim));
            }
        }
        let mut kills = Vec::from_iter(kills.into_values());
        kills.sort_by_key(|kill| kill.tick);
        kills
    }

    fn kill(&self, event: &Event, killer: Seat, victim: Seat) -> Kill {
        let told_place = event.number("x").zip(event.number("y")).map(|(x, y)| Point { x, y });
        let at = told_place.or_else(|| self.position(victim, event.tick.saturating_sub(1)));
        let room = event.text("room").map(Name::from).or_else(|| self.setup.map.room_at(at?).cloned());
        let witnesses = self.witnesses.get(&victim).into_iter().flatten().copied();
        Kill {
            at_secs: self.secs(event.tick),
            killer,
            victim,
            room: room.unwrap_or_default(),
            witnesses: witnesses.filter(|&seat| seat != killer && seat != victim).collect(),
            tick: event.tick,
            at,
        }
    }
}
