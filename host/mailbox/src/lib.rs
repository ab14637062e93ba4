//! How committed events reach an agent: the catalog, the presenter and one consumer for each output.
//!
//! Internal to ccl. It makes no facts: all that it says is a projection of the store. Every call
//! blocks, and each consumer reads through a [`ccl_store::Store`] of its own thread.

mod brief;
mod catalog;
pub mod events;
mod feed;
mod monitor;
pub mod next;
mod present;

pub use brief::{brief, changes_brief};
pub use catalog::{classify, classify_visual};
pub use feed::{Feed, FeedBatch};
pub use monitor::{MAX_LINE_UNITS, Monitor, MonitorError};
pub use present::{latest_state_json, safe_json, safe_json_text, state_json};
