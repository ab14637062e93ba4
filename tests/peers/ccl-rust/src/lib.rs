use ccl_sdk::{Action, Behavior, Decision, Frame, NoInputs, Point};

struct Wary;

impl Behavior for Wary {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        Self
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        let [x, y] = logic::decide(
            [frame.at().x, frame.at().y],
            frame.players().map(|it| (it.seat.into(), [it.at.x, it.at.y])),
            frame.tasks().filter(|it| !it.completed).map(|it| [it.at.x, it.at.y]),
            frame.events().filter_map(|it| it.actor.map(f64::from)),
        );
        Decision::act(Action::move_to(Point { x, y }))
    }
}

ccl_sdk::export!(behavior: Wary);
