//! The whole bot: both halves, with one mind.

use bot::{Inputs, Mind, Talker, Walker};
use ccl_sdk::{Behavior, Decision, Frame};

struct Autoplay {
    mind: Mind,
    walker: Walker,
    talker: Talker,
}

impl Behavior for Autoplay {
    type Inputs = Inputs;

    fn start(inputs: Inputs) -> Self {
        Self { mind: Mind::new(inputs), walker: Walker::default(), talker: Talker::default() }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.mind.observe(frame);
        match frame.meeting() {
            Some(_) => self.talker.act(frame, &mut self.mind),
            None => self.walker.act(frame, &self.mind),
        }
    }
}

ccl_sdk::export!(behavior: Autoplay);
