//! Where agent hosts look for a user's skills.

use std::path::{Path, PathBuf};

/// For each host: the variable that moves its folder, that folder, and whether it reads the skills
/// in `~/.agents` in place of its own.
const HOSTS: [(Option<&str>, &str, bool); 5] = [
    (Some("CLAUDE_CONFIG_DIR"), ".claude", false),
    (Some("HERMES_HOME"), ".hermes", false),
    (Some("CODEX_HOME"), ".codex", true),
    (None, ".openclaw", true),
    (None, SHARED_FOLDER, true),
];
const SHARED_FOLDER: &str = ".agents";

/// The skills folders of the hosts that this user has.
pub fn host_folders(home: &Path, variable: impl Fn(&str) -> Option<PathBuf>) -> Vec<PathBuf> {
    let found = HOSTS.into_iter().filter_map(|(name, usual, shares)| {
        let own = name.and_then(&variable).unwrap_or_else(|| home.join(usual));
        own.is_dir().then(|| if shares { home.join(SHARED_FOLDER) } else { own }.join("skills"))
    });
    let mut folders: Vec<_> = found.collect();
    folders.dedup();
    folders
}
