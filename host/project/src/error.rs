use std::io;
use std::path::{Path, PathBuf};

use ccl_error::Code;

#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} already has files in it", .0.display())]
    NotEmpty(PathBuf),
    #[error("{} is not a module's project: it has no {missing}", folder.display())]
    NotAProject { folder: PathBuf, missing: &'static str },
    #[error("there is no starter or example {name:?}. In Rust there are {rust}; in TypeScript, {typescript}")]
    NoSuchExample { name: String, rust: String, typescript: String },
    #[error("{cause}")]
    Toolchain { cause: String, fix: &'static str },
    /// This and `Build` hold what the tool printed, unless that already went to stderr.
    #[error("npm could not install the project's dependencies{0}")]
    Dependencies(String),
    #[error("the build failed{0}")]
    Build(String),
    #[error("cargo built no .wasm file")]
    NoArtifact,
    #[error("the project cannot be watched: {0}")]
    Watch(#[from] notify::Error),
}

ccl_error::into_error!(ProjectError);

impl ProjectError {
    pub fn code(&self) -> Code {
        match self {
            Self::Io { .. } | Self::Watch(_) => Code::IoError,
            Self::NotEmpty(_) => Code::FolderNotEmpty,
            Self::NotAProject { .. } => Code::NotAProject,
            Self::NoSuchExample { .. } => Code::ModuleNotFound,
            Self::Toolchain { .. } => Code::ToolchainMissing,
            Self::Dependencies(_) => Code::DependenciesFailed,
            Self::Build(_) | Self::NoArtifact => Code::BuildFailed,
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::Io { .. } => "Check the path and its permissions.",
            Self::NotEmpty(_) => "Choose a new or empty folder. Nothing was changed.",
            Self::NotAProject { .. } => "Check the path, or make a project with `ccl module new DIR`.",
            Self::NoSuchExample { .. } => {
                "Give one of those to `--from`. A module from the Hub has no source."
            }
            Self::Toolchain { fix, .. } => fix,
            Self::Dependencies(_) => {
                "Check package.json and that npm can reach its registry, and build again."
            }
            Self::Build(_) => "Correct what the compiler reports, and build again.",
            Self::Watch(_) => "Run `ccl module build DIR --install` after each save instead.",
            Self::NoArtifact => "Put `crate-type = [\"cdylib\"]` under `[lib]` in Cargo.toml.",
        }
    }

    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
