//! The folder that `--record` names.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use ccl_error::{AtPath, Result};

use crate::replay;
use crate::text::{counted, quoted};
use crate::workspace::files;

pub(super) struct RecordFolder<'path> {
    path: &'path Path,
    moved: Mutex<Option<Moved>>,
}

/// The recordings of other games that had the same names as this run's.
struct Moved {
    folder: PathBuf,
    count: usize,
}

impl<'path> RecordFolder<'path> {
    pub fn new(path: &'path Path) -> Self {
        Self { path, moved: Mutex::default() }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(replay::file_name(name))
    }

    /// A different recording of that name is moved aside first.
    pub fn write(&self, name: &str, recording: &[u8]) -> Result<()> {
        let file = self.file(name);
        if file.is_file() && !holds(&file, recording).at(&file)? {
            let mut moved = self.moved.lock().unwrap_or_else(PoisonError::into_inner);
            let moved = match &mut *moved {
                Some(moved) => moved,
                none => none.insert(Moved { folder: self.create_subfolder()?, count: 0 }),
            };
            fs::rename(&file, moved.folder.join(replay::file_name(name))).at(&file)?;
            moved.count += 1;
        }
        files::write_shared(&file, recording)
    }

    pub fn into_warning(self) -> Option<String> {
        let Moved { folder, count } = self.moved.into_inner().unwrap_or_else(PoisonError::into_inner)?;
        let recordings = counted(count, "earlier recording");
        Some(format!(
            "{recordings} had the same name as a new one. Find what was replaced in {}.",
            quoted(&folder)
        ))
    }

    /// Creating it claims it, since several shards may share the folder.
    fn create_subfolder(&self) -> Result<PathBuf> {
        let mut number = 1;
        loop {
            let folder = self.path.join(format!("replaced-{number}"));
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                created => return created.at(&folder).map(|()| folder),
            }
        }
    }
}

fn holds(file: &Path, bytes: &[u8]) -> io::Result<bool> {
    Ok(file.metadata()?.len() == bytes.len() as u64 && fs::read(file)? == bytes)
}
