//! The format of an account's lock file: what is installed, and on what terms.

use std::collections::BTreeMap;

use ccl_error::Result;
use ccl_manifest::{Grant, Kind, ModuleId};
use semver::Version;
use serde::{Deserialize, Serialize};

use crate::error::NOT_INSTALLED;
use crate::hub::only_one_named;
use crate::index::PublisherRecord;
use crate::package::Package;
use crate::{BUILT_IN_SOURCE, PublicKey};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Loadout {
    /// The pinned keys. They outlast their modules.
    pub(crate) publishers: BTreeMap<String, PublisherRecord>,
    pub modules: BTreeMap<ModuleId, Slot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub current: Installed,
    /// What a rollback returns to.
    pub previous: Option<Installed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Installed {
    pub version: Version,
    pub kind: Kind,
    pub sha256: String,
    /// The key that signed it, or `None` if it is unsigned or a starter.
    pub publisher_key: Option<PublicKey>,
    pub source: String,
    /// The grant, which the Runtime enforces.
    pub actions: Grant,
    /// The Behavior that a Trigger is bound to.
    pub behavior: Option<ModuleId>,
}

impl Loadout {
    /// Finds a module by its id, or by a bare name that only one id has.
    pub fn find(&self, name: &str) -> Result<(&ModuleId, &Slot)> {
        let id = only_one_named(name, self.modules.keys())?;
        id.map(|id| (id, &self.modules[id]))
            .ok_or_else(|| NOT_INSTALLED.because(format!("{name:?} is not installed")))
    }

    pub fn current(&self, id: &ModuleId) -> Option<&Installed> {
        self.modules.get(id).map(|slot| &slot.current)
    }

    /// Sets a module's current version. Installing the same bytes again keeps what a rollback returns to.
    pub(crate) fn put(&mut self, id: &ModuleId, current: Installed) {
        if let Some(key) = current.publisher_key.clone() {
            self.publishers.insert(id.publisher().to_owned(), PublisherRecord { key });
        }
        let previous = self.modules.remove(id).and_then(|old| {
            let is_same = old.current.sha256 == current.sha256 || current.is_starter();
            if is_same { old.previous } else { Some(old.current) }
        });
        self.modules.insert(id.clone(), Slot { current, previous });
    }
}

impl Installed {
    pub(crate) fn of(package: &Package) -> Self {
        let manifest = package.manifest();
        Self {
            version: manifest.version.clone(),
            kind: manifest.kind,
            sha256: package.sha256.clone(),
            publisher_key: package.key.clone(),
            source: package.source.clone(),
            actions: manifest.actions.clone(),
            behavior: manifest.trigger.as_ref().map(|binding| binding.behavior.clone()),
        }
    }

    /// A starter has no file: it is whichever the running ccl has built in.
    pub fn is_starter(&self) -> bool {
        self.source == BUILT_IN_SOURCE
    }
}
