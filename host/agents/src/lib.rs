//! What agent hosts need from ccl: commands to call, and something that wakes the agent.
//!
//! Internal to ccl. It knows no command by its code: the CLI hands over its `clap` table, and a
//! tool runs `ccl` as a child.
//!
//! - [`Tools`]: `Tools::new(&table, ToolSet::Turn, program)`, then [`Tools::list`] for each
//!   [`Tool`]'s name, description and JSON schema, and [`Tools::execute`] for its [`Outcome`].
//!   In the CLI, `program::tools(context, set)` makes them. A child agent gets the same set from
//!   `ccl mcp --tools turn`.
//! - [`rpc`]: JSON-RPC 2.0, one message a line, over any Tokio reader and writer.
//! - [`schema`], [`mcp`] and [`channel`] are what hosts call; [`outputs`] run inside the Owner.

pub mod channel;
mod endpoint;
pub mod mcp;
pub mod outputs;
pub mod rpc;
mod schema;
mod server;
mod table;
mod tools;
mod voice;

pub use schema::schema;
pub use table::ToolSet;
pub use tools::{Outcome, Program, Tool, Tools};
pub use voice::{Audio, Voice};
