//! Writes the [patch](crate::patch) between two states, field by field.
//!
//! Each seat has a new state on every tick, and writing those as JSON in order to compare them would take
//! longer than playing the game.

use ccl_arena::{GameResult, Overview, PlayerOverview};
use ccl_game::{Emergency, Meeting, Name, Phase, Role, Sighting, State, SubPhase, Task, TaskProgress, You};
use serde::Serialize;
use serde_json::Number;

use crate::line::{Patch, View};
use crate::patch::{push_json, steps_between};

/// Gives the patches of a state that changes a little at a time.
pub(crate) struct FieldPatcher<T> {
    last: Option<T>,
    /// Keeps its memory for the next patch.
    patch: Vec<u8>,
}

pub(crate) trait Diff: Serialize {
    /// If it differs from `old`, it appends their patch and gives true.
    fn diff(&self, old: &Self, patch: &mut Vec<u8>) -> bool;
}

/// The patch of an object or an array, as it is written.
struct Members<'patch> {
    patch: &'patch mut Vec<u8>,
    has_changed: bool,
}

impl<T> Default for FieldPatcher<T> {
    fn default() -> Self {
        Self { last: None, patch: Vec::new() }
    }
}

impl<T: Diff> FieldPatcher<T> {
    /// None if it is as it was.
    pub fn update(&mut self, value: T) -> Option<Patch> {
        let patch = self.patch_to(&value);
        self.last = Some(value);
        patch
    }

    /// For a value that seldom changes, and is copied only when it does.
    pub fn update_from(&mut self, value: &T) -> Option<Patch>
    where
        T: Clone,
    {
        self.patch_to(value).inspect(|_| self.last = Some(value.clone()))
    }

    fn patch_to(&mut self, value: &T) -> Option<Patch> {
        self.patch.clear();
        let has_changed = match &self.last {
            Some(last) => value.diff(last, &mut self.patch),
            None => replace(value, &mut self.patch),
        };
        has_changed.then(|| serde_json::from_slice(&self.patch).expect("a patch is JSON"))
    }
}

impl Members<'_> {
    fn add<T: Diff>(&mut self, write_key: impl FnOnce(&mut Vec<u8>), new: &T, old: &T) {
        let start = self.patch.len();
        self.patch.extend_from_slice(if self.has_changed { b",\"" } else { b"{\"" });
        write_key(self.patch);
        self.patch.extend_from_slice(b"\":");
        if new.diff(old, self.patch) {
            self.has_changed = true;
        } else {
            self.patch.truncate(start);
        }
    }

    fn field<T: Diff>(&mut self, key: &str, new: &T, old: &T) {
        self.add(|patch| patch.extend_from_slice(key.as_bytes()), new, old);
    }

    fn finish(self) -> bool {
        if self.has_changed {
            self.patch.push(b'}');
        }
        self.has_changed
    }
}

fn replace(value: &impl Serialize, patch: &mut Vec<u8>) -> bool {
    push_json(patch, &[value]);
    true
}

impl Diff for f64 {
    fn diff(&self, old: &Self, patch: &mut Vec<u8>) -> bool {
        if self.to_bits() == old.to_bits() {
            return false;
        }
        let numbers = Number::from_f64(*old).zip(Number::from_f64(*self));
        let Some(steps) = numbers.and_then(|(old, new)| steps_between(&old, &new)) else {
            return replace(self, patch);
        };
        push_json(patch, &steps);
        true
    }
}

impl Diff for u32 {
    fn diff(&self, old: &Self, patch: &mut Vec<u8>) -> bool {
        if self != old {
            push_json(patch, &(i64::from(*self) - i64::from(*old)));
        }
        self != old
    }
}

impl<T: Diff> Diff for Option<T> {
    fn diff(&self, old: &Self, patch: &mut Vec<u8>) -> bool {
        match (self, old) {
            (Some(new), Some(old)) => new.diff(old, patch),
            (None, None) => false,
            _ => replace(self, patch),
        }
    }
}

impl<T: Diff> Diff for Vec<T> {
    fn diff(&self, old: &Self, patch: &mut Vec<u8>) -> bool {
        if self.len() != old.len() {
            return replace(self, patch);
        }
        let mut members = Members { patch, has_changed: false };
        for (index, (new, old)) in self.iter().zip(old).enumerate() {
            members.add(|patch| push_json(patch, &index), new, old);
        }
        members.finish()
    }
}

