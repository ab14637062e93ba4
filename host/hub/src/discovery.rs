//! A loadout's modules, as entries of a catalog.

use std::fs;
use std::path::{Path, PathBuf};

use ccl_error::{AtPath, Error, Problem, Result};
use ccl_files::{FILE_DAMAGED, FORMAT_TOO_NEW};
use ccl_manifest::{Catalog, Entry, ModuleFile, ModuleId, Origin, Unusable};

use crate::error::{MODULE_CHANGED, MODULE_NOT_FOUND};
use crate::{Installed, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A file is read whole only if it was touched since its digest was last checked.
    Manifests,
    /// Each file is checked and kept in memory, so that what runs later is what was checked.
    Whole,
}

impl Store {
    /// Adds each module with its stored grant, or else the reason why it cannot be used.
    pub fn add_to(&self, catalog: &mut Catalog, starters: &[ModuleFile], reading: Reading) {
        let loadout = match self.loadout() {
            Ok(loadout) => loadout,
            Err(error) => {
                let problem = if error.code == FORMAT_TOO_NEW.code { FORMAT_TOO_NEW } else { FILE_DAMAGED };
                return catalog.add_unusable(unusable(&problem, error, Some(self.loadout_file())));
            }
        };
        for (id, slot) in loadout.modules {
            let installed = slot.current;
            let (file, problem, path) = match installed.is_starter() {
                true => (starter(starters, &id), MODULE_NOT_FOUND, None),
                false => (self.open(&installed, reading), MODULE_CHANGED, Some(self.module_file(&installed))),
            };
            match file {
                Ok(file) => catalog.add(Entry { file, origin: Origin::Installed, grant: installed.actions }),
                Err(error) => {
                    let (id, kind) = (Some(id), Some(installed.kind));
                    catalog.add_unusable(Unusable { id, kind, ..unusable(&problem, error, path) });
                }
            }
        }
    }

    fn open(&self, installed: &Installed, reading: Reading) -> Result<ModuleFile> {
        if reading == Reading::Whole {
            return Ok(ModuleFile::from_bytes(self.read_verified(installed)?)?);
        }
        let path = self.module_file(installed);
        let now = stamp(&path).ok();
        if now.is_none() || fs::read_to_string(stamp_file(&path)).ok() != now {
            self.read_verified(installed)?;
            if let Err(error) = fs::write(stamp_file(&path), now.unwrap_or_default()) {
                tracing::debug!(%error, "a module's digest will be checked again next time");
            }
        }
        Ok(ModuleFile::open(&path)?)
    }
}

fn starter(starters: &[ModuleFile], id: &ModuleId) -> Result<ModuleFile> {
    let gone = || MODULE_NOT_FOUND.because("this ccl does not have it built in");
    starters.iter().find(|file| file.manifest.id == *id).cloned().ok_or_else(gone)
}

fn unusable(problem: &Problem, error: Error, path: Option<PathBuf>) -> Unusable {
    Unusable {
        id: None,
        kind: None,
        path,
        code: problem.code.clone(),
        reason: error.message,
        hint: problem.hint.into(),
    }
}

/// Holds the file's stamp from when its digest was last checked. Losing it costs only time.
pub fn stamp_file(module: &Path) -> PathBuf {
    module.with_added_extension("checked")
}

/// A stamp that changes with any write to the file. On Unix, no program can set the time of a status change
/// back.
fn stamp(path: &Path) -> Result<String> {
    let metadata = path.metadata().at(path)?;
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = metadata.modified().at(path)?;
    Ok(format!("{} {changed:?}", metadata.len()))
}
