//! `clawclaw:game/read`. The prices follow the host's time, at about five fuel a nanosecond.

use ccl_game::Point;
use wasmtime::Result;
use wasmtime::component::Linker;

use crate::bindings::game::{read, types};
use crate::guest::{Crossing, Guest, offer};

/// For each record or string handed to the guest.
const ITEM_FUEL: u64 = 300;
/// For looking at one corner of the map. A route looks from each corner at the others.
const CORNER_FUEL: u64 = 5;
pub(crate) const BYTE_FUEL: u64 = 4;

type Line = (f64, f64, f64, f64);

pub(crate) fn link(linker: &mut Linker<Guest>) -> Result<()> {
    let interface = &mut linker.instance("clawclaw:game/read@1.0.0")?;
    offer(interface, "name", |call, (symbol,): (u32,)| {
        (call.text(call.api.name(symbol).map(str::to_owned)),)
    })?;

    offer(interface, "rooms", |call, ()| {
        let rooms = call.api.map().rooms().iter().map(|room| read::Room {
            id: room.id.to_string(),
            centre: point(room.centre),
            outline: room.outline.iter().copied().map(point).collect(),
            neighbours: room.neighbours.iter().map(ToString::to_string).collect(),
        });
        (call.list(rooms.collect(), 8),)
    })?;
    offer(interface, "task-sites", |call, ()| {
        let sites = call.api.map().tasks().iter().map(|site| read::TaskSite {
            name: site.name.to_string(),
            kind: site.kind.id().to_owned(),
            room: site.room.to_string(),
            at: point(site.at),
        });
        (call.list(sites.collect(), 4),)
    })?;
    offer(interface, "room-at", |call, (x, y): (f64, f64)| {
        call.look_at_map();
        (call.api.map().room_at(Point::new(x, y)).map(|room| call.api.symbol(room)),)
    })?;
    offer(interface, "walkable", |call, (x, y): (f64, f64)| {
        call.look_at_map();
        (call.api.map().is_walkable(Point::new(x, y)),)
    })?;
    offer(interface, "line-of-sight", |call, (x, y, to_x, to_y): Line| {
        call.look_at_map();
        (call.api.map().has_line_of_sight(Point::new(x, y), Point::new(to_x, to_y)),)
    })?;
    offer(interface, "route", |call, line: Line| {
        (call.route(line).map(|route| route.waypoints.into_iter().map(point).collect::<Vec<_>>()),)
    })?;
    offer(interface, "walking-distance", |call, line: Line| (call.route(line).map(|route| route.length),))?;
    offer(interface, "rule", |call, (name,): (String,)| {
        call.fuel += BYTE_FUEL * name.len() as u64;
        (call.api.setup().ranges.by_name(&name),)
    })?;

    offer(interface, "players", |call, ()| {
        let setup = call.api.setup();
        let players = setup.seats().zip(&setup.names).map(|(seat, name)| read::Player {
            seat,
            name: name.clone(),
            alive: !call.api.is_known_dead(seat),
        });
        (call.list(players.collect(), 1),)
    })?;
    offer(interface, "teammates", |call, ()| (call.list(call.api.teammates().to_vec(), 1),))?;
    offer(interface, "kills-left", |call, ()| (call.api.you().kills_left,))?;
    offer(interface, "alarm-ready", |call, ()| (call.api.you().alarm_ready,))?;
    offer(interface, "last-seen", |call, (seat,): (u32,)| {
        let seen = call.api.last_seen(seat);
        (seen.map(|it| read::Sighting {
            at: point(it.at),
            room: call.api.symbol(&it.room),
            time_ms: it.time_ms,
        }),)
    })?;
    offer(interface, "recent-events", |call, (most,): (u32,)| {
        let newest = call.api.recent_events().take(most as usize).map(|entry| read::Event {
            id: entry.id,
            type_: entry.kind,
            tick: entry.event.tick,
            actor: entry.actor,
            target: entry.target,
        });
        let mut events: Vec<_> = newest.collect();
        events.reverse();
        (call.list(events, 1),)
    })?;
    offer(interface, "event-payload", |call, (id,): (u32,)| (call.text(call.api.event_payload(id)),))?;
    offer(interface, "now-ms", |call, ()| (call.api.now_ms(),))?;
    offer(interface, "random", |call, ()| (call.random.f64(),))
}

impl Crossing<'_> {
    pub(crate) fn text(&mut self, text: Option<String>) -> Option<String> {
        self.fuel += text.as_ref().map_or(0, |text| ITEM_FUEL + BYTE_FUEL * text.len() as u64);
        text
    }

    fn list<T>(&mut self, items: Vec<T>, parts_each: u64) -> Vec<T> {
        self.fuel += ITEM_FUEL * parts_each * items.len() as u64;
        items
    }

    fn look_at_map(&mut self) -> u64 {
        let corners = self.api.map().plan().rooms.iter().map(|room| room.polygon.len() as u64).sum();
        self.fuel += CORNER_FUEL * corners;
        corners
    }

    fn route(&mut self, (x, y, to_x, to_y): Line) -> Option<ccl_game::map::Route> {
        self.fuel += self.look_at_map().pow(2);
        self.api.map().route(Point::new(x, y), Point::new(to_x, to_y))
    }
}

fn point(Point { x, y }: Point) -> types::Point {
    types::Point { x, y }
}
