//! Files that survive a kill, and two commands at once.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use ccl_error::{AtPath, Error, Problem, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{DOWNLOAD_TOO_LARGE, FILE_DAMAGED, FORMAT_TOO_NEW};

/// The version of every JSON format that is written with this crate.
pub const FORMAT_VERSION: u64 = 1;
const MAX_STATE_BYTES: u64 = 16 << 20;

/// Who may read a file or a folder that is created.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    Owner,
    /// Any user may read the files. A web server, for example, may run as another user.
    Anyone,
}

/// An exclusive lock on a folder's files. It is held until it is dropped or the process ends.
pub struct WriteLock {
    _lock: File,
    readers: Readers,
}

impl WriteLock {
    pub fn acquire(lock: &Path, readers: Readers) -> Result<Self> {
        lock.parent().map_or(Ok(()), |folder| create_folder(folder, readers))?;
        let file = File::options().create(true).truncate(false).write(true).open(lock).at(lock)?;
        file.lock().at(lock)?;
        Ok(Self { _lock: file, readers })
    }

    /// Replaces a file atomically. Nobody else writes meanwhile, so the temporary file can have a fixed
    /// name, and one that a killed command left is overwritten.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        path.parent().map_or(Ok(()), |folder| create_folder(folder, self.readers))?;
        let unfinished = path.with_added_extension("partial");
        write_synced(&unfinished, bytes, self.readers)?;
        fs::rename(&unfinished, path).at(path)
    }

    pub fn write_json(&self, path: &Path, contents: &impl Serialize) -> Result<()> {
        #[derive(Serialize)]
        struct Versioned<T> {
            version: u64,
            #[serde(flatten)]
            contents: T,
        }
        let json = serde_json::to_string_pretty(&Versioned { version: FORMAT_VERSION, contents }).at(path)?;
        self.write(path, (json + "\n").as_bytes())
    }
}

pub fn write_synced(path: &Path, bytes: &[u8], readers: Readers) -> Result<()> {
    let mut options = File::options();
    if readers == Readers::Owner {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut file = options.write(true).create(true).truncate(true).open(path).at(path)?;
    file.write_all(bytes).and_then(|()| file.sync_all()).at(path)
}

pub fn create_folder(path: &Path, readers: Readers) -> Result<()> {
    let mut folder = fs::DirBuilder::new();
    if readers == Readers::Owner {
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    }
    folder.recursive(true).create(path).at(path)
}

pub fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !path.metadata().at(path)?.is_file() {
        return Err(io::Error::other("it is not a file")).at(path);
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes)).at(path)?;
    if bytes.len() as u64 > max_bytes {
        return Err(too_large(max_bytes).about(path.display()));
    }
    Ok(bytes)
}

pub fn too_large(max_bytes: u64) -> Error {
    DOWNLOAD_TOO_LARGE.because(format!("it is larger than the limit of {}", indicatif::HumanBytes(max_bytes)))
}

/// What [`WriteLock::write_json`] wrote, or the default if it never has.
pub fn read_json<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if !path.try_exists().at(path)? {
        return Ok(T::default());
    }
    parse_versioned(&read(path, MAX_STATE_BYTES)?, &FILE_DAMAGED).map_err(|error| error.about(path.display()))
}

/// Parses JSON that has a `version`. It reads the version first, since a later format may look damaged to
/// this one.
pub fn parse_versioned<'json, T: Deserialize<'json>>(json: &'json [u8], damaged: &Problem) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    match parse::<Versioned>(json, damaged)?.version {
        ..=FORMAT_VERSION => parse(json, damaged),
        version => Err(FORMAT_TOO_NEW
            .because(format!("it has format version {version}, and this ccl reads up to {FORMAT_VERSION}"))),
    }
}

pub fn parse<'json, T: Deserialize<'json>>(json: &'json [u8], damaged: &Problem) -> Result<T> {
    serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json))
        .map_err(|error| damaged.because(format!("it is malformed: {error}")))
}
