//! Where everything is kept. The Node client may share the folder, so apart from `config.toml` and
//! the modules, what ccl writes is in folders named `ccl`.

pub mod accounts;
pub(crate) mod agents;
pub mod config;
pub mod configure;
mod context;
pub mod files;
pub(crate) mod logging;
pub(crate) mod rules;

use std::path::{Path, PathBuf};

use ccl_error::Result;

pub use self::context::{Context, ContextOptions};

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

    /// The recordings of the demo and of failed tests. Each account keeps those of its live games.
    pub fn recordings(&self) -> PathBuf {
        self.state().join("recordings")
    }

    /// ccl's own state, which holds no keys.
    pub fn state(&self) -> PathBuf {
        self.root.join("ccl")
    }
}
