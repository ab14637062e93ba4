//! Runs from a player.

use ccl_sdk::steps::{Step, flee};
use ccl_sdk::{Behavior, Decision, Frame, Seat};

#[derive(serde::Deserialize)]
struct Inputs {
    seat: Option<Seat>,
}

struct Flee(Box<dyn Step>);

impl Behavior for Flee {
    type Inputs = Inputs;

    fn start(Inputs { seat }: Inputs) -> Self {
        Self(flee(seat).boxed())
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.0.step(frame)
    }
}

ccl_sdk::export!(behavior: Flee);

#[test]
fn runs_from_the_stranger_and_not_from_the_nearer_teammate() {
    let mut scene = ccl_sdk::testing::Scene::new();
    scene.at(600.0, 200.0).teammates(&[2]).player(2, 640.0, 200.0).player(3, 450.0, 200.0);
    let decision = scene.decide(&mut Flee::start(Inputs { seat: None }));
    assert_eq!(decision.actions[0].goal(), Some(ccl_sdk::Point::new(1000.0, 200.0)));
}
