//! A module's project: made from a template or an example, and built with the author's own toolchain.
//!
//! Internal to ccl. It carries the WIT and both SDKs, so none of this needs a checkout.

mod embedded;
mod error;
mod examples;
mod javascript;
mod project;
mod rust;
mod saves;
mod scaffold;
mod tool;

pub use error::ProjectError;
pub use examples::Example;
pub use project::{MANIFEST_FILE, Project, Toolchain};
pub use saves::SaveWatcher;
pub use scaffold::{Basis, Created, Language, create};
pub use tool::Console;
