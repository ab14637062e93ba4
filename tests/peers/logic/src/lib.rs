//! The decision that every contestant makes: back away from the nearest player if a recent event
//! was their doing, and else walk to the first open task, or to them.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Frame {
    you: Placed,
    visible_players: Vec<Placed>,
    your_tasks: Vec<Task>,
    events: Vec<Event>,
}

#[derive(Clone, Copy, Deserialize)]
struct Placed {
    seat: f64,
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
struct Task {
    x: f64,
    y: f64,
    status: Status,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Completed,
    #[serde(other)]
    Open,
}

#[derive(Deserialize)]
struct Event {
    actor: Option<f64>,
}

/// A seat, and where it is.
pub type Player = (f64, [f64; 2]);

pub fn decide(
    [x, y]: [f64; 2],
    players: impl Iterator<Item = Player>,
    mut open_tasks: impl Iterator<Item = [f64; 2]>,
    actors: impl Iterator<Item = f64>,
) -> [f64; 2] {
    let gap = |(_, at): &Player| (at[0] - x) * (at[0] - x) + (at[1] - y) * (at[1] - y);
    let Some((seat, at)) = players.min_by(|a, b| gap(a).total_cmp(&gap(b))) else { return [x, y] };
    if actors.filter(|&actor| actor == seat).count() > 0 {
        [2.0 * x - at[0], 2.0 * y - at[1]]
    } else {
        open_tasks.next().unwrap_or(at)
    }
}

pub fn decide_on_frame(frame: &Frame) -> [f64; 2] {
    decide(
        [frame.you.x, frame.you.y],
        frame.visible_players.iter().map(|it| (it.seat, [it.x, it.y])),
        frame.your_tasks.iter().filter(|it| it.status == Status::Open).map(|it| [it.x, it.y]),
        frame.events.iter().filter_map(|it| it.actor),
    )
}

/// On the layout of `wit/deps/game/game.wit`.
pub fn decide_on_packed(bytes: &[u8]) -> [f64; 2] {
    let numbers = bytes.as_chunks::<8>().0;
    let number = |index: usize| f64::from_le_bytes(numbers[index]);
    let [players, bodies, tasks, events] = [24, 25, 26, 27].map(|index| number(index) as usize);
    let rows = |first: usize, width: usize, count: usize| (0..count).map(move |row| first + row * width);
    let first_task = 29 + 4 * (players + bodies);
    decide(
        [number(7), number(8)],
        rows(29, 4, players).map(|at| (number(at), [number(at + 1), number(at + 2)])),
        rows(first_task, 5, tasks)
            .filter(|at| number(at + 4) == 0.0)
            .map(|at| [number(at + 1), number(at + 2)]),
        rows(first_task + 5 * tasks, 5, events).map(|at| number(at + 3)),
    )
}
