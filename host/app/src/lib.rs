//! ccl's use cases: typed input in, and a typed result out. It prints nothing, and knows no command line.
//!
//! Internal to ccl. The CLI, the MCP server and a driven agent's tools all call it. A result's JSON is
//! part of the interface. Every call blocks.
//!
//! Each area imports only those that come before it in this list, which `tests/core` checks:
//!
//! - [`text`]: numbers and other people's words, as text for people.
//! - [`workspace`]: the files, the configuration, and the [`Context`] that every use case takes.
//! - [`account`]: accounts, their lobby, and personas.
//! - [`modules`]: which modules there are, what each is granted, and the seats of a headless game.
//! - [`hub`]: finding, installing and publishing modules.
//! - [`skills`]: the folders that teach an agent.
//! - [`replay`]: reading recordings, and running them again.
//! - [`play`]: the short commands of a live game.
//! - [`tools`]: those commands as an agent's tools.
//! - [`arena`]: headless games, and serving an arena.
//! - [`authoring`]: making, building and testing a module.
//! - [`owner`]: running the Owner, with its outputs.
//! - [`doctor`]: checking all of the above.

pub mod account;
pub mod arena;
pub mod authoring;
pub mod doctor;
pub mod hub;
pub mod modules;
pub mod owner;
pub mod play;
pub mod replay;
pub mod skills;
pub mod text;
pub mod tools;
pub mod workspace;

pub use workspace::{Context, ContextOptions};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
