//! Runs modules as WebAssembly components, under fuel, time and memory limits.
//!
//! Internal to ccl, and the only crate that names Wasmtime or a WIT type. Call a module only from
//! a thread that is not Tokio's and has [`THREAD_STACK_BYTES`] of stack.

mod cache;
mod compiler;
mod engine;
mod error;
mod host_call;
mod instance;
mod javascript;
mod limits;
mod memory;
mod sandbox;
mod state;
mod wasi;
mod wit;

pub use cache::clear_cache;
pub use compiler::{Compiler, serve_compile};
pub use error::LoadError;
pub use limits::{Limits, THREAD_STACK_BYTES};
pub use sandbox::{Compiled, Sandbox};
