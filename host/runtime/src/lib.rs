//! The Runtime: turns one player's frames into Actions, by way of that player's modules.
//!
//! Internal to ccl. It knows no socket, file, clock, thread or Wasmtime: a [`Source`] gives it
//! frames and the time, and it reaches modules through [`Module`] and [`Instance`].

mod api;
mod checks;
mod command;
mod control;
mod derived;
mod epoch;
mod frame;
mod journal;
mod knowledge;
mod module;
mod notes;
mod runner;
mod runtime;
mod slots;
mod stats;
#[cfg(test)]
mod tests;
mod watchers;

pub use api::Api;
pub use command::{Command, CommandError, Layer, Policy, Start};
pub use control::{JobStatus, StackStatus};
pub use epoch::{Call, Epoch, Frame, Input, Outgoing, Refusal, Refused, Source, StoreWrite};
pub use journal::Entry as JournalEntry;
pub use knowledge::{LastSeen, Symbol};
pub use module::{
    BehaviorResult, Cause, Cost, Fault, Instance, Invocation, Module, Output, RawAction, RawEvent, Reply,
    Sleep,
};
pub use notes::{LogLine, Mark};
pub use runtime::{Checkpoint, Options, Runtime};
pub use slots::Loaded;
pub use stats::Stats;
