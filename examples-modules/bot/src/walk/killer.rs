//! How a crab or the octopus spends a round.

use ccl_sdk::steps::{Step, flee, follow, kill, sabotage, trigger_alarm, walk_to, witnesses};
use ccl_sdk::{Action, Decision, Frame, Point, Role, Seat, Sighting, Sleep, read};

use super::approach::Approach;
use super::errands::{Errands, lobster_sites};
use super::{continued, report, running};
use crate::inputs::{Level, Style};
use crate::memory::secs_of;
use crate::mind::Mind;

/// A killer starts to look for a victim this long before its kill is ready.
const STALK_SECS: f64 = 15.0;
/// It strikes from this share of the kill range, in case its victim takes a step.
const STRIKE_SHARE: f64 = 0.95;
/// From this share it sees nearly all that its victim sees, so it creeps that close to one who stands still.
const CLOSE_SHARE: f64 = 0.35;
/// After this long with a kill ready and nobody alone, it risks one witness. A bold one waits half as long.
const PATIENCE_SECS: f64 = 30.0;
/// Players run at one speed, so a chase that lasts this long will not succeed.
const CHASE_SECS: f64 = 5.0;
/// How long it leaves a player alone after such a chase.
const RESPITE_SECS: f64 = 4.0;
/// Whoever passed this shortly before a kill can name the killer, and can also be blamed.
const PASSER_BY_SECS: f64 = 4.0;
/// A getaway leads at least this many vision radii from the body.
const GETAWAY_RADII: f64 = 2.5;
/// A crab sabotages only with this much of its cooldown left, so as not to miss a kill.
const MIN_SABOTAGE_SECS: f64 = 18.0;
/// An alarm draws players to one place, so a crab raises it when its kill is at most this far off.
const ALARM_SECS: f64 = 8.0;
/// The octopus has only to outlive the others. It earns their trust while more than this many live.
const OCTOPUS_CROWD: usize = 7;
/// The octopus leaves off hunting to repair an emergency with this long to run.
const OCTOPUS_REPAIR_SECS: f64 = 25.0;
/// How long an easy killer lets a ready kill wait.
const EASY_DELAY_SECS: f64 = 10.0;
/// How often it looks while it hunts with someone in view.
const WATCH_SECS: f64 = 0.3;

#[derive(Default)]
pub struct Killer {
    approach: Approach,
    search: Option<Box<dyn Step>>,
    sabotage: Option<Box<dyn Step>>,
    escape: Option<Box<dyn Step>>,
    /// The body that it last walked away from.
    left_behind: Option<Seat>,
    ready_secs: Option<f64>,
    /// Whom it is after, and since when.
    chase: Option<(Seat, f64)>,
}

impl Killer {
    /// None leaves the player to its errands.
    pub fn act(&mut self, frame: &Frame, mind: &Mind, errands: &mut Errands) -> Option<Decision> {
        let cooldown_secs = frame.kill_cooldown_secs().unwrap_or(f64::INFINITY);
        self.ready_secs = (cooldown_secs == 0.0).then(|| self.ready_secs.unwrap_or(secs_of(frame.now_ms())));
        let is_crab = frame.role() == Role::Crab;
        let is_lying_low = !is_crab && !mind.is_octopus_time && mind.living.len() > OCTOPUS_CROWD;
        let attack = if is_lying_low { None } else { self.attack(frame, mind) };
        if let Some(decision) = attack.or_else(|| self.handle_body(frame, mind, errands)) {
            return Some(decision);
        }
        if is_crab && frame.emergency().is_none() && read::alarm_ready() && cooldown_secs < ALARM_SECS {
            return running(&mut trigger_alarm(), frame);
        }
        if !is_crab && mind.is_octopus_time && cooldown_secs > 0.0 {
            return self.keep_away(frame);
        }
        let must_repair =
            !is_crab && frame.emergency().is_some_and(|it| it.remaining_secs < OCTOPUS_REPAIR_SECS);
        if cooldown_secs > STALK_SECS || is_lying_low || must_repair || mind.level == Level::Easy {
            return self.sabotage(frame, cooldown_secs);
        }
        let decision = self.stalk(frame, mind).or_else(|| self.search(frame))?;
        let is_watching = frame.players().len() > 0;
        Some(if is_watching { decision.or_wake(Sleep::for_secs(frame, WATCH_SECS)) } else { decision })
    }

