use ccl_sdk::{Evaluation, Frame, NoInputs, Sleep, Trigger, json, read};

struct SawKill;

impl Trigger for SawKill {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        Self
    }

    fn evaluate(&mut self, frame: &Frame) -> Evaluation {
        let mut killers = frame.events().filter(|event| event.kind() == "kill").filter_map(|kill| kill.actor);
        match killers.find(|seat| *seat != frame.seat() && !read::teammates().contains(seat)) {
            // These are the inputs of the Behavior that ccl-module.toml names.
            Some(foe) => Evaluation::fire(json!({"seat": foe})),
            // Asleep, a module costs nothing. Leave the sleep out to be called on every tick.
            None => Evaluation::pass().with_sleep(Sleep::until_event(&["kill"])),
        }
    }
}

ccl_sdk::export!(trigger: SawKill);

// `cargo test` runs this without a game. `ccl module test` plays real ones, and those in scenarios/.
#[test]
fn runs_from_the_killer() {
    let mut scene = ccl_sdk::testing::Scene::new();
    let frame = scene.event("kill", json!({"killer_seat": 5, "victim_seat": 3})).frame();
    assert_eq!(SawKill.evaluate(&frame), Evaluation::fire(json!({"seat": 5})));
}
