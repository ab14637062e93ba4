use super::{Step, attempt, busy, halt, not_now};
use crate::{Action, Decision, Frame, Point, Seat, Sleep, read};

/// Nearer than this to a goal is there.
const ARRIVED_UNITS: f64 = 12.0;
/// A moving target is aimed at again once it is this far from the goal.
const RETARGET_UNITS: f64 = 40.0;
/// Nothing announces that a player in view has moved, so a pursuer looks this often.
const PURSUIT_SECS: f64 = 0.2;

/// Walks to a point. Fails with the reason if the move is refused.
pub fn walk_to(goal: Point) -> impl Step {
    move |frame: &Frame| {
        if frame.underway().and_then(Action::goal) == Some(goal) {
            busy(frame)
        } else if frame.at().is_within(ARRIVED_UNITS, goal) {
            halt(frame)
        } else {
            attempt(frame, Action::move_to(goal))
        }
    }
}

/// Walks to the middle of a room. Fails with `unknown_room`.
pub fn walk_to_room(id: &str) -> impl Step + use<> {
    let centre = read::room(id).map(|room| room.centre);
    move |frame: &Frame| centre.map_or_else(|| not_now("unknown_room", &[]), |goal| walk_to(goal).step(frame))
}

/// Stands still for this long after its first frame.
pub fn wait(secs: f64) -> impl Step {
    let mut alarm = None;
    move |frame: &Frame| {
        let first = alarm.is_none();
        let sleep = alarm.get_or_insert_with(|| Sleep::for_secs(frame, secs));
        if sleep.deadline_ms().is_some_and(|deadline| frame.now_ms() >= deadline) {
            return Decision::completed();
        }
        let decision = Decision::asleep(sleep.clone());
        let must_stop = (first || frame.resumed()) && (frame.is_moving() || frame.is_doing_task());
        if must_stop { decision.with_action(Action::stop()) } else { decision }
    }
}

/// Walks from room to room without end: through `rooms` in turn, or at random through the whole map
/// if there are none. Fails with `unknown_room`.
pub fn patrol(rooms: &[&str]) -> impl Step + use<> {
    let stops: Option<Vec<_>> = rooms.iter().map(|id| Some(read::room(id)?.centre)).collect();
    let mut visits = 0;
    let mut goal = None;
    move |frame: &Frame| {
        let Some(stops) = &stops else { return not_now("unknown_room", &[]) };
        // Twice at most: the goal that is reached, and the next.
        for _ in 0..2 {
            goal = goal.or_else(|| match stops.len() {
                0 => read::choose(read::rooms()).map(|room| room.centre),
                count => Some(stops[visits % count]),
            });
            let Some(centre) = goal else { return not_now("unknown_room", &[]) };
            let decision = walk_to(centre).step(frame);
            if decision.status != crate::Status::Completed {
                return decision;
            }
            (goal, visits) = (None, visits + 1);
        }
        busy(frame)
    }
}

/// Keeps about `distance` behind a player without end, and goes to where they were last seen when
/// they are out of view. Fails with `target_lost` if they are not there, or were never seen.
pub fn follow(seat: Seat, distance: f64) -> impl Step {
    move |frame: &Frame| match frame.player(seat) {
        Some(player) if frame.at().is_within(distance, player.at) => Decision {
            actions: halt(frame).actions,
            ..Decision::asleep(Sleep::for_secs(frame, PURSUIT_SECS))
        },
        _ => pursue(frame, seat),
    }
}

/// Heads for a player, or for where they were last seen.
pub(super) fn pursue(frame: &Frame, seat: Seat) -> Decision {
    let lost = || not_now("target_lost", &["view_changed"]);
    if frame.bodies().any(|body| body.seat == seat) {
        return not_now("target_dead", &[]);
    }
    let in_view = frame.player(seat);
    let Some(target) = in_view.map(|player| player.at).or_else(|| Some(read::last_seen(seat)?.at)) else {
        return lost();
    };
    let heading =
        frame.underway().and_then(Action::goal).filter(|goal| goal.is_within(RETARGET_UNITS, target));
    let decision = match heading {
        Some(_) => busy(frame),
        None if in_view.is_none() && frame.at().is_within(RETARGET_UNITS, target) => return lost(),
        None => match footing(target) {
            Some(goal) => attempt(frame, Action::move_to(goal)),
            None => return lost(),
        },
    };
    decision.or_wake(match in_view {
        Some(_) => Sleep::for_secs(frame, PURSUIT_SECS),
        None => Sleep::until_event(&["view_changed"]),
    })
}

/// A player rounding a corner may be nearer to the wall than a move may end.
fn footing(near: Point) -> Option<Point> {
    const NUDGES: [(f64, f64); 5] = [(0.0, 0.0), (12.0, 12.0), (-12.0, 12.0), (12.0, -12.0), (-12.0, -12.0)];
    NUDGES.into_iter().map(|(x, y)| near + Point::new(x, y)).find(|&at| read::walkable(at))
}
