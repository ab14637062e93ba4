//! Making a project, and building it.

use std::path::Path;

use ccl_error::{Error, Result};
use ccl_manifest::{Kind, ModuleId};
use ccl_project::{Basis, Created};
use serde::Serialize;

use crate::modules::building::{self, Built};
use crate::modules::local::{self, IfTaken, Installed};
use crate::text::ShownPath;
use crate::workspace::Context;

#[derive(Debug, Serialize)]
pub struct NewProject {
    pub id: ModuleId,
    pub kind: Kind,
    pub path: ShownPath,
    /// The file that has its code.
    pub source: ShownPath,
}

#[derive(Debug, Serialize)]
pub struct BuildResult {
    pub id: ModuleId,
    #[serde(skip)]
    pub kind: Kind,
    pub path: ShownPath,
    pub size_bytes: usize,
    pub sha256: String,
    /// What the tools said, unless they said it on the terminal.
    pub messages: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub installed: Option<Installed>,
}

pub fn create(folder: &Path, basis: &Basis, id: Option<ModuleId>) -> Result<NewProject> {
    if let Some(id) = id.as_ref().filter(|id| id.publisher() == ModuleId::BUILT_IN) {
        let error = Error::usage(format!("{id} is under `ccl/`, which is for the starter modules"));
        return Err(error.hint("Use `local/`, or a publisher name of your own."));
    }
    let Created { id, kind, source } = ccl_project::create(folder, basis, id)?;
    Ok(NewProject { id, kind, path: folder.into(), source: source.into() })
}

/// With `install`, it also goes among the player's own modules, and into a game under way.
pub fn build(context: &Context, folder: &Path, install: Option<IfTaken>) -> Result<BuildResult> {
    finish(context, building::build(context, folder)?, install)
}

pub(super) fn finish(context: &Context, built: Built, install: Option<IfTaken>) -> Result<BuildResult> {
    let installed = install.map(|if_taken| local::install(context, &built, if_taken)).transpose()?;
    let Built { file, path, messages, .. } = built;
    let contents = file.contents()?;
    Ok(BuildResult {
        id: file.manifest.id.clone(),
        kind: file.manifest.kind,
        path: path.into(),
        size_bytes: contents.bytes.len(),
        sha256: contents.sha256,
        messages,
        installed,
    })
}
