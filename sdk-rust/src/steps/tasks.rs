use serde::Deserialize;

use super::{Step, attempt, busy, not_now, sequence, wait, walk_to};
use crate::{Action, Decision, Faction, Frame, Point, Status, Task, TaskKind, read};

/// About as long as a real task takes.
const PRETEND_SECS: f64 = 5.0;
/// How many of the nearest sites a pretender chooses among.
const PRETEND_CHOICES: usize = 5;
const TASK_NEWS: &[&str] = &["tasks_changed", "emergency_started", "emergency_resolved"];

/// Walks to one of the player's tasks, or to the emergency, and does it. Fails with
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
        attempt(frame, Action::trigger_alarm()).or_wake(crate::Sleep::until_event(TASK_NEWS))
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

/// Walks to a task's site and stands there for about as long as a task takes.
pub fn pretend_at(site: Point) -> impl Step {
    sequence((walk_to(site), wait(PRETEND_SECS)))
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
    let in_range = frame.at().is_within(read::ranges().task_range, site);
    let at_it = match frame.underway() {
        Some(action) => action.text() == Some(name),
        None => in_range && frame.is_doing_task(),
    };
    let decision = if at_it {
        busy(frame)
    } else {
        let walk = walk_to(site).step(frame);
        match walk.status {
            Status::Completed if frame.is_doing_task() => Decision::act(Action::stop()),
            Status::Completed if walk.actions.is_empty() => attempt(frame, Action::task(name)),
            Status::Completed => Decision { actions: walk.actions, ..Decision::running() },
            _ => walk,
        }
    };
    decision.or_wake(crate::Sleep::until_event(TASK_NEWS))
}
