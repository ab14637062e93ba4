//! How a crab or the octopus spends a round.

use ccl_sdk::steps::{Step, flee, kill, patrol, sabotage, trigger_alarm, walk_to};
use ccl_sdk::{Decision, Frame, Point, Role, Seat, Sighting, read};

use crate::conduct::{continued, report, running};
use crate::memory::Memory;

/// After this long with a kill ready and nobody alone, it risks one witness.
const PATIENCE_MS: u32 = 45_000;
/// Players run at one speed, so a chase that lasts this long will not succeed.
const CHASE_MS: u32 = 12_000;
/// How long it leaves a player alone after such a chase.
const SPARE_MS: u32 = 4_000;
/// A getaway leads at least this many vision radii from the body.
const GETAWAY_RADII: f64 = 2.5;

pub struct Killer {
    search: Box<dyn Step>,
    sabotage: Box<dyn Step>,
    getaway: Option<Box<dyn Step>>,
    ready_since_ms: Option<u32>,
    /// Whom it is after, and since when.
    chase: Option<(Seat, u32)>,
}

impl Killer {
    pub fn new() -> Self {
        Self {
            search: patrol(&[]).boxed(),
            sabotage: sabotage().boxed(),
            getaway: None,
            ready_since_ms: None,
            chase: None,
        }
    }

    /// None leaves the player to the routine of an honest one.
    pub fn act(&mut self, frame: &Frame, memory: &Memory) -> Option<Decision> {
        let is_crab = frame.role() == Role::Crab;
        self.ready_since_ms = frame.can_kill().then(|| self.ready_since_ms.unwrap_or(frame.now_ms()));
        if let Some(decision) = self.attack(frame, memory) {
            return Some(decision);
        }
        if let Some(decision) = self.handle_body(frame, memory) {
            return Some(decision);
        }
        // The alarm draws everyone away from the body.
        if is_crab && self.getaway.is_some() && read::alarm_ready() && frame.emergency().is_none() {
            return running(&mut trigger_alarm(), frame);
        }
        if !is_crab && memory.is_octopus_time && self.getaway.is_none() && frame.players().len() > 0 {
            self.getaway = Some(flee(None).boxed());
        }
        if !is_crab && frame.emergency().is_some() {
            return None;
        }
        continued(&mut self.getaway, frame).or_else(|| match frame.can_kill() {
            true => running(&mut self.search, frame),
            false => running(&mut self.sabotage, frame),
        })
    }

    fn attack(&mut self, frame: &Frame, memory: &Memory) -> Option<Decision> {
        let now_ms = frame.now_ms();
        let waited_ms = now_ms - self.ready_since_ms?;
        let witnesses_allowed = usize::from(memory.is_octopus_time || waited_ms >= PATIENCE_MS);
        let prey = frame
            .nearest(frame.strangers())
            .filter(|_| frame.strangers().count() <= 1 + witnesses_allowed)?;
        let same_chase =
            |&(seat, since_ms): &(Seat, u32)| seat == prey.seat && now_ms < since_ms + CHASE_MS + SPARE_MS;
        let (_, since_ms) = *self.chase.insert(self.chase.filter(same_chase).unwrap_or((prey.seat, now_ms)));
        let mut decision = (now_ms < since_ms + CHASE_MS).then(|| running(&mut kill(prey.seat), frame))??;
        if let Some(strike) = decision.actions.pop_if(|action| action.kind() == "kill") {
            let alone = frame.strangers().count() == 1;
            decision.actions.push(strike.with_thinking(if alone {
                "Nobody is watching."
            } else {
                "I cannot wait any longer."
            }));
        }
        Some(decision)
    }

    /// It walks away from its own side's victims, unless it is found with one. Then reporting first
    /// looks better, as it does with a rival's victim.
    fn handle_body(&mut self, frame: &Frame, memory: &Memory) -> Option<Decision> {
        let body = frame.nearest(frame.bodies())?;
        let is_ours = |killer| killer == frame.seat() || read::teammates().contains(&killer);
        let saw_rival = memory.killer_of(body.seat).is_some_and(|killer| !is_ours(killer));
        let sees_body = |other: Sighting| {
            other.at.is_within(read::ranges().vision_radius, body.at)
                && read::line_of_sight(other.at, body.at)
        };
        if saw_rival || frame.strangers().any(sees_body) {
            return report(frame, memory);
        }
        if self.getaway.is_none() {
            self.getaway = hideout(body).map(|centre| walk_to(centre).boxed());
        }
        None
    }
}

fn hideout(body: Sighting) -> Option<Point> {
    let is_far = |centre: &Point| !centre.is_within(read::ranges().vision_radius * GETAWAY_RADII, body.at);
    let far: Vec<_> = read::rooms().iter().map(|room| room.centre).filter(is_far).collect();
    read::choose(&far).copied()
}
