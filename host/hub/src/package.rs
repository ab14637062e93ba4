//! A module's file, with its digest, signature and manifest checked.

use std::path::Path;

use ccl_error::{AtPath, Result};
use ccl_manifest::{MAX_FILE_BYTES, Manifest, ModuleFile, sha256_hex};

use crate::error::{DIGEST_MISMATCH, INDEX_INVALID, MANIFEST_MISMATCH, SIGNATURE_INVALID};
use crate::index::{Body, read_record};
use crate::signing::KeyedSignature;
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
    /// The signature is verified first, so that only the publisher's own bytes are ever parsed.
    fn new(bytes: Vec<u8>, signed: Option<KeyedSignature>, source: String) -> Result<Self> {
        signed.as_ref().map_or(Ok(()), |signed| signed.verify(&bytes))?;
        let (sha256, key) = (sha256_hex(&bytes), signed.map(|signed| signed.key));
        Ok(Self { file: ModuleFile::from_bytes(bytes)?, sha256, key, source, is_starter: false })
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let source = std::path::absolute(path).at(path)?.display().to_string();
        let read = || Self::new(ModuleFile::open(path)?.contents()?.bytes.into_owned(), None, source);
        read().map_err(|error| error.about(path.display()))
    }

    pub fn from_registry(reference: &OciReference, fetcher: &Fetcher) -> Result<Self> {
        let (bytes, signed) = oci::pull(reference, fetcher)?;
        Self::new(bytes, signed, reference.to_string()).map_err(|error| error.about(reference))
    }

    pub fn from_index(offer: &Offer, release: &Release, fetcher: &Fetcher) -> Result<Self> {
        let download = |location: &str| match (location.starts_with(oci::SCHEME), &offer.listed_in) {
            (false, Some(listed_in)) => listed_in.0.read(location, fetcher, MAX_FILE_BYTES),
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
                let signed = KeyedSignature {
                    key: offer.publisher_key()?.ok_or_else(no_key)?,
                    signature: record.signature,
                };
                let bytes = get(&record.location)?;
                check_digest(&bytes, &record.sha256)?;
                let package = Self::new(bytes, Some(signed), offer.source())?;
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
