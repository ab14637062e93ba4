//! Who is told what. Every event reaches a seat through this file.

use std::collections::VecDeque;

use ccl_game::{Event, EventType, Seat};
use serde::{Deserialize, Serialize};

use crate::Game;
use crate::player::Seats;

/// Past this, the oldest go: a caller that has no use for a seat's events, or for the story, need not take them.
const MAX_UNTAKEN_EVENTS: usize = 16_384;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inbox(VecDeque<Event>);

impl Inbox {
    fn push(&mut self, event: Event) {
        if self.0.len() >= MAX_UNTAKEN_EVENTS {
            self.0.pop_front();
        }
        self.0.push_back(event);
    }

    fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.0).into()
    }
}

impl Game {
    /// What the seat has learnt since the last call.
    pub fn take_events(&mut self, seat: Seat) -> Vec<Event> {
        self.player_mut(seat).inbox.take()
    }

    /// All that has happened since the last call, secrets included. An event that was told to one
    /// player alone has that player's `seat` here.
    pub fn take_story(&mut self) -> Vec<Event> {
        self.world.story.take()
    }

    pub(crate) fn event(&self, kind: EventType) -> Event {
        Event::new(kind, self.world.tick)
    }

    /// Adds a player's name as `key` and seat as `key_seat`; both are null for nobody.
    pub(crate) fn with_player(&self, event: Event, key: &str, seat: impl Into<Option<Seat>>) -> Event {
        let seat = seat.into();
        event.with(key, seat.map(|seat| self.player(seat).name.as_str())).with(&format!("{key}_seat"), seat)
    }

    pub(crate) fn with_players(&self, event: Event, key: &str, seats: &[Seat]) -> Event {
        let names: Vec<_> = seats.iter().map(|&seat| self.player(seat).name.as_str()).collect();
        event.with(key, names).with(&format!("{key}_seats"), seats)
    }

    /// Adds where a player is.
    pub(crate) fn with_place(&self, event: Event, seat: Seat) -> Event {
        let player = self.player(seat);
        event.with("x", player.at.x).with("y", player.at.y).with("room", player.room.as_str())
    }

    pub(crate) fn tell_one(&mut self, seat: Seat, event: Event) {
        self.player_mut(seat).inbox.push(event.clone());
        self.add_to_story(event.with("seat", seat));
    }

    pub(crate) fn tell(&mut self, audience: Seats, event: Event) {
        self.deliver(audience, &event);
        self.add_to_story(event);
    }

    /// Tells players, and leaves the story alone.
    pub(crate) fn deliver(&mut self, audience: Seats, event: &Event) {
        for player in self.world.players.iter_mut().filter(|player| audience.has(player.seat)) {
            player.inbox.push(event.clone());
        }
    }

    /// Tells spectators only.
    pub(crate) fn add_to_story(&mut self, event: Event) {
        self.world.story.push(event);
    }

    /// The living who can hear what happens where this player is.
    pub(crate) fn in_earshot(&self, seat: Seat) -> impl Iterator<Item = Seat> {
        let (at, radius) = (self.player(seat).at, self.rules.settings().audio_radius);
        self.living().filter(move |player| player.at.is_within(radius, at)).map(|player| player.seat)
    }
}
