//! Which cells of a grid hold rooms, and which of them corridors join.

use std::collections::VecDeque;

use crate::rng::SeededRng;

/// Columns and rows.
const GRIDS: [[i32; 2]; 5] = [[4, 3], [4, 3], [3, 4], [5, 3], [4, 4]];
/// A larger grid loses corners, so that walks stay about as long as on the built-in map.
const MAX_CELLS: usize = 13;
/// The built-in map has eleven rooms and four loops.
const ROOM_COUNTS: [usize; 4] = [10, 11, 11, 12];
const LOOP_COUNTS: [usize; 3] = [3, 4, 5];
const UNREACHABLE: usize = usize::MAX;

pub(super) struct Layout {
    pub grid: [i32; 2],
    pub cells: Vec<Cell>,
    pub links: Vec<Link>,
    /// The index of the cell where the players start.
    pub start: usize,
}

pub(super) struct Cell {
    /// Its column and row.
    pub place: [i32; 2],
    /// Otherwise corridors meet here.
    pub is_room: bool,
}

/// A corridor from one cell to the next along an axis: 0 for x, and 1 for y.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub axis: usize,
}

impl Layout {
    pub fn new(rng: &mut SeededRng) -> Self {
        let grid = rng.one_of(GRIDS);
        let mut layout = Self { grid, cells: cells_of(grid, rng), links: Vec::new(), start: 0 };
        layout.link_cells(rng);
        layout.start = layout.most_central_cell();
        layout.make_junctions(rng);
        layout
    }

    /// How many corridors lie between this cell and each cell.
    pub fn steps_from(&self, origin: usize) -> Vec<usize> {
        let mut steps = vec![UNREACHABLE; self.cells.len()];
        steps[origin] = 0;
        let mut queue = VecDeque::from([origin]);
        while let Some(cell) = queue.pop_front() {
            for neighbour in self.neighbours(cell) {
                if steps[neighbour] == UNREACHABLE {
                    steps[neighbour] = steps[cell] + 1;
                    queue.push_back(neighbour);
                }
            }
        }
        steps
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let touching = self.links.iter().filter(move |link| link.from == cell || link.to == cell);
        touching.map(move |link| if link.from == cell { link.to } else { link.from })
    }

    /// Each new link spares the longest detour. So the first links form a random spanning tree, and
    /// the rest close its largest loops.
    fn link_cells(&mut self, rng: &mut SeededRng) {
        let mut unused = rng.shuffled(self.possible_links());
        let wanted = self.cells.len() - 1 + rng.one_of(LOOP_COUNTS);
        for _ in 0..wanted {
            let detour = |link: Link| self.steps_from(link.from)[link.to];
            let Some(best) = (0..unused.len()).max_by_key(|&index| detour(unused[index])) else { break };
            self.links.push(unused.remove(best));
        }
    }

    fn possible_links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for (from, cell) in self.cells.iter().enumerate() {
            for axis in [0, 1] {
                let mut next_place = cell.place;
                next_place[axis] += 1;
                let next = self.cells.iter().position(|other| other.place == next_place);
                links.extend(next.map(|to| Link { from, to, axis }));
            }
        }
        links
    }

    fn most_central_cell(&self) -> usize {
        let total_steps = |&cell: &usize| self.steps_from(cell).into_iter().sum::<usize>();
        (0..self.cells.len()).min_by_key(total_steps).expect("a grid has cells")
    }

    /// A junction needs two corridors, or it would be a passage to nowhere.
    fn make_junctions(&mut self, rng: &mut SeededRng) {
        let junctions = self.cells.len().saturating_sub(rng.one_of(ROOM_COUNTS));
        let may_be_junction = |&cell: &usize| cell != self.start && self.neighbours(cell).count() >= 2;
        let candidates = rng.shuffled((0..self.cells.len()).filter(may_be_junction));
        for cell in candidates.into_iter().take(junctions) {
            self.cells[cell].is_room = false;
        }
    }
}

/// Only corners are left out, since the rest of the grid stays connected without them.
fn cells_of([columns, rows]: [i32; 2], rng: &mut SeededRng) -> Vec<Cell> {
    let mut left_out = rng.shuffled([[0, 0], [columns - 1, 0], [0, rows - 1], [columns - 1, rows - 1]]);
    left_out.truncate(((columns * rows) as usize).saturating_sub(MAX_CELLS));
    let places = (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row]));
    places.filter(|place| !left_out.contains(place)).map(|place| Cell { place, is_room: true }).collect()
}
