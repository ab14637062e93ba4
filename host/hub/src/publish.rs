//! Signs a module and adds it to an index.

use std::path::Path;

use ccl_error::{AtPath, Result};
use ccl_files::disk::{self, FORMAT_VERSION, Readers, WriteLock};
use ccl_manifest::{Manifest, ModuleFile};
use serde_json::{Map, Value, json};

use crate::error::{INDEX_INVALID, PUBLISHER_CHANGED, RELEASE_EXISTS};
use crate::hub::refuse_reserved;
use crate::index::{Body, Index, MAX_INDEX_BYTES, PublisherRecord, Record, Release, read_record};
use crate::package::LinkCheck;
use crate::signing::SigningKey;
use crate::source::INDEX_FILE;
use crate::{Fetcher, OciReference, PublicKey, oci};

pub struct Publisher<'a> {
    /// The secret key's file, which is made on first use.
    pub key_file: &'a Path,
    pub index_folder: &'a Path,
    /// Where the module goes in place of the index's folder.
    pub registry: Option<OciReference>,
    pub fetcher: Fetcher,
    pub check: LinkCheck<'a>,
}

#[derive(Debug)]
pub struct Published {
    pub sha256: String,
    pub location: String,
    pub key: PublicKey,
    pub is_key_new: bool,
    /// False if the index already had these very bytes.
    pub is_release_new: bool,
}

impl Publisher<'_> {
    pub fn publish(&self, file: &ModuleFile) -> Result<Published> {
        let (manifest, contents) = (&*file.manifest, file.contents()?);
        let publisher = manifest.id.publisher();
        refuse_reserved(&manifest.id)?;
        (self.check)(file)?;

        let lock = WriteLock::acquire(&self.index_folder.join(".lock"), Readers::Anyone)?;
        let index_file = self.index_folder.join(INDEX_FILE);
        let json = match index_file.try_exists().at(&index_file)? {
            true => disk::read(&index_file, MAX_INDEX_BYTES)?,
            false => json!({"version": FORMAT_VERSION, "publishers": {}, "releases": []}).to_string().into(),
        };
        let index = Index::parse(&json).map_err(|error| error.about(index_file.display()))?;
        let (key, is_key_new) = self.key(publisher, index.key_of(publisher)?)?;
        let sha256 = contents.sha256;
        if let Some(location) = published_at(index, manifest, &sha256)? {
            return Ok(Published { sha256, location, key: key.public, is_key_new, is_release_new: false });
        }

        // The module is in its place before the index names it.
        let signed = key.sign(&contents.bytes, manifest)?;
        let location = match &self.registry {
            Some(reference) => {
                let artifact = oci::Artifact { module: &contents.bytes, manifest, signed: &signed };
                oci::push(&artifact, reference, &self.fetcher)?.to_string()
            }
            None => {
                let location = format!("modules/{sha256}.wasm");
                lock.write(&self.index_folder.join(&location), &contents.bytes)?;
                location
            }
        };
        let record =
            Record { manifest: manifest.as_written(), sha256, signature: signed.signature, location };
        // Edited as plain JSON, which keeps whatever a later ccl has added.
        let mut index: Map<String, Value> = disk::parse(&json, &INDEX_INVALID)?;
        index.shift_remove("version");
        if index["publishers"].get(publisher).is_none() {
            index["publishers"][publisher] = json!(PublisherRecord { key: signed.key });
        }
        index["releases"].as_array_mut().expect("it parsed as an index").push(json!(record));
        lock.write_json(&index_file, &index)?;
        let Record { sha256, location, .. } = record;
        Ok(Published { sha256, location, key: key.public, is_key_new, is_release_new: true })
    }

    /// Reads or makes the signing key, and says whether it is new. No key is made for a publisher that the
    /// index already has, because it would take the place where the real one must be restored.
    fn key(&self, publisher: &str, listed: Option<PublicKey>) -> Result<(SigningKey, bool)> {
        let is_new = listed.is_none() && SigningKey::create_if_missing(self.key_file)?;
        let key = self.key_file.exists().then(|| SigningKey::read(self.key_file)).transpose()?;
        let key = key.filter(|key| listed.is_none_or(|listed| listed == key.public)).ok_or_else(|| {
            let file = self.key_file.display();
            (PUBLISHER_CHANGED
                .because(format!("the index has a key for {publisher}, and it is not in {file}")))
            .hint("If the name is yours, restore your key to that file. If not, choose another name.")
        })?;
        Ok((key, is_new))
    }
}

fn published_at(index: Index, manifest: &Manifest, sha256: &str) -> Result<Option<String>> {
    let Manifest { id, version, .. } = manifest;
    let mut releases = index.releases.into_iter().flat_map(Release::listed);
    let same = releases.find(|it| it.heading.id == *id && it.heading.version.cmp_precedence(version).is_eq());
    let Some(Release { body: Body::Listed(record), .. }) = same else { return Ok(None) };
    match read_record(&record)? {
        record if record.sha256 == sha256 => Ok(Some(record.location)),
        _ => Err(RELEASE_EXISTS.because(format!("the index already has another {id} {version}"))),
    }
}
