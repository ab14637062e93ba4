//! What takes a lobster from its tasks: a body, an enemy, or a noise.

use ccl_sdk::steps::{Step, flee, kill, walk_to};
use ccl_sdk::{Decision, Frame, Point, Role, Seat, read};

use super::{continued, report, running};
use crate::inputs::{Level, Style};
use crate::mind::Mind;

/// The pistol strikes from this chance that a seat is no lobster. A dead fish is no loss, so this is
/// how a proven liar is punished, whom it is too risky to exile.
const PISTOL_CERTAINTY: f64 = 0.7;
/// The warrior dies with a wrong victim, and so needs more.
const WARRIOR_CERTAINTY: f64 = 0.8;
/// How much less a bold bot needs.
const BOLD_CERTAINTY: f64 = 0.08;
/// From this chance that a seat is a killer, being alone with it is worse than losing a task.
const FLIGHT_CERTAINTY: f64 = 0.5;

#[derive(Default)]
pub struct Lobster {
    /// A flight, or a walk to where a noise may have come from.
    detour: Option<Box<dyn Step>>,
}

impl Lobster {
    pub fn act(&mut self, frame: &Frame, mind: &Mind) -> Option<Decision> {
        if let Some(decision) = strike(frame, mind).or_else(|| report(frame, mind)) {
            return Some(decision);
        }
        if frame.emergency().is_some() {
            self.detour = None;
        } else if self.detour.is_none() {
            let flight = threat(frame, mind).map(|seat| flee(Some(seat)).boxed());
            self.detour = flight.or_else(|| Some(walk_to(source_of_noise(frame, mind)?).boxed()));
        }
        continued(&mut self.detour, frame)
    }
}

/// The warrior and the pistol kill on evidence. In Octopus Time there is nothing left to lose.
fn strike(frame: &Frame, mind: &Mind) -> Option<Decision> {
    if frame.players().len() == 0 || !frame.can_kill() {
        return None;
    }
    let enmity = |seat: Seat| match has_killed(seat, mind) {
        true => 1.0,
        false => mind.outlook[seat].killer() + mind.outlook[seat].fish,
    };
    let least = match frame.role() {
        _ if mind.is_octopus_time => 0.0,
        Role::Warrior => WARRIOR_CERTAINTY,
        _ => PISTOL_CERTAINTY,
    } - if mind.style == Style::Bold { BOLD_CERTAINTY } else { 0.0 };
    let enemy = frame.players().max_by(|a, b| enmity(a.seat).total_cmp(&enmity(b.seat)))?;
    // With a body in view, a chase would let the killer report first.
    let must_report = frame.bodies().len() > 0 && !mind.is_octopus_time;
    let is_in_reach = frame.at().is_within(read::ranges().kill_range, enemy.at);
    (enmity(enemy.seat) >= least && (is_in_reach || !must_report))
        .then(|| running(&mut kill(enemy.seat), frame))?
}

/// Whether the player saw this seat kill someone who was not suspected.
fn has_killed(seat: Seat, mind: &Mind) -> bool {
    let was_suspected = |victim: Seat| {
        mind.outlook[victim].lobster() < 0.5 || mind.memory.kills.iter().any(|kill| kill.killer == victim)
    };
    mind.memory.kills.iter().any(|kill| kill.killer == seat && !was_suspected(kill.victim))
}

/// A likely killer with its kill ready, and nobody else around.
fn threat(frame: &Frame, mind: &Mind) -> Option<Seat> {
    let other = frame.players().next().filter(|_| frame.players().len() == 1)?;
    let is_armed = f64::from(frame.now_ms()) / 1000.0 >= mind.memory.armed_secs - 2.0;
    (is_armed && mind.outlook[other.seat].killer() >= FLIGHT_CERTAINTY).then_some(other.seat)
}

/// A noise tells no direction, so it tries the nearest room that it cannot see into.
fn source_of_noise(frame: &Frame, mind: &Mind) -> Option<Point> {
    if mind.level == Level::Easy || frame.event("noise").is_none() || frame.is_doing_task() {
        return None;
    }
    let (here, ranges) = (frame.at(), read::ranges());
    let centres = read::rooms().iter().filter(|room| room.id != frame.room()).map(|room| room.centre);
    let heard = centres.filter(|centre| centre.is_within(ranges.audio_radius * 1.2, here));
    let nearest = heard.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))?;
    // The doorway shows most of a room.
    read::route(here, nearest)?.into_iter().find(|&corner| read::line_of_sight(corner, nearest))
}
