use std::fs;
use std::path::Path;

use ccl_manifest::{Kind, sha256_hex};

use crate::embedded::{self, SDK_FOLDER, refresh_sdk};
use crate::tool::{command, query, require_version};
use crate::{Console, ProjectError, Toolchain};

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const MIN_VERSION: (u64, u64) = (20, 0);
const INSTALL_HINT: &str = "Install Node.js 20 or later, with npm, from https://nodejs.org.";
/// Holds the digest of the package lists as of the last install.
const STAMP_FILE: &str = "node_modules/.ccl-installed";

pub(crate) fn check(folder: &Path) -> Result<String, ProjectError> {
    require_version(
        "node",
        &query(command("node", &["--version"], folder), INSTALL_HINT)?,
        MIN_VERSION,
        INSTALL_HINT,
    )
}

pub(crate) fn check_npm(folder: &Path) -> Result<String, ProjectError> {
    query(command(NPM, &["--version"], folder), INSTALL_HINT)
}

pub(crate) fn compile(folder: &Path, kind: Kind, console: &mut Console) -> Result<Vec<u8>, ProjectError> {
    check(folder)?;
    refresh_sdk(folder, Toolchain::Node)?;
    install_dependencies(folder, console)?;
    let out = tempfile::NamedTempFile::new_in(folder.join(SDK_FOLDER)).map_err(ProjectError::at(folder))?;
    let out = out.into_temp_path();
    let mut node = command("node", &[&format!("{SDK_FOLDER}/build/cli.mjs")], folder);
    console.run(node.arg(folder).arg(kind.id()).arg(&out), ProjectError::Build)?;
    fs::read(&out).map_err(ProjectError::at(&out))
}

/// Runs `npm install` if the package lists have changed. npm takes a second even with nothing to do, which
/// would slow every save under `module dev`.
fn install_dependencies(folder: &Path, console: &mut Console) -> Result<(), ProjectError> {
    let digest = || {
        let lists = ["package.json", "package-lock.json", &format!("{SDK_FOLDER}/package.json")];
        sha256_hex(&lists.map(|file| fs::read(folder.join(file)).unwrap_or_default()).concat())
    };
    if fs::read_to_string(folder.join(STAMP_FILE)).is_ok_and(|stamp| stamp == digest()) {
        return Ok(());
    }
    check_npm(folder)?;
    // Only pure JavaScript can go into a module, and that needs no install script.
    let arguments = ["install", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
    let mut npm = command(NPM, &arguments, folder);
    // The SDK must be a link whatever npm's settings are, or a refreshed copy would not count.
    npm.arg("--install-links=false");
    console.run(&mut npm, ProjectError::Dependencies)?;
    embedded::write(&folder.join(STAMP_FILE), digest().as_bytes())
}
