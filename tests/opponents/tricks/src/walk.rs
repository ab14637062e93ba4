//! Tricks of movement.

use ccl_sdk::steps::{
    Step, do_task, do_tasks, fake_tasks, flee, follow, kill, patrol, report_body, selector, walk_to,
    witnesses,
};
use ccl_sdk::{Action, Decision, Faction, Frame, Point, Seat, Sleep, read};
use serde::Deserialize;

/// How long a real task takes by the default rules.
const TASK_MS: u32 = 6000;
/// A stop that is shorter than this is no attempt at a task.
const MIN_TIMED_MS: u32 = 4000;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Walk {
    #[default]
    Bot,
    /// Never moves, and so does no tasks.
    Still,
    /// Does its tasks from their range, or pretends to, and reports bodies. It never kills.
    Tasks,
    /// Does its tasks and nothing else: no report, and no repair.
    OnlyTasks,
    /// Kills whenever it can, whoever is watching.
    PlainView,
    /// Reports each of its own kills at once.
    SelfReport,
    /// Patrols, kills whoever is alone, and reports nothing.
    Hunt,
    /// Stays where the round starts, and kills whoever comes by alone.
    Camp,
    /// Follows the nearest player all round, and kills when they are alone.
    Shadow,
    /// Runs from anyone who is alone with it, once kills are ready.
    Shy,
    /// Stands over each body that it finds.
    Loiter,
    /// Times the others at their tasks, and kills one whose time is wrong.
    Stopwatch,
}

pub struct Legs {
    walk: Walk,
    routine: Box<dyn Step>,
    flight: Option<Box<dyn Step>>,
    round_began_ms: u32,
    /// Each player in view, where they are, and since when they have stood there if it saw them stop.
    watched: Vec<(Seat, Point, Option<u32>)>,
    fakers: Vec<Seat>,
}

impl Legs {
    pub fn new(walk: Walk) -> Self {
        let routine = match walk {
            Walk::Tasks => selector((report_body(), do_tasks(), fake_tasks())).boxed(),
            Walk::OnlyTasks => selector((nearest_task(), fake_tasks())).boxed(),
            _ => patrol(&[]).boxed(),
        };
        Self { walk, routine, flight: None, round_began_ms: 0, watched: Vec::new(), fakers: Vec::new() }
    }

    /// None leaves the frame to the bot.
    pub fn act(&mut self, frame: &Frame) -> Option<Decision> {
        if frame.event("meeting_ended").is_some() {
            (self.round_began_ms, self.flight) = (frame.now_ms(), None);
            self.watched.clear();
        }
        let nearest = frame.nearest(frame.strangers()).map(|player| player.seat);
        let alone = nearest.filter(|&seat| witnesses(frame, seat).is_empty());
        let strike = |seat: Option<Seat>| running(&mut kill(seat?), frame);
        let rest = || Decision::asleep(Sleep::for_secs(frame, 0.5));
        match self.walk {
            Walk::Bot => None,
            Walk::Still => Some(rest()),
            Walk::Tasks | Walk::OnlyTasks => running(&mut self.routine, frame),
            Walk::PlainView => strike(nearest),
            Walk::SelfReport => {
                let has_killed = frame.event("kill").is_some_and(|kill| kill.actor == Some(frame.seat()));
                has_killed.then(|| Decision::act(Action::report()))
            }
            Walk::Hunt => strike(alone).or_else(|| running(&mut self.routine, frame)),
            Walk::Camp => Some(strike(alone).unwrap_or_else(rest)),
            Walk::Shadow => strike(alone).or_else(|| {
                running(&mut follow(nearest.filter(|_| frame.bodies().len() == 0)?, 80.0), frame)
            }),
            Walk::Shy => self.keep_away(frame),
            Walk::Loiter => {
                let body = frame.nearest(frame.bodies())?;
                Some(running(&mut walk_to(body.at), frame).unwrap_or_else(rest))
            }
            Walk::Stopwatch => {
                self.time_others(frame);
                strike(self.fakers.iter().copied().find(|&seat| frame.player(seat).is_some()))
            }
        }
    }

    /// The stopwatch needs every tick while someone is in view.
    pub fn next_look(&self, frame: &Frame) -> Sleep {
        let is_timing = self.walk == Walk::Stopwatch && frame.players().len() > 0;
        if is_timing { Sleep::until_ms(frame.now_ms()) } else { Sleep::forever() }
    }

    fn keep_away(&mut self, frame: &Frame) -> Option<Decision> {
        let armed_ms = self.round_began_ms + (read::ranges().kill_cooldown_secs * 1000.0) as u32;
        let is_safe = frame.now_ms() + 3000 < armed_ms || frame.bodies().len() > 0 || frame.can_kill();
        if self.flight.is_none() && frame.players().len() == 1 && !is_safe {
            self.flight = Some(flee(None).boxed());
        }
        let decision = running(self.flight.as_mut()?, frame);
        self.flight.take_if(|_| decision.is_none());
        decision
    }

    fn time_others(&mut self, frame: &Frame) {
        let (now_ms, tick_ms) = (frame.now_ms(), read::ranges().tick_ms as u32);
        let earlier = std::mem::take(&mut self.watched);
        for player in frame.players() {
            let since_ms = match earlier.iter().find(|(seat, ..)| *seat == player.seat) {
                None => None,
                Some(&(_, at, since_ms)) if at == player.at => since_ms,
                Some(&(_, _, since_ms)) => {
                    let stood_ms = since_ms.map_or(0, |since_ms| now_ms - since_ms - tick_ms);
                    let error_ms = (stood_ms % TASK_MS).min(TASK_MS - stood_ms % TASK_MS);
                    if stood_ms >= MIN_TIMED_MS && error_ms > 2 * tick_ms {
                        self.fakers.push(player.seat);
                    }
                    Some(now_ms)
                }
            };
            self.watched.push((player.seat, player.at, since_ms));
        }
    }
}

fn running(step: &mut impl Step, frame: &Frame) -> Option<Decision> {
    Some(step.step(frame)).filter(Decision::is_running)
}

/// Like `do_tasks`, and deaf to emergencies.
fn nearest_task() -> impl Step {
    let mut current: Option<Box<dyn Step>> = None;
    move |frame: &Frame| {
        let going_on = current.as_mut().filter(|_| frame.event("meeting_ended").is_none());
        going_on.and_then(|step| running(step, frame)).unwrap_or_else(|| {
            let open = frame.tasks().filter(|task| !task.completed && frame.faction() == Faction::Lobster);
            let nearest =
                open.min_by_key(|task| read::walking_distance(frame.at(), task.at).map(|it| it as u32));
            current = nearest.map(|task| do_task(task.name).boxed());
            let none = || Decision::failed("no_tasks").with_sleep(Sleep::forever());
            current.as_mut().map_or_else(none, |step| step.step(frame))
        })
    }
}
