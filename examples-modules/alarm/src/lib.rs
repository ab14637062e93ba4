//! As a crab, starts an emergency.

use ccl_sdk::steps::{Step, sabotage, sequence, trigger_alarm};
use ccl_sdk::{Behavior, Decision, Frame, NoInputs};

struct Alarm(Box<dyn Step>);

impl Behavior for Alarm {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        // `sabotage` completes at once if the alarm is already ready.
        Self(sequence((sabotage(), trigger_alarm())).boxed())
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.0.step(frame)
    }
}

ccl_sdk::export!(behavior: Alarm);

#[cfg(test)]
mod tests {
    use ccl_sdk::testing::Scene;
    use ccl_sdk::{Action, Role, Status};

    use super::*;

    #[test]
    fn sabotages_first_and_completes_when_the_emergency_starts() {
        let mut scene = Scene::new();
        scene.role(Role::Crab).task("cut_wires", 200.0, 200.0);
        let mut alarm = Alarm::start(NoInputs {});
        assert_eq!(scene.decide(&mut alarm).actions, [Action::task("cut_wires")]);
        assert_eq!(scene.finish().decide(&mut alarm).actions, [Action::trigger_alarm()]);
        scene.alarm_ready(false).emergency("repair", 600.0, 200.0);
        assert_eq!(scene.decide(&mut alarm).status, Status::Completed);
    }
}
