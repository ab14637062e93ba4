//! Stands still for a time.

use ccl_sdk::steps::{Step, wait};
use ccl_sdk::{Behavior, Decision, Frame};

#[derive(serde::Deserialize)]
struct Inputs {
    secs: f64,
}

struct Wait(Box<dyn Step>);

impl Behavior for Wait {
    type Inputs = Inputs;

    fn start(Inputs { secs }: Inputs) -> Self {
        Self(wait(secs).boxed())
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.0.step(frame)
    }
}

ccl_sdk::export!(behavior: Wait);

#[test]
fn sleeps_through_the_wait() {
    let mut scene = ccl_sdk::testing::Scene::new();
    let mut wait = Wait::start(Inputs { secs: 2.0 });
    assert_eq!(scene.decide(&mut wait), Decision::asleep(ccl_sdk::Sleep::until_ms(2100)));
    assert_eq!(scene.pass_secs(1.9).decide(&mut wait), Decision::completed());
}
