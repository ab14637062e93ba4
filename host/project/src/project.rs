use std::path::{Path, PathBuf};

use ccl_manifest::Kind;

use crate::{Console, ProjectError, javascript, rust};

pub const MANIFEST_FILE: &str = "ccl-module.toml";

pub struct Project {
    pub folder: PathBuf,
    toolchain: Toolchain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolchain {
    Rust,
    Node,
}

impl Project {
    pub fn open(folder: &Path) -> Result<Self, ProjectError> {
        let has = |file| folder.join(file).is_file();
        let lacks = |missing| ProjectError::NotAProject { folder: folder.to_owned(), missing };
        let toolchain = match (has(MANIFEST_FILE), has("Cargo.toml"), has("package.json")) {
            (false, ..) => return Err(lacks(MANIFEST_FILE)),
            (_, true, _) => Toolchain::Rust,
            (_, _, true) => Toolchain::Node,
            _ => return Err(lacks("Cargo.toml or package.json")),
        };
        Ok(Self { folder: std::path::absolute(folder).map_err(ProjectError::at(folder))?, toolchain })
    }

    /// The component, without its manifest.
    pub fn compile(&self, kind: Kind, console: &mut Console) -> Result<Vec<u8>, ProjectError> {
        match self.toolchain {
            Toolchain::Rust => rust::compile(&self.folder, console),
            Toolchain::Node => javascript::compile(&self.folder, kind, console),
        }
    }
}

impl Toolchain {
    /// Checks the toolchain, and returns its version. It runs in `folder`, since a version manager may
    /// choose by the folder.
    pub fn check(self, folder: &Path) -> Result<String, ProjectError> {
        match self {
            Self::Rust => rust::check(folder),
            Self::Node => {
                Ok(format!("{}, with npm {}", javascript::check(folder)?, javascript::check_npm(folder)?))
            }
        }
    }
}
