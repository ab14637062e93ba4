use serde::Deserialize;

use super::{Step, attempt, busy, not_now, wait, walk_to};
use crate::{Action, Decision, Faction, Frame, Point, Sleep, Status, Task, TaskKind, read};

/// How long a task takes by the default rules, for a game that does not tell its `task_secs`.
const DEFAULT_TASK_SECS: f64 = 6.0;
/// How many of the nearest sites a pretender chooses among.
const PRETEND_CHOICES: usize = 5;
const TASK_NEWS: &[&str] = &["tasks_changed", "emergency_started", "emergency_resolved"];

/// Walks into range of one of the player's tasks, or of the emergency, and does it. Fails with
/// `task_not_assigned_to_you`, or with the reason for a refusal.
pub fn do_task(name: &str) -> impl Step + use<> {
    #[derive(Deserialize)]
    struct Finished {
        task_name: String,
    }
    let name = name.to_owned();
    move |frame: &Frame| {
        let finished = frame
            .events()
            .filter(|event| {
                matches!(event.kind(), "task_completed" | "task_sabotaged" | "emergency_resolved")
            })
            .any(|event| event.payload::<Finished>().is_some_and(|done| done.task_name == name));
        let emergency = frame.emergency().filter(|emergency| emergency.task_name == name);
        let mut listed = frame.tasks().filter(|task| task.name == name);
        let open = listed.clone().find(|task| !task.completed);
        match emergency.map(|emergency| emergency.at).or(open.map(|task| task.at)) {
            _ if finished => Decision::completed(),
            Some(site) => work(frame, &name, site),
            None if listed.next().is_some() => Decision::completed(),
            None => not_now("task_not_assigned_to_you", TASK_NEWS),
        }
    }
}

/// Does the emergency if there is one, and otherwise the nearest task, without end. Fails with
/// `no_tasks` while there is neither, as for a crab, whose own tasks are for [`sabotage`].
pub fn do_tasks() -> impl Step {
    let mut chosen = None;
    move |frame: &Frame| {
        if frame.faction() == Faction::Crab {
            return not_now("no_tasks", &[]);
        }
        match frame.emergency() {
            Some(emergency) => work(frame, emergency.task_name, emergency.at),
            None => work_on_nearest(frame, &mut chosen),
        }
    }
}

/// As a crab, does the nearest sabotage task. Completes once the alarm is ready. Fails with
/// `not_a_crab` or `no_tasks`.
pub fn sabotage() -> impl Step {
    let mut chosen = None;
    move |frame: &Frame| {
        if frame.faction() != Faction::Crab {
            not_now("not_a_crab", &[])
        } else if read::alarm_ready() {
            Decision::completed()
        } else {
            work_on_nearest(frame, &mut chosen)
        }
    }
}

/// Triggers the alarm, and completes when the emergency starts. Fails with
/// `emergency_already_active` or `no_sabotage_completed`.
pub fn trigger_alarm() -> impl Step {
    let mut sent = false;
    move |frame: &Frame| {
        if frame.emergency().is_some() {
            return match std::mem::take(&mut sent) {
                true => Decision::completed(),
                false => not_now("emergency_already_active", TASK_NEWS),
            };
        }
        if !read::alarm_ready() {
            return not_now("no_sabotage_completed", &["task_sabotaged"]);
        }
        sent = true;
        attempt(frame, Action::trigger_alarm()).or_wake(Sleep::until_event(TASK_NEWS))
    }
}

/// Walks to a lobsters' task nearby and stands there as if doing it. Fails with `no_tasks` on a map
/// that has none.
pub fn fake_task() -> impl Step {
    let mut plan = None;
    move |frame: &Frame| {
        if plan.is_none() || frame.resumed() {
            plan = site_to_fake(frame.at()).map(pretend_at);
        }
        plan.as_mut().map_or_else(|| not_now("no_tasks", &[]), |plan| plan.step(frame))
    }
}

/// Pretends to do one task after another, without end. To an onlooker it is [`do_tasks`]. Fails with
/// `no_tasks` on a map that has none.
pub fn fake_tasks() -> impl Step {
    let mut current = fake_task();
    move |frame: &Frame| {
        let decision = current.step(frame);
        if decision.is_running() {
            return decision;
        }
        current = fake_task();
        // A lobster sets off in the frame that ends its task, and a tick's delay would show.
        if decision.status == Status::Completed { current.step(frame) } else { decision }
    }
}

/// Stops where a lobster would start the task at this site, and stands for as long as a task takes.
pub fn pretend_at(site: Point) -> impl Step {
    let mut pause = None;
    move |frame: &Frame| {
        if !is_in_range(frame, site) {
            pause = None;
            return approach(frame, site);
        }
        pause.get_or_insert_with(|| wait(read::rule("task_secs").unwrap_or(DEFAULT_TASK_SECS))).step(frame)
    }
}

fn site_to_fake(here: Point) -> Option<Point> {
    let elsewhere = |at: &Point| !at.is_within(read::ranges().task_range, here);
    let sites = read::task_sites().iter().filter(|site| site.kind == TaskKind::Task);
    let mut sites: Vec<_> = sites.map(|site| site.at).filter(elsewhere).collect();
    while sites.len() > PRETEND_CHOICES {
        let distance = |&index: &usize| here.distance(sites[index]) as u32;
        sites.swap_remove((0..sites.len()).max_by_key(distance)?);
    }
    read::choose(&sites).copied()
}

/// Keeps to its choice while that is open, since routes are costly and the nearest may change on the way.
fn work_on_nearest(frame: &Frame, chosen: &mut Option<Task>) -> Decision {
    let open = frame.tasks().filter(|task| !task.completed);
    if frame.underway().is_none() || !chosen.is_some_and(|task| open.clone().any(|other| other == task)) {
        let walk = |task: &Task| read::walking_distance(frame.at(), task.at).unwrap_or(f64::MAX) as u32;
        *chosen = open.min_by_key(walk);
    }
    chosen.map_or_else(|| not_now("no_tasks", TASK_NEWS), |task| work(frame, task.name, task.at))
}

/// Runs until the caller sees that the task is done.
fn work(frame: &Frame, name: &str, site: Point) -> Decision {
    let in_range = is_in_range(frame, site);
    let at_it = match frame.underway() {
        Some(action) => action.text() == Some(name),
        None => in_range && frame.is_doing_task(),
    };
    // A remote server may have the player a step behind the frame, and still out of range.
    let was_early = || frame.refusal("task").is_some_and(|reason| reason == "not_at_task_location");
    let decision = if at_it {
        busy(frame)
    } else if !in_range {
        approach(frame, site)
    } else if frame.is_doing_task() {
        Decision::act(Action::stop())
    } else if was_early() {
        Decision::act(Action::move_to(site))
    } else {
        attempt(frame, Action::task(name))
    };
    decision.or_wake(Sleep::until_event(TASK_NEWS))
}

fn is_in_range(frame: &Frame, site: Point) -> bool {
    frame.at().is_within(read::ranges().task_range, site)
}

/// Walks towards a site, and wakes no later than the tick that brings it into range.
fn approach(frame: &Frame, site: Point) -> Decision {
    let ranges = read::ranges();
    let soonest_secs = (frame.at().distance(site) - ranges.task_range) / ranges.speed;
    let walk = walk_to(site).step(frame);
    match walk.status {
        // The range is less than what a walk counts as being there.
        Status::Completed => attempt(frame, Action::move_to(site)),
        _ => walk.or_wake(Sleep::for_secs(frame, soonest_secs)),
    }
}
