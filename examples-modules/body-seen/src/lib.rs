//! Reports a body as soon as it is in view.

use ccl_sdk::{Evaluation, Frame, NoInputs, Phase, Seat, Sleep, Trigger, read};

#[derive(serde::Deserialize)]
struct Inputs {
    report_own_kills: bool,
}

struct BodySeen {
    inputs: Inputs,
    /// Those whom the player or a teammate killed.
    victims: Vec<Seat>,
    /// Nobody can report in Octopus Time, which lasts to the end of the game.
    too_late: bool,
}

impl Trigger for BodySeen {
    type Inputs = Inputs;

    fn start(inputs: Inputs) -> Self {
        Self { inputs, victims: Vec::new(), too_late: false }
    }

    fn evaluate(&mut self, frame: &Frame) -> Evaluation {
        let is_ours = |killer| killer == frame.seat() || read::teammates().contains(&killer);
        for event in frame.events() {
            match event.kind() {
                "kill" if !self.inputs.report_own_kills && event.actor.is_some_and(is_ours) => {
                    self.victims.extend(event.target);
                }
                "octopus_time_start" => self.too_late = true,
                _ => {}
            }
        }
        if self.too_late {
            return Evaluation::pass().with_sleep(Sleep::forever());
        }
        // Staying awake asks again on each tick, in case a cooldown or another reflex is in the way.
        if frame.bodies().any(|body| !self.victims.contains(&body.seat)) && frame.phase() == Phase::Wandering
        {
            return Evaluation::fire(NoInputs {});
        }
        Evaluation::pass().with_sleep(Sleep::until_event(&["view_changed"]))
    }
}

ccl_sdk::export!(trigger: BodySeen);

#[cfg(test)]
mod tests {
    use ccl_sdk::json;
    use ccl_sdk::testing::Scene;

    use super::*;

    #[test]
    fn spares_only_the_victims_of_its_own_side() {
        for (killer, report_own_kills, fires) in
            [(5, false, true), (1, false, false), (2, false, false), (1, true, true)]
        {
            let mut scene = Scene::new();
            scene
                .teammates(&[2])
                .body(3, 250.0, 200.0)
                .event("kill", json!({"killer_seat": killer, "victim_seat": 3}));
            let evaluation = BodySeen::start(Inputs { report_own_kills }).evaluate(&scene.frame());
            assert_eq!(evaluation.inputs.is_some(), fires, "killer {killer}");
        }
    }

    #[test]
    fn gives_up_in_octopus_time() {
        let frame = Scene::new().body(3, 250.0, 200.0).event("octopus_time_start", json!({})).frame();
        let evaluation = BodySeen::start(Inputs { report_own_kills: false }).evaluate(&frame);
        assert_eq!(evaluation, Evaluation::pass().with_sleep(Sleep::forever()));
    }
}
