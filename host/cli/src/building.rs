//! From a project's folder to a module that links.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use ccl_manifest::{Manifest, ModuleFile, ModuleId};
use ccl_project::{Console, MANIFEST_FILE, Project};

use crate::context::Context;
use crate::error::{CliError, Result};
use crate::files;

pub struct Built {
    pub file: ModuleFile,
    /// In the project's folder.
    pub path: PathBuf,
    /// What the tools said, unless they said it on the terminal.
    pub messages: String,
}

/// A build that fails leaves the last good file as it was.
pub fn build(context: &Context, folder: &Path) -> Result<Built> {
    let project = Project::open(folder)?;
    let manifest_path = folder.join(MANIFEST_FILE);
    let manifest = Manifest::from_toml(&files::read_text(&manifest_path)?)
        .map_err(|error| CliError::from(error).about(manifest_path.display()))?;
    let is_watched = !context.globals.json && io::stderr().is_terminal();
    let mut console = if is_watched { Console::Live } else { Console::Kept(String::new()) };
    let bytes = ccl_manifest::embed(&project.compile(manifest.kind, &mut console)?, &manifest)?;
    let file = ModuleFile::from_bytes(bytes)?;
    context.sandbox()?.load(&file).map_err(|error| CliError::from(error).about(&manifest.id))?;
    let path = project.folder.join(file_name(&manifest.id));
    files::write(&path, &file.contents()?.bytes)?;
    let messages = if let Console::Kept(messages) = console { messages } else { String::new() };
    Ok(Built { file, path, messages })
}

/// Puts it among the player's own modules, in place of any with its id, and says where.
pub fn install(context: &Context, file: &ModuleFile) -> Result<PathBuf> {
    let id = &file.manifest.id;
    if id.publisher() != ModuleId::LOCAL {
        let hint =
            "Give it a `local/` id in ccl-module.toml, or add the built file with `ccl hub install FILE`.";
        return Err(CliError::new("ID_NOT_LOCAL", format!("{id} is not a `local/` id"), hint));
    }
    let folder = context.workspace.local_modules();
    let mut installed = ccl_manifest::Catalog::default();
    installed.add_local(&folder);
    let path = installed.get(id).and_then(|entry| entry.file.path()).map(Path::to_owned);
    let path = path.unwrap_or_else(|| folder.join(file_name(id)));
    if let Some(other) = ModuleFile::open(&path).ok().filter(|other| other.manifest.id != *id) {
        let message = format!("{} holds another module, {}", path.display(), other.manifest.id);
        return Err(CliError::new("FILE_EXISTS", message, "Rename that file, and run the command again."));
    }
    files::write(&path, &file.contents()?.bytes).map(|()| path)
}

fn file_name(id: &ModuleId) -> String {
    format!("{}.wasm", id.name())
}
