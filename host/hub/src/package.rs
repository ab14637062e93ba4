//! A module in hand, with all that was claimed of it checked.

use std::path::Path;

use ccl_error::{AtPath, Result};
use ccl_manifest::{MAX_FILE_BYTES, Manifest, ModuleFile, sha256_hex};

use crate::error::{DIGEST_MISMATCH, INDEX_INVALID, MANIFEST_MISMATCH, SIGNATURE_INVALID};
use crate::index::{Body, read_record};
use crate::signing::Seal;
use crate::{Fetcher, OciReference, Offer, PublicKey, Release, oci};

/// Compiles a module into the cache, and fails unless it links.
pub type LinkCheck<'a> = &'a dyn Fn(&ModuleFile) -> Result<()>;

pub struct Package {
    pub file: ModuleFile,
    pub sha256: String,
    /// The key that it is proved to be signed with.
    pub key: Option<PublicKey>,
    pub source: String,
    pub is_starter: bool,
}

impl Package {
    /// The signature comes first, so that only the publisher's own bytes are ever parsed.
    fn new(bytes: Vec<u8>, seal: Option<Seal>, source: String) -> Result<Self> {
        seal.as_ref().map_or(Ok(()), |seal| seal.verify(&bytes))?;
        let (sha256, key) = (sha256_hex(&bytes), seal.map(|seal| seal.key));
        Ok(Self { file: ModuleFile::from_bytes(bytes)?, sha256, key, source, is_starter: false })
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let source = std::path::absolute(path).at(path)?.display().to_string();
        let read = || Self::new(ModuleFile::open(path)?.contents()?.bytes.into_owned(), None, source);
        read().map_err(|error| error.about(path.display()))
    }

    pub fn from_registry(reference: &OciReference, fetcher: &Fetcher) -> Result<Self> {
        let (bytes, seal) = oci::pull(reference, fetcher)?;
        Self::new(bytes, seal, reference.to_string()).map_err(|error| error.about(reference))
    }

    pub fn from_index(offer: &Offer, release: &Release, fetcher: &Fetcher) -> Result<Self> {
        let download = |location: &str| match (location.starts_with(oci::SCHEME), &offer.home) {
            (false, Some(home)) => home.0.read(location, fetcher, MAX_FILE_BYTES),
            _ => Ok(oci::pull(&location.parse().map_err(|it| INDEX_INVALID.because(it))?, fetcher)?.0),
        };
        Self::of_release(offer, release, download)
    }

    /// Checks the bytes that `get` finds for a release's location against the release.
    pub fn of_release(
        offer: &Offer,
        release: &Release,
        get: impl FnOnce(&str) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let check = || match &release.body {
            Body::Starter(file) => {
                let (sha256, source) = (release.sha256()?, offer.source());
                Ok(Self { file: file.clone(), sha256, key: None, source, is_starter: true })
            }
            Body::Listed(record) => {
                let (record, listed) = (read_record(record)?, release.manifest()?);
                let no_key = || SIGNATURE_INVALID.because("the index has no key for its publisher");
                let seal =
                    Seal { key: offer.publisher_key()?.ok_or_else(no_key)?, signature: record.signature };
                let bytes = get(&record.location)?;
                check_digest(&bytes, &record.sha256)?;
                let package = Self::new(bytes, Some(seal), offer.source())?;
                if *package.manifest() != listed {
                    return Err(MANIFEST_MISMATCH.because("the manifest in the module is not the index's"));
                }
                Ok(package)
            }
        };
        check().map_err(|error| error.about(format!("{} {}", offer.id(), release.heading.version)))
    }

    pub fn manifest(&self) -> &Manifest {
        &self.file.manifest
    }
}

pub fn check_digest(bytes: &[u8], expected: &str) -> Result<()> {
    match sha256_hex(bytes) {
        actual if actual == expected => Ok(()),
        actual => {
            Err(DIGEST_MISMATCH.because(format!("its SHA-256 is {actual}, and should be {expected:?}")))
        }
    }
}
