//! The half of the bot that speaks and votes. Between meetings it only watches.

use bot::{Inputs, Mind, Talker};
use ccl_sdk::{Behavior, Decision, Frame};

struct Debate {
    mind: Mind,
    talker: Talker,
}

impl Behavior for Debate {
    type Inputs = Inputs;

    fn start(inputs: Inputs) -> Self {
        Self { mind: Mind::new(inputs), talker: Talker::default() }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.mind.observe(frame);
        self.talker.act(frame, &mut self.mind)
    }
}

ccl_sdk::export!(behavior: Debate);
