//! Flees from a lone player who stays and closes in.

use ccl_sdk::{Evaluation, Frame, Phase, Point, Seat, Sighting, Sleep, Trigger, read};
use serde::{Deserialize, Serialize};

/// How often the other player is looked at, while the two are alone.
const GLANCE_SECS: f64 = 0.4;
/// The share of a step that must lead towards the player to count as closing in.
const DIRECT_SHARE: f64 = 0.9;

#[derive(Deserialize)]
struct Inputs {
    distance: f64,
    after_secs: f64,
}

#[derive(Serialize)]
struct FleeInputs {
    seat: Seat,
}

struct Cornered {
    inputs: Inputs,
    /// The only other player in view at the last look, and since when.
    company: Option<(Sighting, u32)>,
    /// Cooldowns restart with each round, so nobody can kill before one has passed.
    round_began_ms: u32,
}

impl Trigger for Cornered {
    type Inputs = Inputs;

    fn start(inputs: Inputs) -> Self {
        Self { inputs, company: None, round_began_ms: 0 }
    }

    fn evaluate(&mut self, frame: &Frame) -> Evaluation {
        let now_ms = frame.now_ms();
        if frame.event("meeting_ended").is_some() {
            self.round_began_ms = now_ms;
        }
        let before = self.company.take();
        let safe_until_ms = self.round_began_ms + (read::ranges().kill_cooldown_secs * 1000.0) as u32;
        if now_ms < safe_until_ms {
            return Evaluation::pass()
                .with_sleep(Sleep::until_ms(safe_until_ms).or_event(&["meeting_ended"]));
        }
        let Some(other) = lone_stranger(frame) else {
            return Evaluation::pass().with_sleep(Sleep::until_event(&["view_changed", "meeting_ended"]));
        };
        let (earlier, since_ms) =
            before.filter(|(earlier, _)| earlier.seat == other.seat).unwrap_or((other, now_ms));
        self.company = Some((other, since_ms));
        let is_cornered = f64::from(now_ms - since_ms) >= self.inputs.after_secs * 1000.0
            && frame.at().is_within(self.inputs.distance, other.at)
            && heads_for(earlier.at, other.at, frame.at())
            && !frame.can_kill()
            && frame.emergency().is_none();
        let evaluation =
            if is_cornered { Evaluation::fire(FleeInputs { seat: other.seat }) } else { Evaluation::pass() };
        evaluation.with_sleep(Sleep::for_secs(frame, GLANCE_SECS))
    }
}

fn lone_stranger(frame: &Frame) -> Option<Sighting> {
    (frame.players().len() == 1 && frame.phase() == Phase::Wandering).then(|| frame.strangers().next())?
}

fn heads_for(from: Point, to: Point, target: Point) -> bool {
    from.distance(target) - to.distance(target) > from.distance(to) * DIRECT_SHARE
}

ccl_sdk::export!(trigger: Cornered);

#[cfg(test)]
mod tests {
    use ccl_sdk::Role;
    use ccl_sdk::testing::Scene;

    use super::*;

    /// Seat 3 is seen 250 units away, and three seconds later at `x`.
    fn fired(scene: &mut Scene, x: f64) -> Option<String> {
        let mut trigger = Cornered::start(Inputs { distance: 200.0, after_secs: 2.0 });
        assert_eq!(trigger.evaluate(&scene.player(3, 450.0, 200.0).frame()).inputs, None);
        trigger.evaluate(&scene.pass_secs(3.0).player(3, x, 200.0).frame()).inputs
    }

    #[test]
    fn flees_a_lone_stranger_who_comes_near() {
        assert_eq!(fired(Scene::new().pass_secs(30.0), 350.0).as_deref(), Some(r#"{"seat":3}"#));
        assert_eq!(fired(Scene::new().pass_secs(30.0), 430.0), None);
    }

    #[test]
    fn stays_when_there_is_no_danger() {
        assert_eq!(fired(&mut Scene::new(), 350.0), None, "nobody can kill yet");
        assert_eq!(fired(Scene::new().pass_secs(30.0).teammates(&[3]), 350.0), None, "a teammate");
        assert_eq!(fired(Scene::new().pass_secs(30.0).player(4, 100.0, 100.0), 350.0), None, "a witness");
        assert_eq!(
            fired(Scene::new().pass_secs(30.0).role(Role::Octopus), 350.0),
            None,
            "it can strike first"
        );
    }
}