macro_rules! diff_whole {
    ($($kind:ty),*) => {$(
        impl Diff for $kind {
            fn diff(&self, old: &Self, patch: &mut Vec<u8>) -> bool {
                self != old && replace(self, patch)
            }
        }
    )*};
}

/// Every field must be named, so a new one cannot be left out of recordings. A point is flattened.
macro_rules! diff_fields {
    ($($kind:ident { $($field:ident),* $(; $point:ident)? })*) => {$(
        impl Diff for $kind {
            fn diff(&self, old: &Self, patch: &mut Vec<u8>) -> bool {
                let Self { $($field,)* $($point)? } = self;
                let mut members = Members { patch, has_changed: false };
                $(members.field(stringify!($field), $field, &old.$field);)*
                $(
                    members.field("x", &$point.x, &old.$point.x);
                    members.field("y", &$point.y, &old.$point.y);
                )?
                members.finish()
            }
        }
    )*};
}

diff_whole!(bool, Name, Phase, SubPhase, Role, GameResult);

diff_fields! {
    View { now_ms, state }
    State { tick, phase, you, players, bodies, tasks, emergency, task_progress, meeting }
    You {
        seat, role, faction, alive, room, moving, doing_task, remaining_secs, kill_cooldown_secs, kills_left,
        alarm_ready; at
    }
    Sighting { seat, room; at }
    Task { name, room, completed; at }
    Emergency { task_name, remaining_secs, room; at }
    TaskProgress { completed, goal }
    Meeting { sub_phase, speaker, alive, remaining_secs }
    Overview {
        tick, phase, players, bodies, task_progress, emergency, meeting, octopus_time_remaining_secs, outcome
    }
    PlayerOverview { seat, role, alive, room, doing_task; at }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ccl_arena::{Deal, Game, Rules};
    use ccl_game::{Action, Request};
    use serde_json::Value;

    use super::*;
    use crate::patch::{apply, to_json};

    /// A value as a reader of the patches has it.
    struct Follower<T>(FieldPatcher<T>, Value);

    impl<T: Diff> Follower<T> {
        fn new() -> Self {
            Self(FieldPatcher::default(), Value::Null)
        }

        #[track_caller]
        fn follow(&mut self, value: T) {
            let expected = to_json(&value).to_string();
            if let Some(patch) = self.0.update(value) {
                apply(&mut self.1, serde_json::from_str(patch.get()).unwrap()).unwrap();
            }
            assert_eq!(self.1.to_string(), expected);
        }
    }

    #[test]
    fn patches_give_back_every_state_of_a_game() {
        let rules = "seats = 6\nkill_cooldown_secs = 5\nspeech_turn_secs = 1\nvote_secs = 1\ngame_secs = 90";
        let names = (1..=6).map(|seat| seat.to_string()).collect();
        let mut game = Game::new(Arc::new(Rules::parse(rules).unwrap()), 1, names, &Deal::default()).unwrap();
        let (mut views, mut world) = ([(); 6].map(|()| Follower::new()), Follower::new());
        let mut has_met = false;
        while game.outcome().is_none() {
            for (seat, view) in (1..).zip(&mut views) {
                let state = game.view(seat);
                let kills = state.players.iter().map(|other| Action::Kill { seat: other.seat });
                let task = state.tasks.iter().find(|task| !task.completed && !state.you.doing_task);
                let work = task.into_iter().flat_map(|task| {
                    [
                        Action::Move { to: task.at, stop_on_player: false },
                        Action::Task { name: task.name.clone() },
                    ]
                });
                let others = [Action::Report, Action::TriggerAlarm];
                for action in work.chain(kills).chain(others).filter(|_| state.tick.is_multiple_of(5)) {
                    _ = game.act(seat, &Request { action, thinking: None });
                }
                has_met |= state.meeting.is_some();
                view.follow(View { now_ms: state.tick * 100, state });
            }
            game.advance();
            world.follow(game.overview());
        }
        assert!(has_met);
    }

    #[test]
    fn a_number_that_is_no_whole_step_away_is_kept_exactly() {
        let mut number = Follower::new();
        for value in [0.0, -0.0, 0.1, 0.123, 1e300, f64::NAN, 2.0, f64::INFINITY, 2.5] {
            number.follow(value);
        }
    }
}
