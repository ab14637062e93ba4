//! A skill's folder on disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use ccl_error::{AtPath, Result};
use ccl_files::InnerPath;
use ccl_files::disk::{self, Readers, WriteLock};
use walkdir::WalkDir;

use super::bundle::{self, Bundle, Files, MAX_BUNDLE_BYTES, MAX_FILES};

/// The macOS Finder leaves this file in any folder that it opens.
const FINDER_FILE: &str = ".DS_Store";

/// A skill's folder, locked so that only one command changes it at a time, from any workspace.
pub struct SkillFolder<'a> {
    path: &'a Path,
    _lock: WriteLock,
}

impl<'a> SkillFolder<'a> {
    pub fn lock(path: &'a Path) -> Result<Self> {
        let folder =
            Self { path, _lock: WriteLock::acquire(&path.with_file_name(".ccl-lock"), Readers::Anyone)? };
        // Where the swap takes two renames, a kill between them leaves only the old copy. It is put back.
        if !folder.exists() && exists(&folder.beside("old")) {
            fs::rename(folder.beside("old"), path).at(path)?;
        }
        ["new", "old"].into_iter().try_for_each(|purpose| remove(&folder.beside(purpose)))?;
        Ok(folder)
    }

    pub fn exists(&self) -> bool {
        exists(self.path)
    }

    /// The hash of what is there, or None if that is not what any bundle could have left.
    pub fn hash(&self) -> Option<String> {
        let (mut files, mut bytes_left) = (Files::new(), MAX_BUNDLE_BYTES);
        for entry in WalkDir::new(self.path) {
            let entry = entry.ok()?;
            if entry.path().is_dir() && (entry.depth() == 0 || !entry.path_is_symlink())
                || entry.file_name() == FINDER_FILE
            {
                continue;
            }
            let inner =
                entry.path().strip_prefix(self.path).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
            let bytes = disk::read(entry.path(), bytes_left).ok().filter(|_| files.len() < MAX_FILES)?;
            bytes_left -= bytes.len() as u64;
            files.insert(InnerPath::new(&inner).ok()?, bytes.into());
        }
        Some(bundle::hash(&files))
    }

    /// Copies it to a new place in `backups`.
    pub fn back_up(&self, backups: &Path) -> Result<PathBuf> {
        disk::create_folder(backups, Readers::Owner)?;
        let name = self.path.file_name().unwrap_or_default().display();
        let mut places = (1_u32..).map(|number| backups.join(format!("{name}-{number}")));
        let backup = places.find(|place| !exists(place)).expect("the numbers outlast any disk");
        for entry in WalkDir::new(self.path) {
            let entry = entry.at(self.path)?;
            let copy = if entry.depth() == 0 {
                backup.clone()
            } else {
                backup.join(entry.path().strip_prefix(self.path).expect("it was found inside"))
            };
            let copied = match entry.file_type() {
                kind if kind.is_dir() || (entry.depth() == 0 && self.path.is_dir()) => fs::create_dir(&copy),
                kind if kind.is_file() => fs::copy(entry.path(), &copy).map(drop),
                #[cfg(unix)]
                kind if kind.is_symlink() => {
                    fs::read_link(entry.path()).and_then(|target| std::os::unix::fs::symlink(target, &copy))
                }
                _ => Err(io::Error::other("it cannot be backed up, so move it away")),
            };
            copied.at(entry.path())?;
        }
        Ok(backup)
    }

    pub fn replace(&self, bundle: &Bundle) -> Result<()> {
        let new = self.beside("new");
        for (path, bytes) in &bundle.files {
            let file = path.inside(&new);
            file.parent().map_or(Ok(()), |folder| disk::create_folder(folder, Readers::Anyone))?;
            disk::write_synced(&file, bytes, Readers::Anyone)?;
        }
        if exchange(&new, self.path) {
            return remove(&new);
        }
        if self.exists() {
            fs::rename(self.path, self.beside("old")).at(self.path)?;
        }
        fs::rename(&new, self.path).at(self.path)?;
        remove(&self.beside("old"))
    }

    /// Removes the folder. It is renamed first, so that a host sees all of it or none.
    pub fn remove(&self) -> Result<()> {
        if self.exists() {
            fs::rename(self.path, self.beside("new")).at(self.path)?;
        }
        remove(&self.beside("new"))
    }

    fn beside(&self, purpose: &str) -> PathBuf {
        self.path
            .with_file_name(format!(".{}.ccl-{purpose}", self.path.file_name().unwrap_or_default().display()))
    }
}

/// Swaps two folders in one step, if both are there and the disk can.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Removes a file, a folder or a link, but never a link's target.
fn remove(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => fs::remove_file(path).at(path),
        Ok(_) => fs::remove_dir_all(path).at(path),
        Err(_) => Ok(()),
    }
}
