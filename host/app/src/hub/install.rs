//! Installing and updating modules.

use ccl_error::{Error, Result};
use ccl_hub::{Change, Consent, Installer, Store, Target};
use ccl_manifest::{Catalog, ModuleId};
use serde::Serialize;

use super::shown::LoadoutChange;
use crate::account;
use crate::modules::{self, switches};
use crate::workspace::Context;
use crate::workspace::accounts::Account;

#[derive(Debug, Serialize)]
pub struct InstallResult {
    #[serde(flatten)]
    pub change: LoadoutChange,
    /// What could not be checked, and did not stop the install.
    pub warnings: Vec<Error>,
}

#[derive(Debug, Serialize)]
pub struct UpdateResult {
    pub updated: Vec<LoadoutChange>,
    pub up_to_date: Vec<ModuleId>,
    /// Those that no index offers.
    pub skipped: Vec<ModuleId>,
}

pub fn install(context: &Context, target: &Target, consent: Consent) -> Result<InstallResult> {
    let account = account::in_use(context)?;
    let (change, warnings) =
        with_installer(context, &account, consent, |installer| installer.install(target))?;
    switches::save(&account, |settings| {
        // A Trigger that once had this id may have left its switch on.
        if change.before.is_none() {
            settings.enabled_triggers.remove(&change.id);
        }
        Ok(())
    })?;
    Ok(InstallResult { change: LoadoutChange::new(context, &account, change)?, warnings })
}

/// Updates the named module, or all that came from an index. One that is refused keeps no other from its update.
pub fn update(context: &Context, name: Option<&str>, consent: Consent) -> Result<UpdateResult> {
    let (account, hub) = (account::in_use(context)?, super::open(context)?);
    let loadout = Store::new(account.folder()).loadout()?;
    let chosen = match name {
        Some(name) => vec![loadout.find(name)?],
        None => loadout.modules.iter().collect(),
    };
    let (mut updated, mut up_to_date, mut skipped, mut refused) = (vec![], vec![], vec![], vec![]);
    with_installer(context, &account, consent, |installer| {
        for (id, slot) in chosen {
            let installed = &slot.current;
            let is_offered = installed.publisher_key.is_some() && hub.get(id).is_some();
            if installed.is_starter() {
                up_to_date.push(id.clone());
            } else if name.is_none() && !is_offered {
                skipped.push(id.clone());
            } else {
                match installer.update(&hub, id, installed) {
                    Ok(Some(change)) => updated.push(change),
                    Ok(None) => up_to_date.push(id.clone()),
                    Err(error) => refused.push(error),
                }
            }
        }
        Ok(())
    })?;
    if let Some((first, others)) = refused.split_first() {
        return Err(partial_update(first, others, &updated));
    }
    let updated = updated.into_iter().map(|change| LoadoutChange::new(context, &account, change));
    Ok(UpdateResult { updated: updated.collect::<Result<_>>()?, up_to_date, skipped })
}

/// The first refusal, which goes on to name the others and what was updated all the same.
fn partial_update(first: &Error, others: &[Error], updated: &[Change]) -> Error {
    let mut parts = vec![first.message.clone()];
    parts.extend(others.iter().map(|error| format!("{} [{}]", error.message, error.code)));
    parts.extend(updated.iter().map(|change| format!("{} was updated to {}", change.id, change.now.version)));
    Error { message: parts.join("; "), ..first.clone() }
}

fn with_installer<T>(
    context: &Context,
    account: &Account,
    consent: Consent,
    run: impl FnOnce(&Installer) -> Result<T>,
) -> Result<T> {
    let mut own = Catalog::default();
    own.add_local(&context.workspace.local_modules());
    run(&Installer {
        store: &Store::new(account.folder()),
        starters: &modules::starter_files(),
        sources: &super::sources(context)?,
        own_ids: &Vec::from_iter(own.entries().map(|entry| entry.manifest().id.clone())),
        fetcher: super::fetcher(context)?,
        consent,
        check: &super::link_check(context),
    })
}
