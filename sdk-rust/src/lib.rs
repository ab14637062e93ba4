//! Write modules for ccl, the ClawClaw client, in Rust.
//!
//! A module implements one of [`Behavior`], [`Perception`] and [`Trigger`], and names its type in
//! [`export!`]. This Behavior does its tasks, and reports any body that it sees on the way:
//!
//! ```
//! use ccl_sdk::steps::{Step, do_tasks, report_body, selector};
//! use ccl_sdk::{Behavior, Decision, Frame, NoInputs};
//!
//! struct Diligent(Box<dyn Step>);
//!
//! impl Behavior for Diligent {
//!     type Inputs = NoInputs;
//!
//!     fn start(_: NoInputs) -> Self {
//!         Self(selector((report_body(), do_tasks())).boxed())
//!     }
//!
//!     fn decide(&mut self, frame: &Frame) -> Decision {
//!         self.0.step(frame)
//!     }
//! }
//!
//! ccl_sdk::export!(behavior: Diligent);
//! ```
//!
//! Built for `wasm32-unknown-unknown`, a module talks to ccl. Built for anything else it talks to a
//! `testing::Scene`, so `cargo test` needs no game.

mod action;
mod claims;
mod decision;
mod event;
mod frame;
mod kinds;
mod names;
pub mod notes;
mod point;
pub mod read;
mod sleep;
pub mod steps;
mod tags;
mod underway;

#[cfg(not(target_arch = "wasm32"))]
pub mod testing;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod wasm;

#[cfg(not(target_arch = "wasm32"))]
use testing::host;
#[cfg(target_arch = "wasm32")]
use wasm::host;

pub use serde_json::json;

pub use action::Action;
pub use claims::{Claim, ClaimKind};
pub use decision::{Decision, Status};
pub use event::Event;
pub use frame::{Emergency, Frame, Meeting, Sighting, Task, TaskProgress};
pub use kinds::{Behavior, Evaluation, NoInputs, Observation, Perception, Trigger, VisualEvent};
pub use point::Point;
pub use sleep::Sleep;
pub use tags::{Faction, Layer, Phase, Role, SubPhase, TaskKind};

/// A player's number, from 1.
pub type Seat = u32;

/// Makes a type the crate's module: `export!(behavior: T)`, `export!(perception: T)` or
/// `export!(trigger: T)`. Use it once, with the `kind` of `ccl-module.toml`.
#[macro_export]
macro_rules! export {
    (behavior: $module:ty) => {
        $crate::export!(@ behavior Behavior decide $module);
    };
    (perception: $module:ty) => {
        $crate::export!(@ perception Perception observe $module);
    };
    (trigger: $module:ty) => {
        $crate::export!(@ trigger Trigger evaluate $module);
    };
    (@ $kind:ident $kind_trait:ident $call:ident $module:ty) => {
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            type Exported = $crate::wasm::$kind::Exported<$module>;
            $crate::wasm::$kind::export!(Exported with_types_in $crate::wasm::$kind::bindings);
        };
        // Elsewhere nothing is exported, but the type is still checked and counts as used.
        #[cfg(not(target_arch = "wasm32"))]
        const _: () = {
            let _ = (<$module as $crate::$kind_trait>::start, <$module as $crate::$kind_trait>::$call);
        };
    };
}

/// Panics if the value has no JSON form, which is a mistake in the module.
#[track_caller]
fn to_json(value: &impl serde::Serialize) -> String {
    match serde_json::to_string(value) {
        Ok(json) => json,
        Err(error) => panic!("this value cannot be written as JSON: {error}"),
    }
}
