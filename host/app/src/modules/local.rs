//! Installing a build among the player's own modules.
//!
//! Whatever id a project has, its build is installed under `local/`, which no index may list. So it
//! cannot pass for a signed release, and the two can be installed side by side.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ccl_error::{AtPath, Code, Error, Result};
use ccl_manifest::{Catalog, Manifest, ModuleFile, ModuleId};
use ccl_owner::Request;
use ccl_owner::errors::is_owner_gone;
use serde::{Deserialize, Serialize};

use super::Modules;
use super::building::{Built, file_name};
use crate::text::ShownPath;
use crate::workspace::{Context, files};

const SOURCES_FILE: &str = "local-modules.json";
const SOURCES_VERSION: u64 = 1;
const LOCK_FILE: &str = "local-modules.lock";
const REPLACED_FOLDER: &str = "replaced";
/// Of the digest in the name of a replaced module's file.
const NAME_DIGEST_CHARS: usize = 12;

/// What to do if another project's module has the id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfTaken {
    Refuse,
    Replace,
}

#[derive(Debug, Serialize)]
pub struct Installed {
    /// What commands call it.
    pub id: ModuleId,
    path: ShownPath,
    /// The Behavior that a Trigger starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behavior: Option<ModuleId>,
    /// Where the module that had the id is kept, unless that was this project's last build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced: Option<ShownPath>,
    /// A game under way has taken it up.
    pub in_game: bool,
    /// Why the running Owner cannot use it.
    pub problem: Option<String>,
}

/// Which project each of the player's own modules came from.
#[derive(Default, Deserialize, Serialize)]
struct Sources {
    modules: BTreeMap<ModuleId, Source>,
}

#[derive(Deserialize, Serialize)]
struct Source {
    /// The whole path of the project's manifest.
    manifest_file: String,
    /// The id in that manifest.
    built_as: ModuleId,
    /// Of the installed file, which may since have been overwritten by hand.
    sha256: String,
}

#[derive(Default, Deserialize)]
struct Reloaded {
    in_game: bool,
    problems: Vec<String>,
}

/// Puts a build in place of the project's last one, and tells a running Owner.
pub(crate) fn install(context: &Context, built: &Built, if_taken: IfTaken) -> Result<Installed> {
    let lock = files::lock(&context.workspace.state().join(LOCK_FILE))?;
    let mut sources = Sources::read(context)?;
    let file = local_copy(context, &built.file, &sources)?;
    let (id, contents) = (file.manifest.id.clone(), file.contents()?);
    let source = Source {
        manifest_file: whole_path(&built.manifest_file)?,
        built_as: built.file.manifest.id.clone(),
        sha256: contents.sha256,
    };

    let path = place_of(context, &id)?;
    let mut replaced = None;
    if path.exists() {
        let (old_bytes, old_source) = (std::fs::read(&path).at(&path)?, sources.modules.get(&id));
        let old_sha256 = ccl_manifest::sha256_hex(&old_bytes);
        let other_project = old_source.filter(|old| old.manifest_file != source.manifest_file);
        if let Some(other) = other_project.filter(|_| if_taken == IfTaken::Refuse) {
            return Err(id_taken(&id, other));
        }
        // A module that was copied in, or that ccl 0.8.0 installed, has no source on record.
        let is_last_build = other_project.is_none() && old_source.is_some_and(|old| old.sha256 == old_sha256);
        if !is_last_build && old_sha256 != source.sha256 {
            let name = format!("{}-{}.wasm", id.name(), &old_sha256[..NAME_DIGEST_CHARS]);
            let kept = context.workspace.state().join(REPLACED_FOLDER).join(name);
            files::write(&kept, &old_bytes)?;
            replaced = Some(kept.into());
        }
    }
    // The record goes first: after a kill between the two, the old file counts as unknown, and is kept.
    sources.modules.insert(id.clone(), source);
    files::write_versioned(&context.workspace.state().join(SOURCES_FILE), SOURCES_VERSION, &sources)?;
    files::write(&path, &contents.bytes)?;
    drop(lock);

    let Reloaded { in_game, problems } = reload(context)?;
    let problem = problems.into_iter().find(|problem| problem.starts_with(&format!("{id}:")));
    let behavior = file.manifest.trigger.as_ref().map(|binding| binding.behavior.clone());
    Ok(Installed {
        id,
        path: path.into(),
        behavior,
        replaced,
        in_game: in_game && problem.is_none(),
        problem,
    })
}

