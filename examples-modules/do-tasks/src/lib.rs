//! Does tasks, emergencies first. It is the default fallback, so it never kills or sabotages.

use ccl_sdk::steps::{Step, do_task, do_tasks, fake_tasks, pretend_at, selector};
use ccl_sdk::{Behavior, Decision, Faction, Frame, read};

#[derive(serde::Deserialize)]
struct Inputs {
    task: Option<String>,
}

struct DoTasks {
    task: Option<String>,
    /// Made on the first frame, which tells the role.
    plan: Option<Box<dyn Step>>,
}

impl Behavior for DoTasks {
    type Inputs = Inputs;

    fn start(Inputs { task }: Inputs) -> Self {
        Self { task, plan: None }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        let plan = self.plan.get_or_insert_with(|| match self.task.take() {
            None => selector((do_tasks(), fake_tasks())).boxed(),
            Some(name) if frame.faction() == Faction::Crab => pretend(&name),
            Some(name) => after_any_emergency(name).boxed(),
        });
        plan.step(frame)
    }
}

fn pretend(name: &str) -> Box<dyn Step> {
    match read::task_site(name) {
        Some(site) => pretend_at(site.at).boxed(),
        None => (|_: &Frame| Decision::failed("unknown_task")).boxed(),
    }
}

fn after_any_emergency(name: String) -> impl Step {
    move |frame: &Frame| match frame.emergency() {
        Some(emergency) if emergency.task_name != name => do_tasks().step(frame),
        _ => do_task(&name).step(frame),
    }
}

ccl_sdk::export!(behavior: DoTasks);

#[cfg(test)]
mod tests {
    use ccl_sdk::testing::Scene;
    use ccl_sdk::{Action, Point, Role, Status, TaskKind};

    use super::*;

    #[test]
    fn a_named_task_waits_for_the_emergency_and_then_completes() {
        let mut scene = Scene::new();
        scene.task("sweep", 600.0, 200.0).emergency("repair", 200.0, 200.0);
        let mut tasks = DoTasks::start(Inputs { task: Some("sweep".into()) });
        for action in
            [Action::task("repair"), Action::move_to(Point::new(600.0, 200.0)), Action::task("sweep")]
        {
            assert_eq!(scene.decide(&mut tasks).actions, [action]);
            scene.finish();
        }
        assert_eq!(scene.decide(&mut tasks).status, Status::Completed);
    }

    #[test]
    fn a_crab_only_ever_walks() {
        for task in [None, Some("cut_wires".to_owned())] {
            let mut scene = Scene::new();
            scene.role(Role::Crab).task("cut_wires", 900.0, 200.0).emergency("repair", 200.0, 200.0);
            scene.task_site("sweep", TaskKind::Task, 600.0, 200.0);
            let mut tasks = DoTasks::start(Inputs { task });
            assert_eq!(scene.decide(&mut tasks).actions[0].kind(), "move");
            assert_eq!(scene.finish().decide(&mut tasks).actions, []);
        }
    }
}
