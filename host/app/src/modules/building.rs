//! From a project's folder to a module that links.

use std::path::{Path, PathBuf};

use ccl_error::{Error, Result};
use ccl_manifest::{Manifest, ModuleFile, ModuleId};
use ccl_project::{Console, MANIFEST_FILE, Project};

use crate::workspace::{Context, files};

pub(crate) struct Built {
    pub file: ModuleFile,
    /// Where the file was written.
    pub path: PathBuf,
    /// It stands for the project.
    pub manifest_file: PathBuf,
    /// What the tools said, unless they said it on the terminal.
    pub messages: String,
}

pub(crate) fn read_manifest(path: &Path) -> Result<Manifest> {
    Manifest::from_toml(&files::read_text(path)?).map_err(|error| Error::from(error).about(path.display()))
}

/// A build that fails leaves the last good file as it was.
pub(crate) fn build(context: &Context, folder: &Path) -> Result<Built> {
    let project = Project::open(folder)?;
    let manifest_file = folder.join(MANIFEST_FILE);
    let manifest = read_manifest(&manifest_file)?;
    let mut console = if context.shows_builds { Console::Live } else { Console::Kept(String::new()) };
    let file = assemble(context, &project.compile(manifest.kind, &mut console)?, &manifest)?;
    let path = project.folder.join(file_name(&manifest.id));
    files::write_shared(&path, &file.contents()?.bytes)?;
    let messages = if let Console::Kept(messages) = console { messages } else { String::new() };
    Ok(Built { file, path, manifest_file, messages })
}

/// Embeds the manifest in a component, and checks that the module links.
pub(crate) fn assemble(context: &Context, component: &[u8], manifest: &Manifest) -> Result<ModuleFile> {
    let file = ModuleFile::from_bytes(ccl_manifest::embed(component, manifest)?)?;
    context.sandbox()?.load(&file).map_err(|error| Error::from(error).about(&manifest.id))?;
    Ok(file)
}

pub(crate) fn file_name(id: &ModuleId) -> String {
    format!("{}.wasm", id.name())
}
