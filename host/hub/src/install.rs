//! Installs a module into the loadout, from a name, a file or an OCI reference.

use std::path::PathBuf;
use std::str::FromStr;

use ccl_error::{Error, Result};
use ccl_manifest::{Kind, ModuleFile, ModuleId};
use semver::Version;

use crate::error::{DUPLICATE_ID, MODULE_NOT_FOUND, PUBLISHER_CHANGED, SIGNATURE_REQUIRED};
use crate::hub::refuse_reserved;
use crate::package::{LinkCheck, Package};
use crate::{Consent, Fetcher, Hub, Installed, OciReference, Source, Store, admission, oci};

#[derive(Clone, Debug)]
pub enum Target {
    Listed { name: String, version: Option<Version> },
    File(PathBuf),
    Registry(OciReference),
}

pub struct Installer<'a> {
    pub store: &'a Store,
    pub starters: &'a [ModuleFile],
    pub sources: &'a [Source],
    /// The ids of the player's own modules, which nothing installed may take.
    pub own_ids: &'a [ModuleId],
    pub fetcher: Fetcher,
    pub consent: Consent,
    pub check: LinkCheck<'a>,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub id: ModuleId,
    pub now: Installed,
    pub before: Option<Installed>,
}

impl Installer<'_> {
    /// Installs a module. It also returns the errors of checks that could not be made, and did not stop the
    /// install.
    pub fn install(&self, target: &Target) -> Result<(Change, Vec<Error>)> {
        let mut unchecked = Vec::new();
        let package = match target {
            Target::Listed { name, version } => {
                // A starter's whole id needs no index, and so no network.
                let is_starter = self.starters.iter().any(|file| file.manifest.id.as_str() == name);
                let hub =
                    Hub::open(self.starters, if is_starter { &[] } else { self.sources }, &self.fetcher)?;
                let offer = hub.find(name)?;
                Package::from_index(offer, offer.pick(version.as_ref())?, &self.fetcher)?
            }
            Target::File(path) => self.check_unlisted(Package::from_file(path)?, &mut unchecked)?,
            Target::Registry(reference) => {
                self.check_unlisted(Package::from_registry(reference, &self.fetcher)?, &mut unchecked)?
            }
        };
        Ok((self.commit(&package)?, unchecked))
    }

    /// Takes an index's newer release, if it has one.
    pub fn update(&self, hub: &Hub, id: &ModuleId, current: &Installed) -> Result<Option<Change>> {
        let unlisted = || MODULE_NOT_FOUND.because(format!("no index lists {id}"));
        let offer = hub.get(id).ok_or_else(unlisted)?;
        let release = offer.preferred();
        if !release.is_compatible() || release.heading.version <= current.version {
            return Ok(None);
        }
        self.commit(&Package::from_index(offer, release, &self.fetcher)?).map(Some)
    }

    /// Checks a package from a file or a reference, which must not pass for a module that an index lists.
    /// If it is exactly a listed release, it gets that release's signature.
    fn check_unlisted(&self, package: Package, unchecked: &mut Vec<Error>) -> Result<Package> {
        let id = &package.manifest().id;
        if self.own_ids.contains(id) {
            return Err(DUPLICATE_ID.because(format!("one of your own modules has the id {id}")));
        }
        if id.publisher() == ModuleId::LOCAL && package.key.is_none() {
            return Ok(package);
        }
        refuse_reserved(id)?;
        for source in self.sources {
            let hub = Hub::open(&[], std::slice::from_ref(source), &self.fetcher);
            let Ok(hub) = hub.map_err(|error| unchecked.push(error)) else { continue };
            let Some(offer) = hub.get(id) else {
                // The install would pin this key, and so shut out the publisher whom the index knows.
                if let Some(key) = &package.key
                    && self.consent.accepted_key.as_ref() != Some(key)
                    && let Some(listed) = hub.key_of(id.publisher())?.filter(|listed| listed != key)
                {
                    let message = format!(
                        "{id} is signed with the key {key}, and {source} has {listed} for its publisher"
                    );
                    return Err(PUBLISHER_CHANGED.because(message));
                }
                continue;
            };
            let same = offer.releases.iter().find(|it| it.sha256().is_ok_and(|it| it == package.sha256));
            if let Some(release) = same {
                return Package::of_release(offer, release, |_| {
                    Ok(package.file.contents()?.bytes.into_owned())
                });
            }
            if package.key.is_none() || package.key != offer.publisher_key()? {
                let message =
                    format!("{source} lists a signed {id}, and this lacks that publisher's signature");
                return Err(SIGNATURE_REQUIRED.because(message));
            }
            break;
        }
        Ok(package)
    }

    /// Adds a package to the loadout. Compiling is slow, so it comes after a first check of the loadout,
    /// and outside its lock.
    fn commit(&self, package: &Package) -> Result<Change> {
        let id = &package.manifest().id;
        let now = Installed::of(package);
        // Everyone has the other starters already.
        if package.is_starter && now.kind != Kind::Trigger {
            return Ok(Change { id: id.clone(), before: Some(now.clone()), now });
        }
        admission::admit(&self.store.loadout()?, id, &now, &self.consent)?;
        (self.check)(&package.file).map_err(|error| error.about(id))?;
        self.store.add(package, &self.consent)
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        if text.starts_with(oci::SCHEME) {
            return text.parse().map(Self::Registry);
        }
        if text.contains("://") {
            return Err("a URL is an index, which belongs in `hub.sources`; give a module's id".into());
        }
        if text.to_ascii_lowercase().ends_with(".wasm") {
            return Ok(Self::File(text.into()));
        }
        let (name, version) =
            text.split_once('@').map_or((text, None), |(name, version)| (name, Some(version)));
        let version = version.map(str::parse).transpose();
        let version = version.map_err(|error| format!("the version must be like 1.2.0: {error}"))?;
        Ok(Self::Listed { name: name.to_owned(), version })
    }
}
