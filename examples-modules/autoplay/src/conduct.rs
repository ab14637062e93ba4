//! What the player does while wandering.

use ccl_sdk::steps::{Step, do_tasks, fake_task, flee, kill, patrol, repeat, report_body, selector, walk_to};
use ccl_sdk::{Decision, Faction, Frame, Role, Seat, Sleep, read};

use crate::beliefs::{Beliefs, CERTAIN, highest};
use crate::killer::Killer;
use crate::memory::Memory;

/// An armed lobster strikes from this much suspicion: its own eyes, or an eyewitness whom it believes.
const STRIKE_SUSPICION: f64 = 3.0;
/// A fish that stood over every body would be known for what it is.
const BOLD_CHANCE: f64 = 0.3;

/// Made afresh for each round.
pub struct Conduct {
    /// Real tasks if it has any, and otherwise a show of them.
    routine: Box<dyn Step>,
    escape: Option<Box<dyn Step>>,
    killer: Killer,
    /// Whether, as the fish, it courts suspicion in this round.
    is_bold: bool,
}

impl Conduct {
    pub fn new() -> Self {
        let routine = selector((do_tasks(), repeat(fake_task), patrol(&[]))).boxed();
        Self { routine, escape: None, killer: Killer::new(), is_bold: read::random() < BOLD_CHANCE }
    }

    pub fn act(&mut self, frame: &Frame, memory: &Memory, beliefs: &Beliefs) -> Decision {
        let urgent = match frame.role() {
            Role::Crab | Role::Octopus => self.killer.act(frame, memory),
            Role::ParadiseFish if self.is_bold => loiter(frame),
            _ => strike(frame, memory, beliefs)
                .or_else(|| report(frame, memory))
                .or_else(|| self.avoid(frame, memory, beliefs)),
        };
        let decision = urgent.or_else(|| running(&mut self.routine, frame));
        // A bot never gives up: when every step fails, it waits and tries again.
        let decision = decision.unwrap_or_else(|| Decision::asleep(Sleep::for_secs(frame, 1.0)));
        let kill_ready = frame.kill_cooldown_secs().filter(|&secs| secs > 0.0);
        let wake = kill_ready.map_or(Sleep::forever(), |secs| Sleep::for_secs(frame, secs));
        decision.or_wake(wake.or_event(&["view_changed", "noise", "octopus_time_start"]))
    }

    /// Keeps away from a known killer with nobody else around.
    fn avoid(&mut self, frame: &Frame, memory: &Memory, beliefs: &Beliefs) -> Option<Decision> {
        let is_alone_with = |seat: Seat| frame.players().len() == 1 && frame.player(seat).is_some();
        if frame.emergency().is_some() && !memory.is_octopus_time {
            self.escape = None;
        } else if self.escape.is_none() {
            let threat =
                highest(frame.players().map(|player| player.seat), CERTAIN, |seat| beliefs.suspicion(seat));
            self.escape = threat.filter(|&seat| is_alone_with(seat)).map(|seat| flee(Some(seat)).boxed());
        }
        continued(&mut self.escape, frame)
    }
}

/// The warrior and the pistol kill on evidence. In Octopus Time there is nothing left to lose.
fn strike(frame: &Frame, memory: &Memory, beliefs: &Beliefs) -> Option<Decision> {
    if frame.faction() != Faction::Lobster || !frame.can_kill() {
        return None;
    }
    let least = if memory.is_octopus_time { f64::MIN } else { STRIKE_SUSPICION };
    let enemy = highest(frame.players().map(|player| player.seat), least, |seat| beliefs.suspicion(seat))?;
    running(&mut kill(enemy), frame)
}

/// The fish wants to be found standing over a body, so it reports none.
fn loiter(frame: &Frame) -> Option<Decision> {
    let body = frame.nearest(frame.bodies()).filter(|_| frame.emergency().is_none())?;
    let stay = || Decision::asleep(Sleep::until_event(&["emergency_started"]));
    Some(running(&mut walk_to(body.at), frame).unwrap_or_else(stay))
}

pub fn report(frame: &Frame, memory: &Memory) -> Option<Decision> {
    (frame.bodies().len() > 0 && !memory.is_octopus_time).then(|| running(&mut report_body(), frame))?
}

/// The step's decision, unless it has ended.
pub fn running(step: &mut impl Step, frame: &Frame) -> Option<Decision> {
    Some(step.step(frame)).filter(Decision::is_running)
}

/// Like `running`, and drops the step once it has ended.
pub fn continued(step: &mut Option<Box<dyn Step>>, frame: &Frame) -> Option<Decision> {
    let decision = running(step.as_mut()?, frame);
    step.take_if(|_| decision.is_none());
    decision
}
