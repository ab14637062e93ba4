//! An account's loadout on disk, and the module files that it names by their digests. A file is
//! whole before the loadout names it, and the loadout changes in one rename.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ccl_error::{AtPath, Result};
use ccl_files::disk::{self, Readers, WriteLock};
use ccl_manifest::{MAX_FILE_BYTES, ModuleId};

use crate::discovery::stamp_file;
use crate::error::{MODULE_CHANGED, NOTHING_TO_ROLL_BACK};
use crate::package::{Package, check_digest};
use crate::{Change, Consent, Installed, Loadout, admission};

#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn new(account_folder: &Path) -> Self {
        Self { folder: account_folder.to_owned() }
    }

    pub fn loadout_file(&self) -> PathBuf {
        self.folder.join("loadout.json")
    }

    fn module_folder(&self) -> PathBuf {
        self.folder.join("installed")
    }

    pub fn module_file(&self, installed: &Installed) -> PathBuf {
        self.module_folder().join(format!("{}.wasm", installed.sha256))
    }

    pub fn loadout(&self) -> Result<Loadout> {
        disk::read_json(&self.loadout_file())
    }

    /// The whole of a module's file, if it is still what was installed.
    pub fn read_verified(&self, installed: &Installed) -> Result<Vec<u8>> {
        let bytes = disk::read(&self.module_file(installed), MAX_FILE_BYTES);
        let verified = bytes.and_then(|bytes| check_digest(&bytes, &installed.sha256).map(|()| bytes));
        verified.map_err(|error| {
            MODULE_CHANGED.because(error).about("its file is not the one that was installed")
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut Loadout, &WriteLock) -> Result<T>) -> Result<T> {
        let lock = WriteLock::acquire(&self.folder.join("loadout.lock"), Readers::Owner)?;
        let mut loadout = self.loadout()?;
        let before = loadout.clone();
        let result = change(&mut loadout, &lock)?;
        if loadout != before {
            lock.write_json(&self.loadout_file(), &loadout)?;
        }
        Ok(result)
    }

    pub(crate) fn add(&self, package: &Package, consent: &Consent) -> Result<Change> {
        let (id, now) = (package.manifest().id.clone(), Installed::of(package));
        self.change(|loadout, lock| {
            admission::admit(loadout, &id, &now, consent)?;
            if !package.is_starter && self.read_verified(&now).is_err() {
                lock.write(&self.module_file(&now), &package.file.contents()?.bytes)?;
            }
            let before = loadout.current(&id).cloned();
            loadout.put(&id, now.clone());
            Ok(Change { id, now, before })
        })
    }

    /// Swaps a module with the one that it replaced, which gets back its own grant.
    pub fn rollback(&self, name: &str) -> Result<Change> {
        self.change(|loadout, _| {
            let (id, slot) = loadout.find(name).map(|(id, slot)| (id.clone(), slot.clone()))?;
            let none = || NOTHING_TO_ROLL_BACK.because(format!("{id} has not replaced another version"));
            let now = slot.previous.ok_or_else(none)?;
            self.read_verified(&now).map_err(|error| error.about(format!("{id} {}", now.version)))?;
            let swapped = crate::Slot { current: now.clone(), previous: Some(slot.current.clone()) };
            loadout.modules.insert(id.clone(), swapped);
            Ok(Change { id, now, before: Some(slot.current) })
        })
    }

    /// Removes a module from the loadout. Its files stay until [`Self::prune`], since a game may be using
    /// them.
    pub fn uninstall(&self, id: &ModuleId) -> Result<Installed> {
        self.change(|loadout, _| {
            let removed = loadout.find(id)?.1.current.clone();
            loadout.modules.remove(id);
            Ok(removed)
        })
    }

    /// Removes the files that neither the loadout nor a rollback needs, and counts them.
    pub fn prune(&self) -> Result<usize> {
        let (folder, mut pruned) = (self.module_folder(), 0);
        if !folder.is_dir() {
            return Ok(pruned);
        }
        self.change(|loadout, _| {
            let kept = loadout.modules.values().flat_map(|slot| slot.previous.iter().chain([&slot.current]));
            let needed: BTreeSet<_> = kept.map(|installed| self.module_file(installed)).collect();
            for entry in fs::read_dir(&folder).at(&folder)? {
                let path = entry.at(&folder)?.path();
                let is_ours = path.extension().is_some_and(|it| it == "wasm" || it == "partial");
                let stamp = stamp_file(&path);
                if is_ours && !needed.contains(&path) {
                    pruned += 1;
                    if stamp.exists() {
                        fs::remove_file(&stamp).at(&stamp)?;
                    }
                    fs::remove_file(&path).at(&path)?;
                }
            }
            Ok(pruned)
        })
    }
}