    fn attack(&mut self, frame: &Frame, mind: &Mind) -> Option<Decision> {
        let waited_secs = secs_of(frame.now_ms()) - self.ready_secs?;
        let prey = frame.nearest(frame.strangers())?;
        if mind.level == Level::Easy {
            let is_time = waited_secs >= EASY_DELAY_SECS && frame.strangers().count() <= 2;
            return is_time.then(|| running(&mut kill(prey.seat), frame))?;
        }
        let patience_secs = if mind.style == Style::Bold { PATIENCE_SECS / 2.0 } else { PATIENCE_SECS };
        let witnesses = witnesses(frame, prey.seat).len();
        if witnesses > usize::from(mind.is_octopus_time || waited_secs >= patience_secs) {
            return None;
        }
        let is_in_reach = frame.at().is_within(read::ranges().kill_range * STRIKE_SHARE, prey.at);
        let is_standing = mind.memory.others[prey.seat].last_step() == Some(Point::default());
        let is_close = frame.at().is_within(read::ranges().kill_range * CLOSE_SHARE, prey.at);
        if is_in_reach && is_standing && !is_close && witnesses == 0 {
            let creep = running(&mut follow(prey.seat, 0.0), frame);
            return creep.map(|decision| decision.or_wake(Sleep::until_ms(frame.now_ms())));
        }
        if is_in_reach && frame.refusal("kill").is_none() {
            let thought = if witnesses == 0 { "Nobody is watching." } else { "I cannot wait any longer." };
            let wake = Sleep::for_secs(frame, 0.5).or_event(&["kill", "action_refused"]);
            return Some(Decision::act(Action::kill(prey.seat).with_thinking(thought)).with_sleep(wake));
        }
        self.close_in(prey, frame, mind)
    }

    /// Stays by a player who is alone, until the kill is ready.
    fn stalk(&mut self, frame: &Frame, mind: &Mind) -> Option<Decision> {
        let prey = frame.nearest(frame.strangers()).filter(|_| frame.strangers().count() == 1)?;
        self.close_in(prey, frame, mind)
    }

    fn close_in(&mut self, prey: Sighting, frame: &Frame, mind: &Mind) -> Option<Decision> {
        let now_secs = secs_of(frame.now_ms());
        if self.ready_secs.is_some() {
            let goes_on = |&(seat, since_secs): &(Seat, f64)| {
                seat == prey.seat && now_secs < since_secs + CHASE_SECS + RESPITE_SECS
            };
            let (_, since_secs) =
                *self.chase.insert(self.chase.filter(goes_on).unwrap_or((prey.seat, now_secs)));
            if now_secs >= since_secs + CHASE_SECS {
                return None;
            }
        }
        Some(self.approach.act(prey, frame, mind)?.or_wake(Sleep::for_secs(frame, WATCH_SECS)))
    }

    /// It walks away from its own side's victims, unless it is found with one or has someone to blame.
    /// Then reporting first looks better, as it does with a rival's victim.
    fn handle_body(&mut self, frame: &Frame, mind: &Mind, errands: &mut Errands) -> Option<Decision> {
        let body = frame.nearest(frame.bodies())?;
        let saw_rival = mind.memory.kill_of(body.seat).is_some_and(|kill| !mind.me.team.has(kill.killer));
        let sees_body = |other: Sighting| {
            other.at.is_within(read::ranges().vision_radius, body.at)
                && read::line_of_sight(other.at, body.at)
        };
        let just_killed = frame.event("kill").is_some_and(|kill| kill.actor == Some(frame.seat()));
        let strangers = (mind.living - mind.me.team).without(body.seat);
        let passers_by = mind.memory.seen_since(strangers, secs_of(frame.now_ms()) - PASSER_BY_SECS);
        let has_scapegoat = just_killed && mind.level == Level::Normal && !passers_by.is_empty();
        if saw_rival || has_scapegoat || frame.strangers().any(sees_body) {
            return report(frame, mind);
        }
        if self.left_behind.replace(body.seat) != Some(body.seat) {
            (self.search, self.sabotage) = (None, None);
            hideout(body).inspect(|&site| errands.send_to(site));
        }
        None
    }

    fn keep_away(&mut self, frame: &Frame) -> Option<Decision> {
        if self.escape.is_none() && frame.players().len() > 0 {
            self.escape = Some(flee(None).boxed());
        }
        continued(&mut self.escape, frame)
    }

    fn search(&mut self, frame: &Frame) -> Option<Decision> {
        continued(&mut self.search, frame).or_else(|| {
            let rooms: Vec<_> = read::rooms().iter().filter(|room| room.id != frame.room()).collect();
            self.search = read::choose(&rooms).map(|room| walk_to(room.centre).boxed());
            continued(&mut self.search, frame)
        })
    }

    fn sabotage(&mut self, frame: &Frame, cooldown_secs: f64) -> Option<Decision> {
        let is_free = frame.role() == Role::Crab && self.left_behind.is_none() && !read::alarm_ready();
        if self.sabotage.is_none() && is_free && cooldown_secs >= MIN_SABOTAGE_SECS {
            self.sabotage = Some(sabotage().boxed());
        }
        // A sabotage takes longer than a task, so whoever saw it begin could time it.
        let is_watched = frame.strangers().count() > 0 && !frame.is_doing_task();
        if is_watched { None } else { continued(&mut self.sabotage, frame) }
    }
}

/// How long until a killer starts to look for a victim, if it has yet to.
pub fn secs_until_stalk(frame: &Frame, cooldown_secs: f64) -> Option<f64> {
    Some(cooldown_secs - STALK_SECS)
        .filter(|&secs| secs > 0.0 && matches!(frame.role(), Role::Crab | Role::Octopus))
}

/// A task's site well away from the body.
fn hideout(body: Sighting) -> Option<Point> {
    let radius = read::ranges().vision_radius * GETAWAY_RADII;
    let far: Vec<_> = lobster_sites().filter(|site| !site.is_within(radius, body.at)).collect();
    read::choose(&far).copied()
}
