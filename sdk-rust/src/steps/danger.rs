use super::walk::pursue;
use super::{Step, attempt, halt, not_now, walk_to};
use crate::{Action, Decision, Frame, Point, Seat, Sleep, read};

/// A threat that has been out of view for this long is shaken off.
const SAFE_AFTER_MS: u32 = 2000;
/// How often a threat in view is looked at.
const GLANCE_SECS: f64 = 0.5;
/// A victim may take a step before the server has the kill.
const KILL_RANGE_SHARE: f64 = 0.85;
/// Whoever left the view this recently may be back, or may still see the victim.
const WITNESS_MEMORY_MS: u32 = 1500;

/// Who might see the player kill `victim` now: the others in view, and those who were a moment ago.
/// Teammates and the dead are left out.
pub fn witnesses(frame: &Frame, victim: Seat) -> Vec<Seat> {
    let teammates = read::teammates();
    let was_just_here =
        |seat| read::last_seen(seat).is_some_and(|last| frame.now_ms() < last.time_ms + WITNESS_MEMORY_MS);
    let living = read::players().into_iter().filter(|player| player.alive).map(|player| player.seat);
    living
        .filter(|seat| ![victim, frame.seat()].contains(seat) && !teammates.contains(seat))
        .filter(|&seat| frame.player(seat).is_some() || was_just_here(seat))
        .collect()
}

/// Reports a body in view. The meeting that follows ends a short Behavior or a reflex. Fails with
/// `no_body_in_view`, or with the reason for a refusal.
pub fn report_body() -> impl Step {
    |frame: &Frame| match frame.bodies().len() {
        0 => not_now("no_body_in_view", &["view_changed"]),
        _ => attempt(frame, Action::report()),
    }
}

/// Chases a player and kills them, whoever is watching. Fails with `cannot_kill`, `teammate`,
/// `on_cooldown`, `target_lost` or `target_dead`, or with the reason for a refusal.
pub fn kill(seat: Seat) -> impl Step {
    move |frame: &Frame| {
        let is_mine = |event: &crate::Event| (event.actor, event.target) == (Some(frame.seat()), Some(seat));
        if frame.events().filter(is_mine).any(|event| event.kind() == "kill") {
            return Decision::completed();
        }
        match frame.kill_cooldown_secs().filter(|_| read::kills_left() != Some(0)) {
            None => return not_now("cannot_kill", &[]),
            Some(_) if read::teammates().contains(&seat) => return not_now("teammate", &[]),
            Some(secs) if secs > 0.0 => {
                return Decision::failed("on_cooldown").with_sleep(Sleep::for_secs(frame, secs));
            }
            Some(_) => {}
        }
        match frame.player(seat) {
            Some(prey) if frame.at().is_within(read::ranges().kill_range * KILL_RANGE_SHARE, prey.at) => {
                attempt(frame, Action::kill(seat)).or_wake(Sleep::until_event(&["kill"]))
            }
            _ => pursue(frame, seat),
        }
    }
}

/// Runs from one player, or with `None` from the nearest who is not a teammate, and completes once
/// they have been out of view for two seconds. Fails with `no_threat` if there is nobody to run from,
/// or with `no_way_out`.
pub fn flee(seat: Option<Seat>) -> impl Step {
    let mut threat: Option<(Point, u32)> = None;
    let mut refuge: Option<Point> = None;
    move |frame: &Frame| {
        let in_view = seat.map_or_else(|| frame.nearest(frame.strangers()), |seat| frame.player(seat));
        threat = in_view.map(|player| (player.at, frame.now_ms())).or(threat);
        let Some((danger, seen_ms)) = threat else { return not_now("no_threat", &["view_changed"]) };
        if frame.now_ms() >= seen_ms + SAFE_AFTER_MS {
            (threat, refuge) = (None, None);
            return halt(frame);
        }
        let still_good = |goal: &Point| frame.underway().is_some() && leads_away(frame.at(), *goal, danger);
        refuge = refuge.filter(still_good).or_else(|| best_refuge(frame.at(), danger));
        let Some(goal) = refuge else { return not_now("no_way_out", &["view_changed"]) };
        walk_to(goal).step(frame).or_wake(Sleep::for_secs(frame, GLANCE_SECS))
    }
}

/// How much shorter the walk to `goal` is for the player than for the threat.
fn head_start(here: Point, goal: Point, danger: Point) -> Option<f64> {
    let theirs = read::walking_distance(danger, goal).unwrap_or_else(|| danger.distance(goal));
    Some(theirs - read::walking_distance(here, goal)?)
}

fn leads_away(here: Point, goal: Point, danger: Point) -> bool {
    head_start(here, goal, danger).is_some_and(|lead| lead >= 0.0)
}

/// Of the rooms that are out of sight, the one with the best head start.
fn best_refuge(here: Point, danger: Point) -> Option<Point> {
    let centres = read::rooms().iter().map(|room| room.centre);
    centres
        .filter(|&centre| !centre.is_within(read::ranges().vision_radius, here))
        .filter_map(|centre| Some((centre, head_start(here, centre, danger)?)))
        .max_by(|(_, a), (_, b)| a.total_cmp(b))
        .map(|(centre, _)| centre)
}
