//! The format of `index.json`. A later ccl may add fields, kinds and Actions, so only what a search
//! shows is read at first, and a release that makes no sense hides no other.

use std::collections::{BTreeMap, BTreeSet};

use ccl_error::Result;
use ccl_files::disk;
use ccl_manifest::{Grant, Kind, Manifest, ModuleFile, ModuleId, OPTIONAL_PACKAGES, api_without_offset};
use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::PublicKey;
use crate::error::INDEX_INVALID;

/// Room for some 50,000 releases.
pub const MAX_INDEX_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
pub struct Index {
    pub publishers: BTreeMap<String, Box<RawValue>>,
    pub releases: Vec<Box<RawValue>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PublisherRecord {
    pub key: PublicKey,
}

/// A release as it is written.
#[derive(Serialize, Deserialize)]
pub struct Record<M> {
    pub manifest: M,
    pub sha256: String,
    pub signature: String,
    /// A path from the index's folder, or `oci://` and a reference.
    pub location: String,
}

/// The fields that a manifest has in every version of the API.
#[derive(Clone, Debug, Deserialize)]
pub struct Heading {
    pub id: ModuleId,
    pub version: Version,
    pub kind: String,
    pub api: u32,
    pub description: String,
    /// The Actions, unparsed, since some may belong to a later ccl.
    #[serde(default)]
    actions: Value,
    #[serde(default)]
    requires: BTreeSet<String>,
}

#[derive(Debug)]
pub struct Release {
    pub heading: Heading,
    pub(crate) body: Body,
}

#[derive(Debug)]
pub enum Body {
    Starter(ModuleFile),
    Listed(Box<RawValue>),
}

impl Index {
    pub fn parse(json: &[u8]) -> Result<Self> {
        disk::parse_versioned(json, &INDEX_INVALID)
    }

    pub fn key_of(&self, publisher: &str) -> Result<Option<PublicKey>> {
        let record = self.publishers.get(publisher).map(|record| parse::<PublisherRecord>(record));
        Ok(record.transpose().map_err(|error| error.about("the publisher's key"))?.map(|record| record.key))
    }
}

impl Release {
    pub(crate) fn listed(record: Box<RawValue>) -> Result<Self> {
        #[derive(Deserialize)]
        struct HeadingOnly {
            manifest: Heading,
        }
        Ok(Self { heading: parse::<HeadingOnly>(&record)?.manifest, body: Body::Listed(record) })
    }

    pub(crate) fn starter(file: ModuleFile) -> Self {
        let Manifest { id, version, kind, api, description, requires, .. } = (*file.manifest).clone();
        Self {
            heading: Heading {
                id,
                version,
                kind: kind.id().into(),
                api,
                description,
                actions: Value::Null,
                requires,
            },
            body: Body::Starter(file),
        }
    }

    /// Whether this ccl has the API, the packages and the Actions that it needs.
    pub fn is_compatible(&self) -> bool {
        let Heading { kind, api, actions, requires, .. } = &self.heading;
        let api = api_without_offset(*api, requires);
        [Kind::Behavior, Kind::Perception, Kind::Trigger].iter().any(|it| it.id() == kind && it.api() == api)
            && requires.iter().all(|package| OPTIONAL_PACKAGES.contains(&package.as_str()))
            && Option::<Grant>::deserialize(actions).is_ok()
    }

    pub fn manifest(&self) -> Result<Manifest> {
        match &self.body {
            Body::Starter(file) => Ok((*file.manifest).clone()),
            Body::Listed(record) => Ok(Manifest::from_json(read_record(record)?.manifest.get().as_bytes())?),
        }
    }

    pub fn sha256(&self) -> Result<String> {
        match &self.body {
            Body::Starter(file) => Ok(file.contents()?.sha256),
            Body::Listed(record) => Ok(read_record(record)?.sha256),
        }
    }
}

pub fn read_record(json: &RawValue) -> Result<Record<&RawValue>> {
    let mut record: Record<_> = parse(json)?;
    record.sha256.make_ascii_lowercase();
    if !hex::decode(&record.sha256).is_ok_and(|digest| digest.len() == 32) {
        return Err(INDEX_INVALID.because("its `sha256` is not 64 hexadecimal digits"));
    }
    Ok(record)
}

fn parse<'json, T: Deserialize<'json>>(json: &'json RawValue) -> Result<T> {
    disk::parse(json.get().as_bytes(), &INDEX_INVALID)
}
