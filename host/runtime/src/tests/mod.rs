//! Scenarios with native modules and a clock that only the test moves.

mod checks;
mod fake;
mod faults;
mod frames;
mod meeting_layer;
mod meetings;
mod one_in_control;
mod pacing;
mod reflexes;
mod restarts;
mod rig;
mod sleep;
mod stack;
mod watchers;

use ccl_game::{Event, Phase, SubPhase};
use serde_json::json;

use self::fake::*;
use self::rig::*;
use crate::Layer::{Fallback, Long, Reflex, Short};
use crate::*;
