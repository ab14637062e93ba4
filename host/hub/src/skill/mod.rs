//! Skills: folders that teach an agent to play, and the bundles that they come in.

mod bundle;
mod folder;
mod hosts;
mod remote;
mod shelf;

pub use bundle::{BUILT_IN_NAME, Bundle, ENTRY_FILE};
pub use hosts::host_folders;
pub use remote::Promise;
pub use shelf::{Origin, Outcome, Record, Report, Shelf};
