//! A module's project: made from a template, and built with the author's own toolchain.
//!
//! Internal to ccl. It carries the WIT and both SDKs, so none of this needs a checkout.

mod embedded;
mod error;
mod javascript;
mod project;
mod rust;
mod saves;
mod scaffold;
mod tool;

pub use error::ProjectError;
pub use project::{MANIFEST_FILE, Project, Toolchain};
pub use saves::SaveWatcher;
pub use scaffold::{Language, create};
pub use tool::Console;
