//! What the player does while wandering.
//!
//! `errands` are its real or pretended tasks. Before them come its role's business (`lobster`,
//! `killer` or `fish`), a `dodge` from anyone who closes in, and the `repair` of an emergency.

mod approach;
mod dodge;
mod errands;
mod fish;
mod killer;
mod lobster;
mod repair;

use ccl_sdk::steps::{Step, report_body};
use ccl_sdk::{Decision, Frame, Phase, Role, Sleep};

use self::dodge::Dodge;
use self::errands::Errands;
use self::fish::Fish;
use self::killer::Killer;
use self::lobster::Lobster;
use self::repair::Repair;
use crate::mind::Mind;

/// How often it thinks again about an emergency.
const RETHINK_SECS: f64 = 2.0;

/// The half of the bot that moves.
#[derive(Default)]
pub struct Walker {
    /// The round that its plans are for.
    round: u32,
    errands: Errands,
    dodge: Dodge,
    repair: Repair,
    lobster: Lobster,
    killer: Killer,
    fish: Fish,
}

impl Walker {
    /// Moves, works, kills or reports. In a meeting it only sleeps.
    pub fn act(&mut self, frame: &Frame, mind: &Mind) -> Decision {
        if frame.phase() != Phase::Wandering {
            return Decision::asleep(Sleep::until_event(&["meeting_ended"]));
        }
        if self.round != mind.round {
            *self = Self { round: mind.round, ..Self::default() };
        }
        let business = match frame.role() {
            Role::Crab | Role::Octopus => self.killer.act(frame, mind, &mut self.errands),
            Role::ParadiseFish => self.fish.act(frame, mind),
            _ => self.lobster.act(frame, mind),
        };
        let urgent =
            business.or_else(|| self.dodge.act(frame, mind)).or_else(|| self.repair.act(frame, mind));
        if urgent.is_some() {
            self.errands.interrupt();
        }
        let decision = urgent.or_else(|| self.errands.act(frame, mind));
        // A bot never gives up: when every step fails, it waits and tries again.
        let decision = decision.unwrap_or_else(|| Decision::asleep(Sleep::for_secs(frame, 1.0)));
        decision.or_wake(next_look(frame, mind))
    }
}

fn next_look(frame: &Frame, mind: &Mind) -> Sleep {
    let kill_ready = frame.kill_cooldown_secs().filter(|&secs| secs > 0.0);
    let stalk = kill_ready.and_then(|secs| killer::secs_until_stalk(frame, secs));
    let rethink = frame.emergency().map(|_| RETHINK_SECS);
    let soonest = [kill_ready, stalk, rethink].into_iter().flatten().min_by(f64::total_cmp);
    let wake = soonest.map_or(Sleep::forever(), |secs| Sleep::for_secs(frame, secs));
    let watch = mind.next_look(frame).or(dodge::next_look(frame, mind));
    watch.or(wake).or_event(&["emergency_started", "emergency_resolved"])
}

fn report(frame: &Frame, mind: &Mind) -> Option<Decision> {
    (frame.bodies().len() > 0 && !mind.is_octopus_time).then(|| running(&mut report_body(), frame))?
}

/// The step's decision, unless it has ended.
fn running(step: &mut impl Step, frame: &Frame) -> Option<Decision> {
    Some(step.step(frame)).filter(Decision::is_running)
}

/// Like `running`, and drops the step once it has ended.
fn continued(step: &mut Option<Box<dyn Step>>, frame: &Frame) -> Option<Decision> {
    let decision = running(step.as_mut()?, frame);
    step.take_if(|_| decision.is_none());
    decision
}
