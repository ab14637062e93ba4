use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::{MAX_FILE_BYTES, Manifest, ManifestError, section};

/// A module whose manifest has been read, and whose code has not.
#[derive(Clone, Debug)]
pub struct ModuleFile {
    pub manifest: Arc<Manifest>,
    location: Location,
}

#[derive(Clone, Debug)]
enum Location {
    Disk(PathBuf),
    Memory(Arc<Cow<'static, [u8]>>),
}

/// A module's bytes, known to hold its manifest.
#[derive(Debug)]
pub struct Contents<'file> {
    pub bytes: Cow<'file, [u8]>,
    pub sha256: String,
}

impl ModuleFile {
    pub fn open(path: &Path) -> Result<Self, ManifestError> {
        let metadata = path.metadata()?;
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file").into());
        }
        let manifest = section::read(File::open(path)?, metadata.len())?;
        Ok(Self { manifest: Arc::new(manifest), location: Location::Disk(path.to_owned()) })
    }

    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, ManifestError> {
        let bytes = bytes.into();
        let manifest = section::read(Cursor::new(&bytes), bytes.len() as u64)?;
        Ok(Self { manifest: Arc::new(manifest), location: Location::Memory(Arc::new(bytes)) })
    }

    /// The same code with another manifest.
    pub fn with_manifest(&self, manifest: &Manifest) -> Result<Self, ManifestError> {
        Self::from_bytes(section::embed(&self.contents()?.bytes, manifest)?)
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.location {
            Location::Disk(path) => Some(path),
            Location::Memory(_) => None,
        }
    }

    pub fn contents(&self) -> Result<Contents<'_>, ManifestError> {
        let bytes = match &self.location {
            Location::Memory(bytes) => Cow::Borrowed(&bytes[..]),
            Location::Disk(path) => {
                let mut bytes = Vec::new();
                File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
                // The file may have been replaced since its manifest was shown and its Actions granted.
                let manifest_now = section::read(Cursor::new(&bytes), bytes.len() as u64)?;
                if manifest_now != *self.manifest {
                    return Err(ManifestError::Changed);
                }
                Cow::Owned(bytes)
            }
        };
        Ok(Contents { sha256: sha256_hex(&bytes), bytes })
    }
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
