//! Making a module of a component from any toolchain.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ccl_error::{AtPath, Code, Error, Result};
use ccl_manifest::{MAX_FILE_BYTES, ModuleFile, ModuleId};

use super::project::{self, BuildResult};
use crate::modules::building::{self, Built};
use crate::modules::local::IfTaken;
use crate::workspace::{Context, files};

pub struct Pack {
    pub component: PathBuf,
    pub manifest_file: PathBuf,
    /// In place of the usual file beside the manifest.
    pub out: Option<PathBuf>,
    pub install: Option<IfTaken>,
}

pub fn pack(context: &Context, request: Pack) -> Result<BuildResult> {
    let Pack { component, manifest_file, out, install } = request;
    let manifest = building::read_manifest(&manifest_file)?;
    let file = building::assemble(context, &read_component(&component)?, &manifest);
    let file = file.map_err(|error| explain(error).about(component.display()))?;
    let path = match out {
        Some(out) => out,
        None => usual_path(&manifest_file, &manifest.id)?,
    };
    let path = std::path::absolute(&path).at(&path)?;
    files::write_shared(&path, &file.contents()?.bytes)?;
    project::finish(context, Built { file, path, manifest_file, messages: String::new() }, install)
}

/// One byte past the limit is enough for the file to be refused as too large.
fn read_component(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)).at(path)?;
    Ok(bytes)
}

/// The usual hints speak of a project, and this author has none.
fn explain(error: Error) -> Error {
    match error.code {
        Code::NotAComponent => error.hint(
            "Give a component in binary form. `wasm-tools component new` makes one of a core module, and \
             `wasm-tools parse` of text.",
        ),
        Code::WrongWorld => error.hint(
            "Build it against the WIT world that the manifest's `kind` names. A new project has the WIT in \
             .ccl/sdk/wit.",
        ),
        _ => error,
    }
}

/// Toolchains call their own output `NAME.wasm`, so the module has another name. Only an earlier module
/// with the same name is overwritten unasked.
fn usual_path(manifest_file: &Path, id: &ModuleId) -> Result<PathBuf> {
    let path = manifest_file.with_file_name(format!("{}.module.wasm", id.name()));
    if path.exists() && !ModuleFile::open(&path).is_ok_and(|old| old.manifest.id.name() == id.name()) {
        let message = format!("{} is there already, and is no earlier build of {id}", path.display());
        return Err(Error::new(Code::FileExists, message, "Name the module's file with `--out FILE`."));
    }
    Ok(path)
}
