//! Signing a module, and adding it to an index.

use std::env;
use std::path::PathBuf;

use ccl_error::{AtPath, Result};
use ccl_hub::{Login, OciReference, PublicKey, Publisher};
use ccl_manifest::ModuleId;
use semver::Version;
use serde::Serialize;

use crate::modules::open_file;
use crate::text::ShownPath;
use crate::workspace::Context;

const BACK_UP_THE_KEY: &str =
    "Back up `key_file` and keep it secret: players take updates from no other key.";

pub struct Publish {
    pub file: PathBuf,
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
    let file = open_file(&request.file)?;
    let id = &file.manifest.id;
    let key_file = match request.key_file {
        // A mistyped path must not become a new key.
        Some(path) => path.metadata().at(&path).map(|_| path)?,
        None => context.workspace.accounts().join("keys").join(format!("publisher-{}.key", id.publisher())),
    };
    let login = env::var("CLAWCLAW_OCI_USERNAME").ok().zip(env::var("CLAWCLAW_OCI_PASSWORD").ok());
    let login = login.map(|(username, password)| Login { username, password });
    let publisher = Publisher {
        key_file: &key_file,
        index_folder: &request.index,
        registry: request.registry.map(|reference| (reference, login)),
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
