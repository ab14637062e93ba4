//! `enable`, `disable` and `configure`, which the three kinds share.

use ccl_manifest::{Entry, Kind, LookupError};
use ccl_owner::{Failure, Request};
use serde_json::{Value, json};

use super::listing::{Named, describe};
use crate::account::Account;
use crate::context::Context;
use crate::error::Result;
use crate::inputs::{self, InputArgs};
use crate::lobby;
use crate::modules::Modules;
use crate::output::Printed;
use crate::settings::{ReflexGrant, Settings};

#[derive(clap::Args)]
pub struct Configure {
    #[command(flatten)]
    module: Named,
    #[command(flatten)]
    inputs: InputArgs,
    /// Forget the inputs that were set before
    #[arg(long)]
    reset: bool,
}

pub fn enable(context: &Context, kind: Kind, name: &str) -> Result<Printed> {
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

pub fn disable(context: &Context, kind: Kind, name: &str) -> Result<Printed> {
    change(context, kind, name, |_, entry, settings| {
        let id = &entry.manifest().id;
        match kind {
            Kind::Trigger => drop(settings.enabled_triggers.remove(id)),
            _ => drop(settings.disabled.insert(id.clone())),
        }
        Ok(())
    })
}

impl Configure {
    pub fn run(self, context: &Context, kind: Kind) -> Result<Printed> {
        change(context, kind, &self.module.id, |_, entry, settings| {
            let manifest = entry.manifest();
            let mut chosen = settings.inputs.remove(&manifest.id).filter(|_| !self.reset).unwrap_or_default();
            chosen.extend(self.inputs.read(manifest)?);
            inputs::complete(manifest, chosen.clone())?;
            settings.inputs.insert(manifest.id.clone(), chosen);
            Ok(())
        })
    }
}

fn change(
    context: &Context,
    kind: Kind,
    name: &str,
    change: impl FnOnce(&Modules, &Entry, &mut Settings) -> Result<()>,
) -> Result<Printed> {
    let account = lobby::account(context)?;
    let mut modules = Modules::of(context, Some(&account))?;
    let entry = modules.catalog.find(name, Some(kind))?.clone();
    modules.settings = save(&account, |settings| change(&modules, &entry, settings))?;
    let mut described = describe(&modules, &entry);
    described["unusable"] = json!(modules.terms(&entry).err());
    Ok(Printed::json(described))
}

/// Saves a change to the settings, and has a running Owner take it up.
pub fn save(account: &Account, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<Settings> {
    let settings =
        Settings::change(&account.settings_file(), |settings| change(settings).map(|()| settings.clone()))?;
    match account.owner()?.map(|owner| owner.ask::<Value>(&Request::Reload)) {
        // The next Owner reads the settings when it starts.
        Some(Err(failure)) if ![Failure::NOT_RUNNING, Failure::LOST].contains(&failure.code.as_str()) => {
            Err(crate::error::CliError::from(failure)
                .about("it is saved, but the running Owner has not taken it up"))
        }
        _ => Ok(settings),
    }
}
