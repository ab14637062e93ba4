//! As a crab, readies the alarm.

use ccl_sdk::steps::{Step, sabotage};
use ccl_sdk::{Behavior, Decision, Frame, NoInputs};

struct Sabotage(Box<dyn Step>);

impl Behavior for Sabotage {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        Self(sabotage().boxed())
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.0.step(frame)
    }
}

ccl_sdk::export!(behavior: Sabotage);

#[test]
fn a_lobster_is_told_why_it_cannot() {
    let mut scene = ccl_sdk::testing::Scene::new();
    let decision = scene.task("sweep", 200.0, 200.0).decide(&mut Sabotage::start(NoInputs {}));
    assert_eq!((decision.reason.as_deref(), decision.actions.len()), (Some("not_a_crab"), 0));
}
