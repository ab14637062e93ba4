//! Where everything is kept. The Node client may share the folder, so apart from `config.toml` and
//! the modules, what ccl writes is in folders named `ccl`.

use std::env;
use std::path::{Path, PathBuf};

use crate::error::{CliError, Result};

#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
}

impl Workspace {
    pub fn locate(flag: Option<&Path>) -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let usual = if cfg!(windows) {
            variable("APPDATA").map(|folder| folder.join("clawclaw"))
        } else {
            env::home_dir().map(|home| home.join(".clawclaw"))
        };
        let root = flag.map(Path::to_owned).or_else(|| variable("CLAWCLAW_WORKSPACE_DIR")).or(usual);
        let root = root.ok_or_else(|| {
            CliError::new("NO_WORKSPACE", "there is no home folder", "Pass `--workspace-dir DIR`.")
        })?;
        if root.to_str().is_none() {
            return Err(CliError::usage(format!("the workspace's path, {}, is not Unicode", root.display())));
        }
        Ok(Self { root: std::path::absolute(&root).map_err(|error| CliError::io(&root, &error))? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn config_file(&self) -> PathBuf {
        self.root.join("config.toml")
    }

    pub fn local_modules(&self) -> PathBuf {
        self.root.join("user-data").join("modules")
    }

    pub fn personas(&self) -> PathBuf {
        self.root.join("user-data").join("personas")
    }

    /// A folder for each account, with its key, persona and memory.
    pub fn accounts(&self) -> PathBuf {
        self.root.join("user-data").join("ccl")
    }

    /// ccl's own state, which holds no keys.
    pub fn state(&self) -> PathBuf {
        self.root.join("ccl")
    }
}
