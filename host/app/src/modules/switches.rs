//! Enabling, disabling and configuring a module of any kind.

use ccl_error::Result;
use ccl_manifest::{Entry, Kind, LookupError, Unusable};
use ccl_owner::Request;
use ccl_owner::errors::is_owner_gone;
use serde::Serialize;
use serde::de::IgnoredAny;

use super::description::MAX_SUMMARY_CHARS;
use super::listing::ListedModule;
use super::settings::{ReflexGrant, Settings};
use super::{Inputs, Modules, complete_inputs};
use crate::account;
use crate::workspace::Context;
use crate::workspace::accounts::Account;

/// A module as a change has left it.
#[derive(Debug, Serialize)]
pub struct ChangedModule {
    #[serde(flatten)]
    pub module: ListedModule,
    pub unusable: Option<Box<Unusable>>,
}

pub fn enable(context: &Context, kind: Kind, name: &str) -> Result<ChangedModule> {
    change(context, kind, name, |modules, entry, settings| {
        let manifest = entry.manifest();
        settings.disabled.remove(&manifest.id);
        if let Some(binding) = &manifest.trigger {
            modules.terms(entry).map_err(|why| LookupError::Unusable { name: name.into(), why })?;
            let actions = modules.catalog.find(&binding.behavior, Some(Kind::Behavior))?.grant.clone();
            let grant = ReflexGrant { behavior: binding.behavior.clone(), actions };
            settings.enabled_triggers.insert(manifest.id.clone(), grant);
        }
        Ok(())
    })
}

pub fn disable(context: &Context, kind: Kind, name: &str) -> Result<ChangedModule> {
    change(context, kind, name, |_, entry, settings| {
        let id = &entry.manifest().id;
        match kind {
            Kind::Trigger => drop(settings.enabled_triggers.remove(id)),
            _ => drop(settings.disabled.insert(id.clone())),
        }
        Ok(())
    })
}

/// Sets a Perception's or a Trigger's inputs. With `reset`, those that were set before are forgotten.
pub fn configure(
    context: &Context,
    kind: Kind,
    name: &str,
    inputs: &Inputs,
    reset: bool,
) -> Result<ChangedModule> {
    change(context, kind, name, |_, entry, settings| {
        let manifest = entry.manifest();
        let earlier = settings.inputs.remove(&manifest.id).unwrap_or_default();
        let mut chosen = if reset { Default::default() } else { earlier };
        chosen.extend(inputs.read(manifest)?);
        complete_inputs(manifest, chosen.clone())?;
        settings.inputs.insert(manifest.id.clone(), chosen);
        Ok(())
    })
}

fn change(
    context: &Context,
    kind: Kind,
    name: &str,
    change: impl FnOnce(&Modules, &Entry, &mut Settings) -> Result<()>,
) -> Result<ChangedModule> {
    let account = account::in_use(context)?;
    let mut modules = Modules::of(context, Some(&account))?;
    let entry = modules.catalog.find(name, Some(kind))?.clone();
    modules.settings = save(&account, |settings| change(&modules, &entry, settings))?;
    let module = ListedModule::new(&modules, &entry, MAX_SUMMARY_CHARS);
    Ok(ChangedModule { module, unusable: modules.terms(&entry).err() })
}

/// Saves a change to the settings, and has a running Owner take it up.
pub(crate) fn save(account: &Account, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<Settings> {
    let settings =
        Settings::change(&account.settings_file(), |settings| change(settings).map(|()| settings.clone()))?;
    match account.owner()?.map(|owner| owner.ask::<IgnoredAny>(&Request::Reload)) {
        // The next Owner reads the settings when it starts.
        Some(Err(error)) if !is_owner_gone(&error) => {
            Err(error.about("it is saved, but the running Owner has not taken it up"))
        }
        _ => Ok(settings),
    }
}
