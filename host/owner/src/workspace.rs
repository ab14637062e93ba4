use std::env;
use std::path::{Path, PathBuf};

use crate::{Failure, Result};

/// The flag's folder, else the environment's, else the usual one. Both executables must agree on it.
pub fn locate_workspace(flag: Option<&Path>) -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let usual = if cfg!(windows) {
        variable("APPDATA").map(|folder| folder.join("clawclaw"))
    } else {
        env::home_dir().map(|home| home.join(".clawclaw"))
    };
    let hint = "Pass `--workspace-dir DIR`.";
    let root = flag.map(Path::to_owned).or_else(|| variable("CLAWCLAW_WORKSPACE_DIR")).or(usual);
    let root = root.ok_or_else(|| Failure::new("NO_WORKSPACE", "there is no home folder", hint))?;
    if root.to_str().is_none() {
        return Err(Failure::new(
            "USAGE",
            format!("the workspace's path, {}, is not Unicode", root.display()),
            hint,
        ));
    }
    std::path::absolute(&root).map_err(|error| Failure::io(&root, &error))
}
