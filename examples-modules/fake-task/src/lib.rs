//! Pretends to do one task.

use ccl_sdk::steps::{Step, fake_task};
use ccl_sdk::{Behavior, Decision, Frame, NoInputs};

struct FakeTask(Box<dyn Step>);

impl Behavior for FakeTask {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        Self(fake_task().boxed())
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.0.step(frame)
    }
}

ccl_sdk::export!(behavior: FakeTask);

#[test]
fn stands_at_a_lobsters_task_and_never_at_a_sabotage() {
    use ccl_sdk::{Action, Point, Status, TaskKind};

    let mut scene = ccl_sdk::testing::Scene::new();
    scene.task_site("cut_wires", TaskKind::Sabotage, 350.0, 200.0);
    scene.task_site("sweep", TaskKind::Task, 900.0, 100.0);
    let mut fake = FakeTask::start(NoInputs {});
    assert_eq!(scene.decide(&mut fake).actions, [Action::move_to(Point::new(900.0, 100.0))]);
    assert!(scene.finish().decide(&mut fake).is_running());
    assert_eq!(scene.pass_secs(10.0).decide(&mut fake).status, Status::Completed);
}
