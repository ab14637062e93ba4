//! The skills that a workspace has installed, wherever they are.

use std::path::{Path, PathBuf};

use ccl_error::Result;
use ccl_files::disk::{self, Readers, WriteLock};
use serde::{Deserialize, Serialize};
use url::Url;

use super::Bundle;
use super::folder::SkillFolder;
use super::remote::{Download, RemoteBundle};
use crate::{BUNDLE_INVALID, SKILL_FOLDER_TAKEN};

pub struct InstalledSkills<'a> {
    folder: PathBuf,
    check_may_replace: &'a dyn Fn() -> Result<()>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    BuiltIn,
    Url(Url),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub bundle_name: String,
    pub path: PathBuf,
    pub origin: Origin,
    pub installed_bundle_version: String,
    pub installed_bundle_hash: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Records {
    skills: Vec<Record>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum InstallStatus {
    Installed,
    Unchanged,
    Updated,
    Repaired,
    Removed,
}

#[derive(Debug)]
pub struct Report {
    pub record: Record,
    pub status: InstallStatus,
    /// Where the old copy was backed up, if it had been edited.
    pub backup: Option<PathBuf>,
}

/// A bundle that is downloaded only once some folder needs it.
struct LazyBundle<'a> {
    record: Record,
    get: Box<dyn FnMut() -> Result<Bundle> + 'a>,
}

impl<'a> InstalledSkills<'a> {
    /// Keeps its records and backups in `state_folder`. `check_may_replace` is called before a folder that
    /// an agent may be using is replaced, and fails during a game.
    pub fn new(state_folder: &Path, check_may_replace: &'a dyn Fn() -> Result<()>) -> Self {
        Self { folder: state_folder.to_owned(), check_may_replace }
    }

    pub fn records(&self) -> Result<Vec<Record>> {
        Ok(disk::read_json::<Records>(&self.folder.join("skills.json"))?.skills)
    }

    /// Installs or repairs the origin's bundles in each of the hosts' skills folders.
    pub fn install(&self, origin: &Origin, hosts: &[PathBuf], download: &Download) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        for mut lazy in LazyBundle::all_of(origin, download)? {
            for host in hosts {
                reports.push(self.place(&host.join(&lazy.record.bundle_name), &mut lazy)?);
            }
        }
        Ok(reports)
    }

    /// Installs a skill again if its bundle has changed. Until then an edited copy stays, and one that
    /// the user has deleted stays away.
    pub fn refresh(&self, record: &Record, download: &Download) -> Result<Option<Report>> {
        if !record.path.is_dir() {
            return Ok(None);
        }
        let mut bundles = LazyBundle::all_of(&record.origin, download)?.into_iter();
        let Some(mut lazy) = bundles.find(|lazy| lazy.record.bundle_name == record.bundle_name) else {
            return Err(BUNDLE_INVALID.because("its URL now has a bundle of another name"));
        };
        let is_stale = lazy.record.installed_bundle_hash != record.installed_bundle_hash;
        is_stale.then(|| self.place(&record.path, &mut lazy)).transpose()
    }

    pub fn uninstall(&self, record: Record) -> Result<Report> {
        self.change(&record.path.clone(), |slot| {
            let mut backup = None;
            if record.path.parent().is_some_and(Path::is_dir) {
                let folder = SkillFolder::lock(&record.path)?;
                backup = self.back_up_if_edited(&folder, Some(&record))?;
                folder.remove()?;
            }
            *slot = None;
            Ok(Report { record, status: InstallStatus::Removed, backup })
        })
    }

    fn place(&self, path: &Path, lazy: &mut LazyBundle) -> Result<Report> {
        let record = Record { path: path.to_owned(), ..lazy.record.clone() };
        self.change(path, |slot| {
            let folder = SkillFolder::lock(path)?;
            let status = match slot {
                _ if folder.hash().as_ref() == Some(&record.installed_bundle_hash) => {
                    InstallStatus::Unchanged
                }
                Some(old) if old.installed_bundle_hash == record.installed_bundle_hash => {
                    InstallStatus::Repaired
                }
                Some(_) => InstallStatus::Updated,
                // A server chooses this name, and must not use it to replace someone else's skill.
                None if folder.exists() && record.origin != Origin::BuiltIn => {
                    let message = format!("{} is there already, and ccl did not install it", path.display());
                    return Err(SKILL_FOLDER_TAKEN.because(message));
                }
                None => InstallStatus::Installed,
            };
            let mut backup = None;
            if status != InstallStatus::Unchanged {
                let bundle = (lazy.get)()?;
                if folder.exists() {
                    (self.check_may_replace)()?;
                }
                backup = self.back_up_if_edited(&folder, slot.as_ref())?;
                folder.replace(&bundle)?;
            } else if slot.is_none() && record.origin != Origin::BuiltIn {
                // The folder may be the user's own, and the server's next update would replace it without a
                // backup.
                backup = self.back_up_if_edited(&folder, None)?;
            }
            *slot = Some(record.clone());
            Ok(Report { record, status, backup })
        })
    }

    fn back_up_if_edited(&self, folder: &SkillFolder, record: Option<&Record>) -> Result<Option<PathBuf>> {
        let is_unedited = record.is_some_and(|it| folder.hash().as_ref() == Some(&it.installed_bundle_hash));
        (folder.exists() && !is_unedited)
            .then(|| folder.back_up(&self.folder.join("skill-backups")))
            .transpose()
    }

    /// The record of the skill at `path` is written after its folder has changed.
    fn change(
        &self,
        path: &Path,
        change: impl FnOnce(&mut Option<Record>) -> Result<Report>,
    ) -> Result<Report> {
        let lock = WriteLock::acquire(&self.folder.join("skills.lock"), Readers::Owner)?;
        let (mut at_path, mut skills): (Vec<_>, Vec<_>) =
            self.records()?.into_iter().partition(|it| it.path == path);
        let mut slot = at_path.pop();
        let report = change(&mut slot)?;
        skills.extend(slot);
        lock.write_json(&self.folder.join("skills.json"), &Records { skills })?;
        Ok(report)
    }
}

impl<'a> LazyBundle<'a> {
    fn all_of(origin: &Origin, download: &'a Download) -> Result<Vec<Self>> {
        let record = |name: &str, version: &str, hash: &str| Record {
            bundle_name: name.to_owned(),
            path: PathBuf::new(),
            origin: origin.clone(),
            installed_bundle_version: version.to_owned(),
            installed_bundle_hash: hash.to_owned(),
        };
        Ok(match origin {
            Origin::BuiltIn => {
                let lazy = |bundle: Bundle| Self {
                    record: record(&bundle.name, &bundle.version, &bundle.hash),
                    get: Box::new(move || Ok(bundle.clone())),
                };
                vec![lazy(Bundle::play_skill()), lazy(Bundle::author_skill())]
            }
            Origin::Url(url) => {
                let remote = RemoteBundle::fetch(url, download)?;
                let mut downloaded = None;
                let record = record(&remote.name, &remote.version, &remote.hash);
                let get = move || downloaded.get_or_insert_with(|| remote.download(download)).clone();
                vec![Self { record, get: Box::new(get) }]
            }
        })
    }
}
