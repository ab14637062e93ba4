//! Signing a module, and adding it to an index.

use std::path::PathBuf;

use ccl_error::{AtPath, Code, Error, Result};
use ccl_hub::{OciReference, PublicKey, Publisher};
use ccl_manifest::{Manifest, ModuleFile, ModuleId};
use semver::Version;
use serde::Serialize;

use crate::modules::{building, open_file};
use crate::text::ShownPath;
use crate::workspace::Context;

const BACK_UP_THE_KEY: &str =
    "Back up `key_file` and keep it secret: players take updates from no other key.";

pub struct Publish {
    /// A built module, or a project's folder, which is built first.
    pub file: PathBuf,
    /// Takes the place of `local` in the module's id.
    pub publisher: Option<String>,
    /// The index's folder.
    pub index: PathBuf,
    /// Holds the module's bytes, in place of the index.
    pub registry: Option<OciReference>,
    /// In place of the publisher's key in the workspace.
    pub key_file: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
pub struct PublishResult {
    pub id: ModuleId,
    pub version: Version,
    pub changed: bool,
    pub sha256: String,
    pub index: ShownPath,
    pub location: String,
    pub publisher_key: PublicKey,
    pub key_file: ShownPath,
    pub key_created: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub what_to_do_next: Option<&'static str>,
}

pub fn publish(context: &Context, request: Publish) -> Result<PublishResult> {
    let file = match request.file.is_dir() {
        true => building::build(context, &request.file)?.file,
        false => open_file(&request.file)?,
    };
    let file = released_as(file, request.publisher.as_deref())?;
    let id = &file.manifest.id;
    let key_file = match request.key_file {
        // A mistyped path must not become a new key.
        Some(path) => path.metadata().at(&path).map(|_| path)?,
        None => context.workspace.accounts().join("keys").join(format!("publisher-{}.key", id.publisher())),
    };
    let publisher = Publisher {
        key_file: &key_file,
        index_folder: &request.index,
        registry: request.registry,
        fetcher: super::fetcher(context)?,
        check: &super::link_check(context),
    };
    let published = publisher.publish(&file)?;
    Ok(PublishResult {
        id: id.clone(),
        version: file.manifest.version.clone(),
        changed: published.is_release_new,
        sha256: published.sha256,
        index: request.index.into(),
        location: published.location,
        publisher_key: published.key,
        key_file: key_file.into(),
        key_created: published.is_key_new,
        what_to_do_next: published.is_key_new.then_some(BACK_UP_THE_KEY),
    })
}

/// The module with the id that it is released under. Other players have none of the author's `local/`
/// modules, so a Trigger's Behavior moves to the publisher too.
fn released_as(file: ModuleFile, publisher: Option<&str>) -> Result<ModuleFile> {
    let id = &file.manifest.id;
    let Some(publisher) = publisher else {
        if id.is_local() {
            let hint = format!("Add `--as NAME`, to publish it as NAME/{}.", id.name());
            return Err(Error::new(Code::ReservedPublisher, format!("{id} has no publisher"), hint));
        }
        return Ok(file);
    };
    if !id.is_local() && id.publisher() != publisher {
        let error = Error::usage(format!("{id} has a publisher already, and it is not {publisher:?}"));
        return Err(error.hint("Leave out `--as`, or change the `id` in its manifest."));
    }
    let moved = |id: &ModuleId| {
        id.under(publisher)
            .map_err(|cause| Error::usage(cause).hint("Give `--as` one such word, as in `--as alice`."))
    };
    let mut manifest = Manifest { id: moved(id)?, ..Manifest::clone(&file.manifest) };
    if let Some(binding) = manifest.trigger.as_mut().filter(|binding| binding.behavior.is_local()) {
        binding.behavior = moved(&binding.behavior)?;
    }
    if manifest == *file.manifest { Ok(file) } else { Ok(file.with_manifest(&manifest)?) }
}
