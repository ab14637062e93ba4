//! Listing, rolling back and removing what is installed. None needs an index or the network.

use ccl_error::Result;
use ccl_game::Name;
use ccl_hub::{Slot, Store};
use ccl_manifest::{Kind, ModuleId, Unusable};
use semver::Version;
use serde::Serialize;

use super::read_loadout;
use super::shown::{InstalledModule, LoadoutChange};
use crate::account;
use crate::modules::{Modules, switches};
use crate::workspace::Context;

#[derive(Debug, Serialize)]
pub struct LoadoutList {
    pub modules: Vec<LoadoutEntry>,
}

#[derive(Debug, Serialize)]
pub struct LoadoutEntry {
    #[serde(flatten)]
    pub module: InstalledModule,
    pub enabled: bool,
    pub rollback_version: Option<Version>,
    pub unusable: Option<Unusable>,
}

#[derive(Debug, Serialize)]
pub struct Uninstalled {
    pub id: ModuleId,
    pub version: Version,
    /// The Triggers that started it, which are now off.
    pub bound_triggers: Vec<ModuleId>,
    /// The roles whose fallback it was, which now have the default.
    pub fallback_roles: Vec<Name>,
}

pub fn list(context: &Context) -> Result<LoadoutList> {
    let (loadout, modules) = (read_loadout(context)?, Modules::discover(context)?);
    let entries = loadout.modules.into_iter().map(|(id, slot)| entry(&modules, id, slot));
    Ok(LoadoutList { modules: entries.collect::<Result<_>>()? })
}

fn entry(modules: &Modules, id: ModuleId, Slot { mut current, previous }: Slot) -> Result<LoadoutEntry> {
    let entry = modules.catalog.get(&id);
    // A starter is whichever this ccl has built in, and not the one that was installed.
    if let Some(starter) = entry.filter(|_| current.is_starter()) {
        current.version = starter.manifest().version.clone();
        current.sha256 = starter.file.contents()?.sha256;
        current.behavior = starter.manifest().trigger.as_ref().map(|binding| binding.behavior.clone());
    }
    let unreadable = modules.catalog.unusable().iter().find(|it| it.id.as_ref() == Some(&id)).cloned();
    let unfit = || entry.and_then(|entry| modules.terms(entry).err()).map(|why| *why);
    Ok(LoadoutEntry {
        enabled: entry.is_some_and(|entry| modules.is_enabled(entry)),
        rollback_version: previous.map(|previous| previous.version),
        unusable: unreadable.or_else(unfit),
        module: InstalledModule::new(id, current),
    })
}

pub fn rollback(context: &Context, name: &str) -> Result<LoadoutChange> {
    let account = account::in_use(context)?;
    LoadoutChange::new(context, &account, Store::new(account.folder()).rollback(name)?)
}

/// Whatever was bound to it is undone, so that another module cannot inherit that with the id. The
/// settings go first: a kill between the two steps then leaves something to uninstall again.
pub fn uninstall(context: &Context, name: &str) -> Result<Uninstalled> {
    let account = account::in_use(context)?;
    let store = Store::new(account.folder());
    let id = store.loadout()?.find(name)?.0.clone();
    let modules = Modules::listed(context, Some(&account))?;
    let triggers = modules.catalog.of_kind(Kind::Trigger).map(|entry| entry.manifest());
    let bound = triggers.filter(|it| it.trigger.as_ref().is_some_and(|binding| binding.behavior == id));
    let mut roles = Vec::new();
    switches::save(&account, |settings| {
        settings.enabled_triggers.retain(|trigger, agreed| *trigger != id && agreed.behavior != id);
        settings.disabled.remove(&id);
        settings.inputs.remove(&id);
        let fallbacks = settings.fallbacks.extract_if(.., |_, fallback| fallback.as_ref() == Some(&id));
        roles.extend(fallbacks.map(|(role, _)| role));
        Ok(())
    })?;
    Ok(Uninstalled {
        version: store.uninstall(&id)?.version,
        bound_triggers: bound.map(|trigger| trigger.id.clone()).collect(),
        fallback_roles: roles,
        id,
    })
}
