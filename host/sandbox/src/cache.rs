//! Native code, kept by the digest of its module. An entry is the code and then a checksum.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use wasmtime::Engine;

const CHECKSUM_BYTES: usize = 32;
/// The cache needs a limit, because each save under `module dev` adds up to 1 MB.
const MAX_BYTES: u64 = 1 << 30;

pub(crate) struct Cache {
    folder: PathBuf,
    /// Differs between versions and settings of Wasmtime, so that two builds of ccl can share a folder.
    engine_hash: u64,
}

impl Cache {
    pub fn new(folder: PathBuf, engine: &Engine) -> Self {
        let mut hasher = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut hasher);
        Self { folder, engine_hash: hasher.finish() }
    }

    /// None if there is no entry, or it is not exactly what was written for this module.
    pub fn get(&self, sha256: &str) -> Option<Vec<u8>> {
        let mut native = fs::read(self.path(sha256)).ok()?;
        let native_bytes = native.len().checked_sub(CHECKSUM_BYTES)?;
        let stored_checksum = native.split_off(native_bytes);
        (stored_checksum == checksum(sha256, &native)).then_some(native)
    }

    pub fn put(&self, sha256: &str, native: &[u8]) -> io::Result<()> {
        let mut folder = fs::DirBuilder::new();
        // Whoever can write here can run native code as this user.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(native)?;
        file.write_all(&checksum(sha256, native))?;
        file.persist(self.path(sha256))?;
        self.remove_oldest(MAX_BYTES)
    }

    /// Keeps the newest entries until they fill `max_bytes`, so the newest of all always stays.
    fn remove_oldest(&self, max_bytes: u64) -> io::Result<()> {
        let mut entries: Vec<_> = fs::read_dir(&self.folder)?.flatten().filter_map(EntryFile::read).collect();
        entries.sort();
        let mut newer_bytes = 0;
        for entry in entries.into_iter().rev() {
            if newer_bytes >= max_bytes {
                fs::remove_file(entry.path)?;
            }
            newer_bytes += entry.bytes;
        }
        Ok(())
    }

    fn path(&self, sha256: &str) -> PathBuf {
        self.folder.join(format!("{sha256}-{:016x}.cwasm", self.engine_hash))
    }
}

/// Deletes every entry in the cache's folder, and gives their size.
pub fn clear_cache(folder: &std::path::Path) -> io::Result<u64> {
    let entries = fs::read_dir(folder)?.flatten().filter_map(EntryFile::read);
    entries.map(|entry| fs::remove_file(entry.path).map(|()| entry.bytes)).sum()
}

/// An entry on disk. Entries sort from the oldest to the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EntryFile {
    modified: SystemTime,
    bytes: u64,
    path: PathBuf,
}

impl EntryFile {
    /// None for a file that is no entry, or that another process has just removed.
    fn read(file: fs::DirEntry) -> Option<Self> {
        let path = file.path();
        if path.extension()? != "cwasm" {
            return None;
        }
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok()?, bytes: metadata.len(), path })
    }
}

fn checksum(sha256: &str, native: &[u8]) -> [u8; CHECKSUM_BYTES] {
    Sha256::new().chain_update(sha256).chain_update(native).finalize().into()
}

#[test]
fn the_oldest_entries_go_and_other_files_stay() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["notes.txt", "old.cwasm", "newer.cwasm", "newest.cwasm"];
    for (secs, name) in (1..).zip(names) {
        let file = fs::File::create(folder.path().join(name)).unwrap();
        file.set_len(10).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(secs)).unwrap();
    }
    Cache { folder: folder.path().into(), engine_hash: 0 }.remove_oldest(20).unwrap();
    assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, true, true]);
}
