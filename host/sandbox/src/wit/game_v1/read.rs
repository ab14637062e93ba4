//! `clawclaw:game/read`: what the player knows.

use ccl_game::Point;
use ccl_game::map::Route;
use wasmtime::Result;
use wasmtime::component::{Linker, LinkerInstance};

use super::bindings::{read, types};
use crate::host_call::{HostCall, define};
use crate::state::InstanceState;

/// For looking at one corner of the map.
const CORNER_FUEL: u64 = 5;
/// About how many records and strings are in one room, and in one task site.
const ITEMS_PER_ROOM: usize = 8;
const ITEMS_PER_TASK_SITE: usize = 4;

type Interface<'linker> = LinkerInstance<'linker, InstanceState>;
/// The x and y of the start, then those of the end.
type Line = (f64, f64, f64, f64);

pub(super) fn link(linker: &mut Linker<InstanceState>) -> Result<()> {
    let interface = &mut linker.instance("clawclaw:game/read@1.0.0")?;
    define(interface, "name", |call, (symbol,): (u32,)| {
        let name = call.api.name(symbol).map(str::to_owned);
        call.charge_text(name.as_deref());
        Ok((name,))
    })?;
    define(interface, "rule", |call, (name,): (String,)| {
        call.charge_bytes(name.len());
        Ok((call.api.setup().ranges.by_name(&name),))
    })?;
    define(interface, "now-ms", |call, ()| Ok((call.api.now_ms(),)))?;
    define(interface, "random", |call, ()| Ok((call.random.f64(),)))?;
    link_map(interface)?;
    link_players(interface)?;
    link_events(interface)
}

fn link_map(interface: &mut Interface<'_>) -> Result<()> {
    define(interface, "rooms", |call, ()| {
        let rooms = call.api.map().rooms().iter().map(|room| read::Room {
            id: room.id.to_string(),
            centre: to_wit(room.centre),
            outline: room.outline.iter().copied().map(to_wit).collect(),
            neighbours: room.neighbours.iter().map(ToString::to_string).collect(),
        });
        let rooms: Vec<_> = rooms.collect();
        call.charge_items(ITEMS_PER_ROOM * rooms.len());
        Ok((rooms,))
    })?;
    define(interface, "task-sites", |call, ()| {
        let sites = call.api.map().tasks().iter().map(|site| read::TaskSite {
            name: site.name.to_string(),
            kind: site.kind.id().to_owned(),
            room: site.room.to_string(),
            at: to_wit(site.at),
        });
        let sites: Vec<_> = sites.collect();
        call.charge_items(ITEMS_PER_TASK_SITE * sites.len());
        Ok((sites,))
    })?;
    define(interface, "room-at", |call, (x, y): (f64, f64)| {
        call.charge(CORNER_FUEL * count_corners(call));
        let room = call.api.map().room_at(Point::new(x, y));
        Ok((room.map(|room| call.api.symbol(room)),))
    })?;
    define(interface, "walkable", |call, (x, y): (f64, f64)| {
        call.charge(CORNER_FUEL * count_corners(call));
        Ok((call.api.map().is_walkable(Point::new(x, y)),))
    })?;
    define(interface, "line-of-sight", |call, (x, y, to_x, to_y): Line| {
        call.charge(CORNER_FUEL * count_corners(call));
        Ok((call.api.map().has_line_of_sight(Point::new(x, y), Point::new(to_x, to_y)),))
    })?;
    define(interface, "route", |call, line: Line| {
        let route = find_route(call, line);
        Ok((route.map(|route| Vec::from_iter(route.waypoints.into_iter().map(to_wit))),))
    })?;
    define(interface, "walking-distance", |call, line: Line| {
        Ok((find_route(call, line).map(|route| route.length),))
    })
}

fn link_players(interface: &mut Interface<'_>) -> Result<()> {
    define(interface, "players", |call, ()| {
        let setup = call.api.setup();
        let players = setup.seats().zip(&setup.names).map(|(seat, name)| read::Player {
            seat,
            name: name.clone(),
            alive: !call.api.is_known_dead(seat),
        });
        let players: Vec<_> = players.collect();
        call.charge_items(players.len());
        Ok((players,))
    })?;
    define(interface, "teammates", |call, ()| {
        let teammates = call.api.teammates().to_vec();
        call.charge_items(teammates.len());
        Ok((teammates,))
    })?;
    define(interface, "kills-left", |call, ()| Ok((call.api.you().kills_left,)))?;
    define(interface, "alarm-ready", |call, ()| Ok((call.api.you().alarm_ready,)))?;
    define(interface, "last-seen", |call, (seat,): (u32,)| {
        let sighting = call.api.last_seen(seat).map(|seen| read::Sighting {
            at: to_wit(seen.at),
            room: call.api.symbol(&seen.room),
            time_ms: seen.time_ms,
        });
        Ok((sighting,))
    })
}

fn link_events(interface: &mut Interface<'_>) -> Result<()> {
    define(interface, "recent-events", |call, (max_events,): (u32,)| {
        let newest_first = call.api.recent_events().take(max_events as usize).map(|entry| read::Event {
            id: entry.id,
            type_: entry.kind,
            tick: entry.event.tick,
            actor: entry.actor,
            target: entry.target,
        });
        let mut events: Vec<_> = newest_first.collect();
        events.reverse();
        call.charge_items(events.len());
        Ok((events,))
    })?;
    define(interface, "event-payload", |call, (id,): (u32,)| {
        let payload = call.api.event_payload(id);
        call.charge_text(payload.as_deref());
        Ok((payload,))
    })
}

fn count_corners(call: &HostCall<'_>) -> u64 {
    call.api.map().plan().rooms.iter().map(|room| room.polygon.len() as u64).sum()
}

/// The search looks from each corner at the others, so its price grows with their square.
fn find_route(call: &mut HostCall<'_>, (x, y, to_x, to_y): Line) -> Option<Route> {
    let corners = count_corners(call);
    call.charge(CORNER_FUEL * corners + corners.pow(2));
    call.api.map().route(Point::new(x, y), Point::new(to_x, to_y))
}

fn to_wit(Point { x, y }: Point) -> types::Point {
    types::Point { x, y }
}
