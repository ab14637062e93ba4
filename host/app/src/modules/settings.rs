//! What a player has chosen about their modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ccl_error::Result;
use ccl_game::Name;
use ccl_game::event::Fields;
use ccl_manifest::{Grant, ModuleId};
use ccl_runtime::Policy;
use serde::{Deserialize, Serialize};

use crate::workspace::files;

const VERSION: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Behaviors and Perceptions are on unless they are here.
    pub disabled: BTreeSet<ModuleId>,
    /// Triggers are off unless they are here.
    pub enabled_triggers: BTreeMap<ModuleId, ReflexGrant>,
    pub inputs: BTreeMap<ModuleId, Fields>,
    pub idle_ms: Option<u32>,
    /// By role. None is no fallback, and a role that is absent has the default.
    pub fallbacks: BTreeMap<Name, Option<ModuleId>>,
}

/// What the player agreed to when they enabled a Trigger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReflexGrant {
    pub behavior: ModuleId,
    pub actions: Grant,
}

impl Settings {
    pub fn read(file: &Path) -> Result<Self> {
        Ok(files::read_versioned(file, VERSION)?.unwrap_or_default())
    }

    /// Under a lock, so that two commands at once both count.
    pub fn change<T>(file: &Path, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let _lock = files::lock(&file.with_extension("lock"))?;
        let mut settings = Self::read(file)?;
        let result = change(&mut settings)?;
        files::write_versioned(file, VERSION, &settings)?;
        Ok(result)
    }

    pub fn policy(&self) -> Policy {
        let idle_ms = self.idle_ms.unwrap_or(Policy::DEFAULT_IDLE_MS);
        Policy { idle_ms, fallback_by_role: self.fallbacks.clone(), ..Policy::default() }
    }
}
