//! Where everything is kept. The Node client may share the folder, so apart from `config.toml` and
//! the modules, what ccl writes is in folders named `ccl`.

use std::path::{Path, PathBuf};

use crate::error::Result;

#[derive(Clone, Debug)]
pub struct Workspace {
    root: PathBuf,
}

impl Workspace {
    pub fn locate(flag: Option<&Path>) -> Result<Self> {
        Ok(Self { root: ccl_owner::locate_workspace(flag)? })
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
