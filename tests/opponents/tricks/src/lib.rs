//! Cheap ways to try to beat the bot. It is the bot, with its walking, its talking or both swapped for a trick.

mod talk;
mod walk;

use bot::{Mind, Talker, Walker};
use ccl_sdk::{Behavior, Decision, Frame, Sleep};
use serde::Deserialize;

use crate::talk::{Mouth, Talk};
use crate::walk::{Legs, Walk};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Inputs {
    walk: Walk,
    talk: Talk,
    chinese: bool,
}

pub struct Tricks {
    mind: Mind,
    walker: Walker,
    talker: Talker,
    legs: Legs,
    mouth: Mouth,
}

impl Behavior for Tricks {
    type Inputs = Inputs;

    fn start(Inputs { walk, talk, chinese }: Inputs) -> Self {
        // The mind is made first, so that a seed gives it the style that it gives `ccl/autoplay`.
        let mind = Mind::new(bot::Inputs::default());
        let (legs, mouth) = (Legs::new(walk), Mouth::new(talk, chinese));
        Self { mind, walker: Walker::default(), talker: Talker::default(), legs, mouth }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.mind.observe(frame);
        self.mouth.listen(frame);
        if frame.meeting().is_some() {
            let honest = self.talker.act(frame, &mut self.mind);
            return self.mouth.replace(honest, frame);
        }
        match self.legs.act(frame) {
            Some(decision) => decision.or_wake(self.mind.next_look(frame)),
            None => self.walker.act(frame, &self.mind).or_wake(self.legs.next_look(frame)),
        }
        .or_wake(Sleep::until_event(&["kill"]))
    }
}

ccl_sdk::export!(behavior: Tricks);