/// The id under which the project with this manifest was installed, if it was.
pub(crate) fn installed_id(
    context: &Context,
    manifest_file: &Path,
    id: &ModuleId,
) -> Result<Option<ModuleId>> {
    let (local_id, manifest_file) = (id.as_local(), whole_path(manifest_file)?);
    let source = Sources::read(context)?.modules.remove(&local_id);
    Ok(source.filter(|source| source.manifest_file == manifest_file).map(|_| local_id))
}

impl Sources {
    fn read(context: &Context) -> Result<Self> {
        let path = context.workspace.state().join(SOURCES_FILE);
        Ok(files::read_versioned(&path, SOURCES_VERSION)?.unwrap_or_default())
    }
}

/// A Trigger that starts a Behavior of its own publisher is bound to the local build of that. It keeps to
/// the release if there is no such build, and the release is installed or the local name is another's.
fn local_copy(context: &Context, file: &ModuleFile, sources: &Sources) -> Result<ModuleFile> {
    let id = &file.manifest.id;
    if id.is_local() {
        return Ok(file.clone());
    }
    let mut manifest = Manifest { id: id.as_local(), ..Manifest::clone(&file.manifest) };
    if let Some(binding) = manifest.trigger.as_mut().filter(|it| it.behavior.publisher() == id.publisher()) {
        let (catalog, local_id) = (Modules::discover(context)?.catalog, binding.behavior.as_local());
        let is_local = match catalog.get(&local_id) {
            Some(_) => sources.modules.get(&local_id).is_some_and(|it| it.built_as == binding.behavior),
            None => catalog.get(&binding.behavior).is_none(),
        };
        if is_local {
            binding.behavior = local_id;
        }
    }
    Ok(file.with_manifest(&manifest)?)
}

/// The file that has this id now, whatever its name, or else a new one.
fn place_of(context: &Context, id: &ModuleId) -> Result<PathBuf> {
    let folder = context.workspace.local_modules();
    let mut installed = Catalog::default();
    installed.add_local(&folder);
    let path = installed.get(id).and_then(|entry| entry.file.path()).map(Path::to_owned);
    let path = path.unwrap_or_else(|| folder.join(file_name(id)));
    if let Some(other) = ModuleFile::open(&path).ok().filter(|other| other.manifest.id != *id) {
        let message = format!("{} holds another module, {}", path.display(), other.manifest.id);
        return Err(Error::new(Code::FileExists, message, "Rename that file, and run the command again."));
    }
    Ok(path)
}

fn id_taken(id: &ModuleId, other: &Source) -> Error {
    let message =
        format!("{id} is installed from another project, whose manifest is {}", other.manifest_file);
    let hint = "Give this project another name in its `id`. To put it in the other's place, or if the \
                project has only moved, run the command again with `--replace`.";
    Error::new(Code::IdTaken, message, hint)
}

/// Only the folder's links are followed, since two projects may link to one manifest.
fn whole_path(file: &Path) -> Result<String> {
    let file = std::path::absolute(file).at(file)?;
    let folder = file.parent().unwrap_or(&file).canonicalize().at(&file)?;
    Ok(folder.join(file.file_name().unwrap_or_default()).to_string_lossy().into_owned())
}

fn reload(context: &Context) -> Result<Reloaded> {
    match context.owner().and_then(|owner| owner.ask(&Request::Reload)) {
        // The next Owner finds the file when it starts.
        Err(error) if is_owner_gone(&error) => Ok(Reloaded::default()),
        result => {
            result.map_err(|error| error.about("it is installed, but the running Owner has not taken it up"))
        }
    }
}
