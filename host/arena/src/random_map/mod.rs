//! Makes a map from a seed, at about the built-in map's scale and with about as many tasks.

mod layout;
mod names;
mod shapes;

use ccl_game::map::{HALLWAY, Plan, RoomPlan, TaskKind, TaskPlan};
use ccl_game::{Name, derive_seed};

use self::layout::Layout;
use self::names::{EMERGENCIES, ROOMS, START_ROOMS};
use self::shapes::{Area, Position, grid_lines, in_units};
use crate::rng::SeededRng;

/// As on the built-in map.
const SABOTAGE_SITES: usize = 6;

pub(crate) struct RandomMap {
    pub plan: Plan,
    pub start_room: Name,
}

impl RandomMap {
    pub fn new(seed: u64) -> Self {
        let rng = &mut SeededRng::new(derive_seed(seed, "map", 0));
        let layout = Layout::new(rng);
        let areas = areas_of(&layout, rng);
        let mut rooms = rooms_of(&layout, &areas, rng);
        let start_room = rooms[0].id.clone();
        // A module must not come to depend on the start being the first room.
        rooms.sort_by(|one, other| one.id.cmp(&other.id));

        let junctions = layout.cells.iter().zip(&areas).filter(|(cell, _)| !cell.is_room);
        rooms.extend(junctions.map(|(_, area)| room_plan(HALLWAY, area.rectangle(), Vec::new())));
        for link in &layout.links {
            let outline = areas[link.from].corridor_to(&areas[link.to], link.axis, rng);
            rooms.push(room_plan(HALLWAY, outline, Vec::new()));
        }
        Self { plan: Plan { rooms }, start_room }
    }
}

/// One for each cell.
fn areas_of(layout: &Layout, rng: &mut SeededRng) -> Vec<Area> {
    let lines = [0, 1].map(|axis| grid_lines(axis, layout.grid[axis], rng));
    let areas = layout.cells.iter().map(|cell| {
        let middle = [0, 1].map(|axis| lines[axis][cell.place[axis] as usize]);
        if cell.is_room { Area::room(middle, rng) } else { Area::junction(middle) }
    });
    areas.collect()
}

/// The start room comes first. It has no sabotage and no emergency.
fn rooms_of(layout: &Layout, areas: &[Area], rng: &mut SeededRng) -> Vec<RoomPlan> {
    let is_other_room = |&cell: &usize| layout.cells[cell].is_room && cell != layout.start;
    let others = rng.shuffled((0..areas.len()).filter(is_other_room));
    let emergencies =
        Vec::from_iter(emergency_cells(layout, &others).into_iter().zip(rng.shuffled(EMERGENCIES)));
    let start = (layout.start, rng.one_of(START_ROOMS));
    let named_cells = [start].into_iter().chain(others.iter().copied().zip(rng.shuffled(ROOMS)));

    let rooms = named_cells.map(|(cell, names)| {
        let mut tasks = Vec::from(names.tasks.map(|name| (name, TaskKind::Task)));
        if others[..SABOTAGE_SITES].contains(&cell) {
            tasks.push((names.sabotage, TaskKind::Sabotage));
        }
        if let Some(&(_, name)) = emergencies.iter().find(|(site, _)| *site == cell) {
            tasks.push((name, TaskKind::Emergency));
        }
        let placed = tasks.into_iter().zip(areas[cell].task_places(rng));
        let tasks = placed.map(|((name, kind), at)| TaskPlan { name: name.into(), at: in_units(at), kind });
        room_plan(names.id, areas[cell].room_outline(rng), tasks.collect())
    });
    rooms.collect()
}

/// Two rooms that are far apart, so that nobody can wait beside both emergencies.
fn emergency_cells(layout: &Layout, rooms: &[usize]) -> [usize; 2] {
    let first = rooms[rooms.len() - 1];
    let steps = layout.steps_from(first);
    let farthest = rooms.iter().copied().max_by_key(|&cell| steps[cell]);
    [first, farthest.expect("a layout has rooms")]
}

fn room_plan(id: &str, outline: Vec<Position>, tasks: Vec<TaskPlan>) -> RoomPlan {
    RoomPlan { id: id.into(), polygon: outline.into_iter().map(in_units).collect(), tasks }
}
