use ccl_sdk::{Frame, NoInputs, Observation, Perception, Seat, Sleep, json};

struct AloneWith {
    // Fields last from one frame to the next.
    companion: Option<Seat>,
}

impl Perception for AloneWith {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        Self { companion: None }
    }

    fn observe(&mut self, frame: &Frame) -> Observation {
        let seat = frame.players().next().filter(|_| frame.players().len() == 1).map(|player| player.seat);
        let mut observation = Observation::new();
        if seat.is_some() && seat != self.companion {
            observation.emit("visual.alone_with", json!({"seat": seat, "room": frame.room()}));
        }
        self.companion = seat;
        // Asleep, a module costs nothing. Leave the sleep out to be called on every tick.
        observation.with_sleep(Sleep::until_event(&["view_changed"]))
    }
}

ccl_sdk::export!(perception: AloneWith);

// `cargo test` runs this without a game. `ccl module test` plays real ones, and those in scenarios/.
#[test]
fn tells_of_a_companion_once() {
    let mut scene = ccl_sdk::testing::Scene::new();
    let mut module = AloneWith::start(NoInputs {});
    assert_eq!(module.observe(&scene.player(2, 250.0, 200.0).frame()).events.len(), 1);
    assert_eq!(module.observe(&scene.frame()).events, []);
}
