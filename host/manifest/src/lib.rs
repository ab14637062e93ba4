//! Manifests, and the discovery of modules by them.
//!
//! Internal to ccl. It does not depend on Wasmtime, so nothing here can compile or run a module.

mod catalog;
mod error;
mod file;
mod id;
mod manifest;
mod packages;
mod schema;
mod section;
#[cfg(test)]
mod tests;

pub use catalog::{Catalog, Entry, LookupError, Origin, Unusable};
pub use error::ManifestError;
pub use file::{Contents, ModuleFile, sha256_hex};
pub use id::ModuleId;
pub use manifest::{Binding, Delivery, EventDeclaration, Grant, Kind, Manifest, Urgency, api_without_offset};
pub use packages::OPTIONAL_PACKAGES;
pub use schema::{Schema, check_depth};
pub use section::{SECTION_NAME, embed};

/// The largest module file.
pub const MAX_FILE_BYTES: u64 = 32 << 20;
/// The most top-level sections. Listing reads each one's header, and toolchains make a few hundred.
pub const MAX_SECTIONS: usize = 50_000;
/// The largest manifest, as TOML or as embedded JSON.
pub const MAX_MANIFEST_BYTES: usize = 64 << 10;
