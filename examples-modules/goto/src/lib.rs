//! Walks to a room, a task or a point.

use ccl_sdk::steps::{Step, walk_to};
use ccl_sdk::{Behavior, Decision, Frame, Point, Status, read};
use serde::{Deserialize, Serialize};

/// The manifest allows exactly one of `room`, `task`, and `x` with `y`.
#[derive(Deserialize)]
struct Inputs {
    room: Option<String>,
    task: Option<String>,
    x: Option<f64>,
    y: Option<f64>,
}

#[derive(Serialize)]
struct Arrival {
    room: &'static str,
    x: f64,
    y: f64,
}

struct Goto {
    goal: Result<Point, &'static str>,
}

impl Behavior for Goto {
    type Inputs = Inputs;

    fn start(inputs: Inputs) -> Self {
        let goal = match (inputs.room, inputs.task, inputs.x.zip(inputs.y)) {
            (Some(room), ..) => read::room(&room).map(|room| room.centre).ok_or("unknown_room"),
            (_, Some(task), _) => read::task_site(&task).map(|site| site.at).ok_or("unknown_task"),
            (.., at) => {
                at.map(|(x, y)| Point::new(x, y)).filter(|&at| read::walkable(at)).ok_or("not_walkable")
            }
        };
        Self { goal }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        let decision = self.goal.map_or_else(Decision::failed, |goal| walk_to(goal).step(frame));
        let Point { x, y } = frame.at();
        match decision.status {
            Status::Completed => decision.with_result(Arrival { room: frame.room(), x, y }),
            _ => decision,
        }
    }
}

ccl_sdk::export!(behavior: Goto);

#[cfg(test)]
mod tests {
    use ccl_sdk::json;
    use ccl_sdk::testing::{Scene, inputs};

    use super::*;

    #[test]
    fn tells_where_it_arrived() {
        let mut scene = Scene::new();
        scene.task("sweep", 700.0, 100.0);
        for (goal, arrival) in [
            (json!({"room": "east"}), r#"{"room":"east","x":1000.0,"y":200.0}"#),
            (json!({"task": "sweep"}), r#"{"room":"middle","x":700.0,"y":100.0}"#),
            (json!({"x": 30, "y": 40}), r#"{"room":"west","x":30.0,"y":40.0}"#),
        ] {
            let mut goto = Goto::start(inputs(goal));
            assert!(scene.decide(&mut goto).is_running());
            assert_eq!(scene.finish().decide(&mut goto).result.as_deref(), Some(arrival));
        }
    }

    #[test]
    fn names_what_is_wrong_with_a_goal() {
        let mut scene = Scene::new();
        for (goal, reason) in [
            (json!({"room": "attic"}), "unknown_room"),
            (json!({"task": "juggle"}), "unknown_task"),
            (json!({"x": -5, "y": 40}), "not_walkable"),
        ] {
            assert_eq!(scene.decide(&mut Goto::start(inputs(goal))), Decision::failed(reason));
        }
    }
}
