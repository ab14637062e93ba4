//! The half of the bot that moves. It reads each meeting afterwards, to learn whom to fear or strike.

use bot::{Inputs, Mind, Walker};
use ccl_sdk::{Behavior, Decision, Frame};

struct Roam {
    mind: Mind,
    walker: Walker,
}

impl Behavior for Roam {
    type Inputs = Inputs;

    fn start(inputs: Inputs) -> Self {
        Self { mind: Mind::new(inputs), walker: Walker::default() }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.mind.observe(frame);
        self.walker.act(frame, &self.mind)
    }
}

ccl_sdk::export!(behavior: Roam);
