//! Where the player went and whom it saw, in the newest round of wandering.

use std::collections::BTreeMap;

use ccl_game::map::HALLWAY;
use ccl_game::{Name, Phase, Seat, Sighting, State};
use serde::Serialize;
use serde_json::{Value, json};

use super::last_n;

const MAX_ROUTE_STAYS: usize = 20;
const MAX_STAYS_PER_PLAYER: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Trail {
    pub began_secs: u64,
    is_wandering: bool,
    route: Stays,
    players: BTreeMap<Seat, Stays>,
    bodies: BTreeMap<Seat, Stays>,
}

#[derive(Debug, Default)]
struct Stays {
    list: Vec<Stay>,
    /// Whether the last stay goes on. It does until a state says otherwise, since the history holds only
    /// changes.
    is_open: bool,
}

#[derive(Debug, Serialize)]
struct Stay {
    room: Name,
    from_secs: u64,
    to_secs: u64,
}

/// Whether a brief depends on `state` being stored, when `previous` is, and a later one will be.
pub fn changes_brief(previous: &State, state: &State) -> bool {
    let differ = |a: &[Sighting], b: &[Sighting]| {
        !a.iter().map(|it| (it.seat, &it.room)).eq(b.iter().map(|it| (it.seat, &it.room)))
    };
    (previous.phase, previous.you.alive, &previous.you.room)
        != (state.phase, state.you.alive, &state.you.room)
        || differ(&previous.players, &state.players)
        || differ(&previous.bodies, &state.bodies)
}

impl Trail {
    pub fn visit(&mut self, state: &State, secs: u64) {
        let is_wandering = state.phase == Phase::Wandering && state.you.alive;
        if is_wandering && !self.is_wandering {
            *self = Self { began_secs: secs, ..Self::default() };
        }
        self.is_wandering = is_wandering;
        self.route.visit(is_wandering.then_some(&state.you.room), secs);
        for (known, seen) in [(&mut self.players, &state.players), (&mut self.bodies, &state.bodies)] {
            let seen: &[Sighting] = if is_wandering { seen } else { &[] };
            for sighting in seen {
                known.entry(sighting.seat).or_default();
            }
            for (seat, stays) in known {
                stays.visit(seen.iter().find(|it| it.seat == *seat).map(|it| &it.room), secs);
            }
        }
    }

    pub fn bodies(&self) -> impl Iterator<Item = Seat> {
        self.bodies.keys().copied()
    }

    /// Corridors are left out, unless the route ends in one.
    pub fn route(&self) -> Value {
        let last = self.route.list.len().saturating_sub(1);
        let stays =
            self.route.list.iter().enumerate().filter(|(index, stay)| stay.room != HALLWAY || *index == last);
        json!(last_n(&stays.map(|(_, stay)| stay).collect::<Vec<_>>(), MAX_ROUTE_STAYS))
    }

    pub fn players_seen(&self) -> Value {
        let player = |(seat, stays): (_, &Stays)| json!({"seat": seat, "seen": last_n(&stays.list, MAX_STAYS_PER_PLAYER)});
        self.players.iter().map(player).collect()
    }

    pub fn bodies_seen(&self) -> Value {
        let first = self.bodies.iter().filter_map(|(seat, stays)| Some((seat, stays.list.first()?)));
        first
            .map(|(seat, stay)| json!({"seat": seat, "room": stay.room, "at_secs": stay.from_secs}))
            .collect()
    }
}

impl Stays {
    fn visit(&mut self, room: Option<&Name>, secs: u64) {
        let mut open = self.list.last_mut().filter(|_| self.is_open);
        if let Some(stay) = &mut open {
            stay.to_secs = secs;
        }
        if let Some(room) = room.filter(|&room| open.is_none_or(|stay| stay.room != *room)) {
            self.list.push(Stay { room: room.clone(), from_secs: secs, to_secs: secs });
        }
        self.is_open = room.is_some();
    }
}
