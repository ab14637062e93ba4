//! The Owner: the one process that holds an account's seat, runs its Runtime and feeds its outputs.
//!
//! Internal to ccl. It knows no sandbox, server or command line: modules come through [`ModuleSource`],
//! and the arena is a URL.
//!
//! Tokio carries the sockets. The Runtime, the store's writer and each output have a thread each,
//! so that neither a module, a disk nor a reader can hold up another.

mod change_signal;
mod diagnostics;
mod engine;
pub mod errors;
mod lock;
mod modules;
mod monitor;
mod owner;
mod participation;
mod requests;
mod seat;
mod socket;
pub mod story;
mod watch;
mod workspace;
mod writer;

pub use change_signal::{ChangeSignal, Output, WaitResult};
pub use diagnostics::{LoggedLine, module_log, stored_stats};
pub use engine::recording_file;
pub use lock::{Holder, Lock};
pub use modules::{LoadTime, LoadedModule, LoadedModules, ModuleSource};
pub use monitor::Monitor;
pub use owner::{Owner, OwnerDeps};
pub use participation::{Intent, leave};
pub use requests::{Request, Status};
pub use socket::{Listener, OwnerClient};
pub use workspace::locate_workspace;

/// The parts of an Owner that need no thread or socket, for a simulation or a headless seat.
pub mod stepwise {
    pub use crate::engine::{
        Engine, EngineDeps, EngineRequest, GameStart, Message, Reply, Saved, classified, run_event_fields,
        unfinished,
    };
    pub use crate::socket::read_request;
    pub use crate::writer::{CommitWorker, Writer};
}

/// The account's database, in its folder.
pub const DATABASE_FILE: &str = "history.db";
