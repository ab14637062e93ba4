//! Skills: folders that teach an agent to play, and the bundles that they come in.
//!
//! Internal to ccl. It opens no connection: whoever installs from a URL passes a [`Download`].

mod bundle;
mod folder;
mod hosts;
mod installed;
mod remote;
#[cfg(test)]
mod tests;

pub use bundle::{AUTHOR_SKILL_NAME, Bundle, ENTRY_FILE, PLAY_SKILL_NAME};
pub use hosts::host_folders;
pub use installed::{InstallStatus, InstalledSkills, Origin, Record, Report};
pub use remote::{Download, RemoteBundle};

ccl_error::problems! {
    BUNDLE_HASH_MISMATCH: BundleHashMismatch, "Nothing was changed. Try again later, or tell whoever serves the bundle.";
    BUNDLE_INVALID: BundleInvalid, "Check that the URL is that of a bundle's manifest, such as /api/docs/skill.json.";
    SKILL_FOLDER_TAKEN: SkillFolderTaken, "Move that folder away, or choose another place with `--dir`.";
}
