//! Searches for a victim, and kills once few enough others are watching.

use ccl_sdk::steps::{Step, follow, kill, patrol, witnesses};
use ccl_sdk::{Behavior, Decision, Frame, Seat, Sleep, read};
use serde::{Deserialize, Serialize};

/// A marked victim is shadowed from this far until the moment comes.
const SHADOW_UNITS: f64 = 180.0;
/// Nothing announces that a witness has been gone for long enough, so it looks this often.
const GLANCE_SECS: f64 = 0.5;

#[derive(Deserialize)]
struct Inputs {
    seat: Option<Seat>,
    max_witnesses: usize,
}

#[derive(Serialize)]
struct Victim {
    seat: Option<Seat>,
}

struct Hunt {
    inputs: Inputs,
    search: Box<dyn Step>,
}

impl Behavior for Hunt {
    type Inputs = Inputs;

    fn start(inputs: Inputs) -> Self {
        Self { inputs, search: patrol(&[]).boxed() }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        if let Some(event) =
            frame.events().find(|event| event.kind() == "kill" && event.actor == Some(frame.seat()))
        {
            return Decision::completed().with_result(Victim { seat: event.target });
        }
        if let Some(reason) = self.why_hopeless(frame) {
            return Decision::failed(reason);
        }
        let Inputs { seat: marked, max_witnesses } = self.inputs;
        let prey =
            frame.nearest(frame.strangers().filter(|player| marked.is_none_or(|seat| seat == player.seat)));
        let approach = match prey {
            Some(prey) if frame.can_kill() && witnesses(frame, prey.seat).len() <= max_witnesses => {
                Some(kill(prey.seat).step(frame))
            }
            Some(prey) if marked.is_some() => Some(follow(prey.seat, SHADOW_UNITS).step(frame)),
            _ => None,
        };
        let decision = approach.filter(Decision::is_running).unwrap_or_else(|| self.search.step(frame));
        let wake = match frame.kill_cooldown_secs() {
            Some(secs) if secs > 0.0 => Sleep::for_secs(frame, secs),
            _ if prey.is_some() => Sleep::for_secs(frame, GLANCE_SECS),
            _ => Sleep::forever(),
        };
        decision.or_wake(wake.or_event(&["view_changed"]))
    }
}

impl Hunt {
    fn why_hopeless(&self, frame: &Frame) -> Option<&'static str> {
        match self.inputs.seat {
            _ if read::kills_left() == Some(0) => Some("cannot_kill"),
            Some(seat) if read::teammates().contains(&seat) => Some("teammate"),
            Some(seat) if seat == frame.seat() || !read::player(seat).is_some_and(|player| player.alive) => {
                Some("no_such_player")
            }
            _ => None,
        }
    }
}

ccl_sdk::export!(behavior: Hunt);

#[cfg(test)]
mod tests {
    use ccl_sdk::testing::Scene;
    use ccl_sdk::{Action, Role, json};

    use super::*;

    fn strikes(scene: &mut Scene, seat: Option<Seat>, max_witnesses: usize) -> bool {
        scene.decide(&mut Hunt::start(Inputs { seat, max_witnesses })).actions.contains(&Action::kill(3))
    }

    #[test]
    fn counts_strangers_as_witnesses_but_not_teammates() {
        let mut scene = Scene::new();
        scene.role(Role::Crab).teammates(&[2]).player(2, 210.0, 200.0).player(3, 250.0, 200.0);
        assert!(strikes(&mut scene, None, 0));
        assert!(!strikes(scene.player(4, 400.0, 200.0), None, 0));
        assert!(strikes(&mut scene, None, 1));
        assert!(!strikes(&mut scene, Some(4), 1));
        assert!(!strikes(scene.kill_cooldown(5.0), None, 1));
    }

    #[test]
    fn a_witness_who_flickers_in_and_out_of_view_still_counts() {
        let mut scene = Scene::new();
        scene.role(Role::Crab).player(3, 250.0, 200.0);
        for _ in 0..20 {
            assert!(!strikes(scene.player(4, 460.0, 200.0), None, 0));
            assert!(!strikes(scene.hide(4), None, 0));
        }
        assert!(strikes(scene.pass_secs(2.0), None, 0));
    }

    #[test]
    fn completes_with_its_victim() {
        let mut scene = Scene::new();
        scene.role(Role::Octopus).event("kill", json!({"killer_seat": 1, "victim_seat": 3}));
        let decision = scene.decide(&mut Hunt::start(Inputs { seat: None, max_witnesses: 0 }));
        assert_eq!(decision, Decision::completed().with_result(json!({"seat": 3})));
    }

    #[test]
    fn a_shrimp_is_told_that_it_cannot() {
        let decision = Scene::new().decide(&mut Hunt::start(Inputs { seat: None, max_witnesses: 0 }));
        assert_eq!(decision, Decision::failed("cannot_kill"));
    }
}
