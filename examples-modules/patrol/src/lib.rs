//! Walks from room to room.

use ccl_sdk::steps::{Step, patrol};
use ccl_sdk::{Behavior, Decision, Frame};

#[derive(serde::Deserialize)]
struct Inputs {
    #[serde(default)]
    rooms: Vec<String>,
}

struct Patrol(Box<dyn Step>);

impl Behavior for Patrol {
    type Inputs = Inputs;

    fn start(Inputs { rooms }: Inputs) -> Self {
        let rooms: Vec<_> = rooms.iter().map(String::as_str).collect();
        Self(patrol(&rooms).boxed())
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.0.step(frame)
    }
}

ccl_sdk::export!(behavior: Patrol);

#[test]
fn visits_the_rooms_in_turn_and_starts_over() {
    let mut scene = ccl_sdk::testing::Scene::new();
    let mut patrol = Patrol::start(Inputs { rooms: vec!["east".into(), "middle".into()] });
    let visited = [(); 3].map(|()| {
        assert!(scene.decide(&mut patrol).is_running());
        scene.finish().pass_secs(1.0).frame().room()
    });
    assert_eq!(visited, ["east", "middle", "east"]);
}
