//! The SDKs in the binary, and a project's copy of one.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::{ProjectError, Toolchain};

/// Where a project's copy of the SDK is, relative to its folder.
pub(crate) const SDK_FOLDER: &str = ".ccl/sdk";

static WIT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../wit");
static RUST_SOURCE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk-rust/src");
static JS_SOURCE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk-js-shim/src");
static JS_BUILD: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk-js-shim/build");

pub(crate) type Files = Vec<(PathBuf, &'static [u8])>;

/// Every file below `folder`, by its path from there, put under `to`.
pub(crate) fn files_of(folder: &Dir<'static>, to: impl AsRef<Path>) -> Files {
    let place = |path: &Path| to.as_ref().join(path.file_name().unwrap_or_default());
    let inner = folder.dirs().flat_map(|inner| files_of(inner, place(inner.path())));
    folder.files().map(|file| (place(file.path()), file.contents())).chain(inner).collect()
}

pub(crate) fn write(path: &Path, contents: &[u8]) -> Result<(), ProjectError> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fs::write(path, contents)).map_err(ProjectError::at(path))
}

/// Writes the SDK into a project. A copy that is up to date is left untouched, so that nothing is compiled
/// again.
pub(crate) fn refresh_sdk(project: &Path, toolchain: Toolchain) -> Result<(), ProjectError> {
    let (folder, files) = (project.join(SDK_FOLDER), sdk(toolchain));
    if files.iter().all(|(path, contents)| fs::read(folder.join(path)).is_ok_and(|found| found == *contents))
    {
        return Ok(());
    }
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(ProjectError::at(&folder))?;
    }
    files.iter().try_for_each(|(path, contents)| write(&folder.join(path), contents))
}

fn sdk(toolchain: Toolchain) -> Files {
    let mut files = files_of(&WIT, "wit");
    match toolchain {
        Toolchain::Rust => {
            files.extend(files_of(&RUST_SOURCE, "src"));
            files.push(("Cargo.toml".into(), include_bytes!("../../../sdk-rust/Cargo.toml")));
        }
        Toolchain::Node => {
            files.extend(files_of(&JS_SOURCE, "src").into_iter().chain(files_of(&JS_BUILD, "build")));
            files.push(("package.json".into(), include_bytes!("../../../sdk-js-shim/package.json")));
            files.push(("globals.d.ts".into(), include_bytes!("../../../sdk-js-shim/globals.d.ts")));
        }
    }
    files
}
