//! The bot. It plays every role, from the same view as any player.
//!
//! While wandering, `memory` notes whom it sees and `conduct` acts for its role. In a meeting,
//! `evidence` turns the notes into claims, `words` says them and reads the claims of others,
//! `beliefs` weighs them all, and `debate` chooses what to say and how to vote.

mod beliefs;
mod claim;
mod conduct;
mod debate;
mod evidence;
mod killer;
mod memory;
#[cfg(test)]
mod tests;
mod words;

use ccl_sdk::{Behavior, Decision, Frame, NoInputs, Phase, Sleep};

use crate::beliefs::Beliefs;
use crate::conduct::Conduct;
use crate::debate::Debate;
use crate::memory::Memory;

struct Autoplay {
    memory: Memory,
    beliefs: Beliefs,
    conduct: Conduct,
    debate: Option<Debate>,
}

impl Behavior for Autoplay {
    type Inputs = NoInputs;

    fn start(_: NoInputs) -> Self {
        Self { memory: Memory::default(), beliefs: Beliefs::default(), conduct: Conduct::new(), debate: None }
    }

    fn decide(&mut self, frame: &Frame) -> Decision {
        self.take_in(frame);
        match (frame.phase(), frame.meeting()) {
            (Phase::Wandering, _) => self.conduct.act(frame, &self.memory, &self.beliefs),
            (_, Some(meeting)) => {
                // Started in the middle of a meeting, it has missed `meeting_start`.
                let debate = self.debate.get_or_insert_with(Debate::joined);
                debate.act(frame, meeting, &mut self.beliefs)
            }
            _ => Decision::asleep(Sleep::forever()),
        }
    }
}

impl Autoplay {
    fn take_in(&mut self, frame: &Frame) {
        self.memory.look(frame);
        for event in frame.events() {
            match (event.kind(), event.actor, event.target) {
                ("kill", Some(killer), Some(victim)) => {
                    self.memory.saw_kill(killer, victim);
                    self.beliefs.saw_kill(killer);
                }
                ("noise", ..) => self.memory.noises.push((frame.now_ms(), frame.at())),
                ("meeting_start", ..) => {
                    self.debate = Some(Debate::open(frame, &event, &mut self.memory, &mut self.beliefs));
                }
                ("meeting_speech", Some(speaker), _) if speaker != frame.seat() => {
                    self.debate.get_or_insert_with(Debate::joined).hear(
                        frame,
                        speaker,
                        &event,
                        &mut self.beliefs,
                    );
                }
                ("meeting_ended", ..) => {
                    self.debate = None;
                    self.memory.begin_round(frame.now_ms());
                    self.beliefs.fade();
                    self.conduct = Conduct::new();
                }
                ("octopus_time_start", ..) => self.memory.is_octopus_time = true,
                _ => {}
            }
        }
    }
}

ccl_sdk::export!(behavior: Autoplay);
