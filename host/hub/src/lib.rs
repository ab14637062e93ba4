//! Indexes of signed modules, and the loadout that they are installed into.
//!
//! Internal to ccl. It does not depend on the sandbox, so nothing here can compile or run a module:
//! whoever installs or publishes one passes the check that it links. Every call blocks, and must not
//! be made on one of Tokio's threads.

mod admission;
mod discovery;
mod error;
mod feed;
mod fetch;
mod hub;
mod index;
mod install;
mod loadout;
mod oci;
mod package;
mod publish;
mod signing;
mod source;
mod store;
#[cfg(test)]
mod tests;

pub use admission::{Allowance, Consent};
pub use discovery::Reading;
pub use feed::newer_release;
pub use fetch::{Fetcher, web_url};
pub use hub::{Hub, Ignored, Offer};
pub use index::{Heading, Release};
pub use install::{Change, Installer, Target};
pub use loadout::{Installed, Loadout, Slot};
pub use oci::{Login, OciReference};
pub use package::LinkCheck;
pub use publish::{Published, Publisher};
pub use signing::PublicKey;
pub use source::{BUILT_IN_SOURCE, INDEX_FILE, Source};
pub use store::Store;
