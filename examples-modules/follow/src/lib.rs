//! Follows one seat, and searches the map for them when they are lost.

use ccl_sdk::steps::{Step, follow, patrol};
use ccl_sdk::{Behavior, Decision, Frame, Seat, Sleep, read};

#[derive(serde::Deserialize)]
struct Inputs {
    seat: Seat,
    distance: f64,
}

struct Follow {
    inputs: Inputs,
    /// While the trail is cold.
    search: Option<Box<dyn Step>>,
}

impl Behavior for Follow {
    type Inputs = Inputs;

    fn start(inputs: Inputs) -> Self {
        Self { inputs, search: None }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        let Inputs { seat, distance } = self.inputs;
        if frame.player(seat).is_some() {
            self.search = None;
        } else if seat == frame.seat() || !read::player(seat).is_some_and(|player| player.alive) {
            return Decision::failed("no_such_player");
        }
        if self.search.is_none() {
            let decision = follow(seat, distance).step(frame);
            if decision.is_running() {
                return decision;
            }
        }
        let search = self.search.get_or_insert_with(|| patrol(&[]).boxed());
        search.step(frame).or_wake(Sleep::until_event(&["view_changed"]))
    }
}

ccl_sdk::export!(behavior: Follow);

#[cfg(test)]
mod tests {
    use ccl_sdk::testing::Scene;
    use ccl_sdk::{Action, Point};

    use super::*;

    fn follower(seat: Seat) -> Follow {
        Follow::start(Inputs { seat, distance: 150.0 })
    }

    #[test]
    fn closes_the_gap_and_then_keeps_its_distance() {
        let mut scene = Scene::new();
        let mut follow = follower(3);
        let decision = scene.player(3, 450.0, 200.0).decide(&mut follow);
        assert_eq!(decision.actions, [Action::move_to(Point::new(450.0, 200.0))]);
        assert_eq!(scene.at(310.0, 200.0).decide(&mut follow).actions, [Action::stop()]);
    }

    #[test]
    fn searches_for_a_seat_that_was_never_seen() {
        let mut scene = Scene::new();
        let decision = scene.at(50.0, 50.0).decide(&mut follower(3));
        assert_eq!(decision.actions[0].kind(), "move");
        assert!(decision.sleep.unwrap().wakes_on("view_changed"));
    }

    #[test]
    fn fails_for_a_seat_that_cannot_be_followed() {
        let mut scene = Scene::new();
        scene.dead(3);
        for seat in [3, 1, 11] {
            assert_eq!(scene.decide(&mut follower(seat)), Decision::failed("no_such_player"));
        }
    }
}
