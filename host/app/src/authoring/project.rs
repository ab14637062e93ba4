//! Making a project, and building it.

use std::path::Path;

use ccl_error::Result;
use ccl_manifest::{Kind, ModuleId};
use ccl_project::Language;
use serde::Serialize;

use crate::modules::building::{self, Built, Installed};
use crate::text::ShownPath;
use crate::workspace::Context;

#[derive(Debug, Serialize)]
pub struct NewProject {
    pub id: String,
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

pub fn create(folder: &Path, kind: Kind, language: Language) -> Result<NewProject> {
    let (id, source) = ccl_project::create(folder, kind, language)?;
    Ok(NewProject { id, path: folder.into(), source: source.into() })
}

/// With `install`, it also goes among the player's own modules, and into a game under way.
pub fn build(context: &Context, folder: &Path, install: bool) -> Result<BuildResult> {
    let Built { file, path, messages } = building::build(context, folder)?;
    let contents = file.contents()?;
    Ok(BuildResult {
        id: file.manifest.id.clone(),
        kind: file.manifest.kind,
        path: path.into(),
        size_bytes: contents.bytes.len(),
        sha256: contents.sha256,
        messages,
        installed: install.then(|| building::install(context, &file)).transpose()?,
    })
}
