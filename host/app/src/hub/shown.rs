//! How the Hub's use cases show an installed module.

use ccl_error::Result;
use ccl_hub::{Change, Installed};
use ccl_manifest::{Grant, Kind, ModuleId};
use semver::Version;
use serde::Serialize;

use crate::modules::Modules;
use crate::workspace::Context;
use crate::workspace::accounts::Account;

#[derive(Debug, Serialize)]
pub struct InstalledModule {
    pub id: ModuleId,
    pub signature: Signature,
    #[serde(flatten)]
    pub terms: Installed,
    /// What it may do, as a sentence.
    pub may: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Signature {
    Verified,
    BuiltIn,
    Unsigned,
}

/// What an install, an update or a rollback has done.
#[derive(Debug, Serialize)]
pub struct LoadoutChange {
    #[serde(flatten)]
    pub module: InstalledModule,
    pub changed: bool,
    pub replaced_version: Option<Version>,
    pub enabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub what_to_do_next: Option<&'static str>,
}

impl InstalledModule {
    pub(super) fn new(id: ModuleId, terms: Installed) -> Self {
        let signature = match &terms.publisher_key {
            Some(_) => Signature::Verified,
            None if terms.is_starter() => Signature::BuiltIn,
            None => Signature::Unsigned,
        };
        Self { id, signature, may: may(terms.kind, &terms.actions, terms.behavior.as_ref()), terms }
    }
}

impl LoadoutChange {
    pub(super) fn new(
        context: &Context,
        account: &Account,
        Change { id, now, before }: Change,
    ) -> Result<Self> {
        let modules = Modules::listed(context, Some(account))?;
        let enabled = modules.catalog.get(&id).is_some_and(|entry| modules.is_enabled(entry));
        let changed = before.as_ref() != Some(&now);
        let needs_enabling = now.kind == Kind::Trigger && !enabled;
        Ok(Self {
            changed,
            replaced_version: before.filter(|_| changed).map(|before| before.version),
            enabled,
            what_to_do_next: needs_enabling.then_some("It is off until you run `ccl trigger enable ID`."),
            module: InstalledModule::new(id, now),
        })
    }
}

pub(super) fn may(kind: Kind, actions: &Grant, behavior: Option<&ModuleId>) -> String {
    let actions: Vec<_> = actions.iter().map(|action| action.id()).collect();
    let does = match (kind, behavior) {
        (_, Some(behavior)) => format!("start {behavior} as a reflex, once you enable it"),
        (Kind::Perception, _) => "tell you of what it sees, and take no Action".to_owned(),
        _ if actions.is_empty() => "take no Action".to_owned(),
        _ => format!("take only these Actions: {}", actions.join(", ")),
    };
    format!("It may see what you see in a game, and {does}. It has no files, network or environment.")
}
