//! What an agent's host needs from ccl: tools to call, and something that wakes the agent.
//!
//! Internal to ccl. It knows no use case: whoever makes the [`Tools`] says what each one does.

mod endpoint;
pub mod lines;
pub mod outputs;
mod tools;
mod voice;

pub use tools::{Effect, Program, Tool, ToolResult, Tools, WAIT_TOOL, tool_failed};
pub use voice::{Audio, Voice};
