use std::env;
use std::path::{Path, PathBuf};

use ccl_error::{Code, Error, Result};

use crate::errors;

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
    let root = root.ok_or_else(|| Error::new(Code::NoWorkspace, "there is no home folder", hint))?;
    let root = expand_home(root);
    if root.to_str().is_none() {
        return Err(Error::new(
            Code::Usage,
            format!("the workspace's path, {}, is not Unicode", root.display()),
            hint,
        ));
    }
    std::path::absolute(&root).map_err(|error| errors::io(&root, &error))
}

/// An MCP host passes `~/claw` with no shell to expand it. A workspace that an earlier ccl made in a folder
/// named `~` stays in use, since it holds the user's accounts.
fn expand_home(path: PathBuf) -> PathBuf {
    let in_home = path.strip_prefix("~").ok().zip(env::home_dir()).map(|(rest, home)| home.join(rest));
    in_home.filter(|_| !path.join("ccl").is_dir()).unwrap_or(path)
}
