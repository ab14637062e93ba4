//! One connection, worse than TCP can be.

use std::collections::BTreeMap;

use super::Dice;

pub struct Link {
    pub up: Pipe,
    pub down: Pipe,
    /// The number of the last event that the server sent on it.
    pub sent: u64,
    pub has_opened: bool,
}

#[derive(Default)]
pub struct Pipe {
    /// By the tick of arrival, and then in the order sent.
    messages: BTreeMap<(u32, u64), String>,
    count: u64,
    tick: u32,
    /// It is as good as TCP, which the published protocol relies on.
    is_reliable: bool,
}

impl Link {
    pub fn after(sent: u64) -> Self {
        Self { up: Pipe::default(), down: Pipe::default(), sent, has_opened: false }
    }

    pub fn ordered() -> Self {
        let pipe = || Pipe { is_reliable: true, ..Pipe::default() };
        Self { up: pipe(), down: pipe(), ..Self::after(0) }
    }
}

impl Pipe {
    pub fn send(&mut self, message: &str, dice: &mut Dice) {
        if self.is_reliable {
            self.count += 1;
            self.messages.insert((self.tick, self.count), message.into());
            return;
        }
        let copies = if dice.strikes("drop", 0.01) { 0 } else { 1 + u32::from(dice.strikes("repeat", 0.02)) };
        for copy in 0..copies {
            let delay = if copy > 0 || dice.strikes("late", 0.02) { dice.rng.u32(..20) } else { 0 };
            self.count += 1;
            self.messages.insert((self.tick + delay, self.count), message.into());
        }
    }

    /// Lets a tick pass.
    pub fn receive(&mut self) -> Vec<String> {
        self.tick += 1;
        let later = self.messages.split_off(&(self.tick, 0));
        std::mem::replace(&mut self.messages, later).into_values().collect()
    }
}
