//! `installed`, `rollback` and `uninstall`, which need no index and no network.

use ccl_hub::{Slot, Store};
use ccl_manifest::{Kind, ModuleId};
use serde_json::{Value, json};

use super::{browse, install, shown};
use crate::commands::switches;
use crate::context::Context;
use crate::error::Result;
use crate::lobby;
use crate::modules::Modules;

pub fn installed(context: &Context) -> Result<Value> {
    let (loadout, modules) = (browse::loadout(context)?, Modules::discover(context)?);
    let describe = |(id, slot): (&ModuleId, &Slot)| {
        let (entry, mut installed) = (modules.catalog.get(id), slot.current.clone());
        if let Some(starter) = entry.filter(|_| installed.is_starter()) {
            installed.version = starter.manifest().version.clone();
            installed.sha256 = starter.file.contents()?.sha256;
            installed.behavior = starter.manifest().trigger.as_ref().map(|binding| binding.behavior.clone());
        }
        let mut shown = shown::installed(id, &installed);
        shown["enabled"] = entry.is_some_and(|entry| modules.is_enabled(entry)).into();
        shown["rollback_version"] = json!(slot.previous.as_ref().map(|previous| &previous.version));
        let broken = modules.catalog.unusable().iter().find(|it| it.id.as_ref() == Some(id));
        shown["unusable"] = json!(broken.cloned().or_else(|| Some(*modules.terms(entry?).err()?)));
        Ok(shown)
    };
    Ok(json!({"modules": loadout.modules.iter().map(describe).collect::<Result<Value>>()?}))
}

pub fn rollback(context: &Context, name: &str) -> Result<Value> {
    let account = lobby::account(context)?;
    install::described(context, &account, &Store::new(account.folder()).rollback(name)?)
}

/// Whatever was bound to it is undone, so that another module cannot inherit that with the id. The
/// settings go first: a kill between the two steps then leaves something to uninstall again.
pub fn uninstall(context: &Context, name: &str) -> Result<Value> {
    let account = lobby::account(context)?;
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
    Ok(json!({
        "id": id,
        "version": store.uninstall(&id)?.version,
        "bound_triggers": Vec::from_iter(bound.map(|trigger| &trigger.id)),
        "fallback_roles": roles,
    }))
}
