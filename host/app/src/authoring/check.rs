//! Checking that a module links, without running it.

use ccl_error::{Error, Result};
use ccl_manifest::{Kind, Manifest};
use serde::Serialize;

use crate::modules::lineup::Lineup;
use crate::text::listed;
use crate::workspace::Context;

#[derive(Debug, Serialize)]
pub struct CheckResult {
    /// A module that does not link is an error.
    ok: bool,
    pub manifest: Manifest,
    /// What it may do, in words.
    pub may: String,
    pub imports: Vec<String>,
    pub size_bytes: usize,
    pub sha256: String,
    /// Whether it had been compiled before.
    pub cached: bool,
}

/// Takes a file, an id, or a project's folder, which is built first.
pub fn check(context: &Context, name: &str) -> Result<CheckResult> {
    let entry = Lineup::of_workspace(context)?.find(name)?.entry;
    let module = context.sandbox()?.load(&entry.file).map_err(|error| Error::from(error).about(name))?;
    Ok(CheckResult {
        ok: true,
        manifest: entry.manifest().clone(),
        may: may_do(entry.manifest()),
        imports: module.imports.clone(),
        size_bytes: module.file_bytes,
        sha256: module.sha256.clone(),
        cached: module.was_cached,
    })
}

fn may_do(manifest: &Manifest) -> String {
    match (&manifest.trigger, manifest.kind) {
        (Some(binding), _) => format!(
            "start {} as a reflex, for up to {} ms, once you enable it",
            binding.behavior, binding.timeout_ms
        ),
        (None, Kind::Perception) => {
            format!("emit these events: {}", listed(&Vec::from_iter(manifest.events.keys())))
        }
        _ => format!(
            "ask for these Actions: {}",
            listed(&Vec::from_iter(manifest.actions.iter().map(|it| it.id())))
        ),
    }
}
