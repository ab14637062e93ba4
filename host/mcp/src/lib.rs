//! ccl's two MCP servers: the tools for play, and the Channel that pushes events into Claude Code.
//!
//! Internal to ccl. Each tool is a use case of `ccl-app`.

pub mod channel;
pub mod play;
mod server;
mod stdio;
