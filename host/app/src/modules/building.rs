//! From a project's folder to a module that links.

use std::path::{Path, PathBuf};

use ccl_error::{Code, Error, Result};
use ccl_manifest::{Manifest, ModuleFile, ModuleId};
use ccl_owner::Request;
use ccl_owner::errors::is_owner_gone;
use ccl_project::{Console, MANIFEST_FILE, Project};
use serde::{Deserialize, Serialize};

use crate::workspace::{Context, files};

pub(crate) struct Built {
    pub file: ModuleFile,
    /// In the project's folder.
    pub path: PathBuf,
    /// What the tools said, unless they said it on the terminal.
    pub messages: String,
}

#[derive(Debug, Serialize)]
pub struct Installed {
    path: PathBuf,
    /// A game under way has taken it up.
    pub in_game: bool,
    /// Why the running Owner cannot use it.
    pub problem: Option<String>,
}

#[derive(Default, Deserialize)]
struct Reloaded {
    in_game: bool,
    problems: Vec<String>,
}

pub(crate) fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(MANIFEST_FILE);
    Manifest::from_toml(&files::read_text(&path)?).map_err(|error| Error::from(error).about(path.display()))
}

/// A build that fails leaves the last good file as it was.
pub(crate) fn build(context: &Context, folder: &Path) -> Result<Built> {
    let project = Project::open(folder)?;
    let manifest = read_manifest(folder)?;
    let mut console = if context.shows_builds { Console::Live } else { Console::Kept(String::new()) };
    let bytes = ccl_manifest::embed(&project.compile(manifest.kind, &mut console)?, &manifest)?;
    let file = ModuleFile::from_bytes(bytes)?;
    context.sandbox()?.load(&file).map_err(|error| Error::from(error).about(&manifest.id))?;
    let path = project.folder.join(file_name(&manifest.id));
    files::write_shared(&path, &file.contents()?.bytes)?;
    let messages = if let Console::Kept(messages) = console { messages } else { String::new() };
    Ok(Built { file, path, messages })
}

/// Puts it among the player's own modules, in place of any with its id, and tells a running Owner.
pub(crate) fn install(context: &Context, file: &ModuleFile) -> Result<Installed> {
    let id = &file.manifest.id;
    if id.publisher() != ModuleId::LOCAL {
        let hint =
            "Give it a `local/` id in ccl-module.toml, or add the built file with `ccl hub install FILE`.";
        return Err(Error::new(Code::IdNotLocal, format!("{id} is not a `local/` id"), hint));
    }
    let folder = context.workspace.local_modules();
    let mut installed = ccl_manifest::Catalog::default();
    installed.add_local(&folder);
    let path = installed.get(id).and_then(|entry| entry.file.path()).map(Path::to_owned);
    let path = path.unwrap_or_else(|| folder.join(file_name(id)));
    if let Some(other) = ModuleFile::open(&path).ok().filter(|other| other.manifest.id != *id) {
        let message = format!("{} holds another module, {}", path.display(), other.manifest.id);
        return Err(Error::new(Code::FileExists, message, "Rename that file, and run the command again."));
    }
    files::write(&path, &file.contents()?.bytes)?;
    let Reloaded { in_game, problems } = match context.owner().and_then(|owner| owner.ask(&Request::Reload)) {
        Ok(reloaded) => reloaded,
        // The next Owner finds the file when it starts.
        Err(error) if is_owner_gone(&error) => Reloaded::default(),
        Err(error) => return Err(error.about("it is installed, but the running Owner has not taken it up")),
    };
    let problem = problems.into_iter().find(|problem| problem.starts_with(&format!("{id}:")));
    Ok(Installed { path, in_game: in_game && problem.is_none(), problem })
}

fn file_name(id: &ModuleId) -> String {
    format!("{}.wasm", id.name())
}
