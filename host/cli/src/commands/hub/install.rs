//! `install` and `update`.

use ccl_hub::{Allowance, Change, Consent, Installer, PublicKey, Store, Target};
use ccl_manifest::{Catalog, Kind};
use serde_json::{Value, json};

use super::shown;
use crate::account::Account;
use crate::commands::switches;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lobby;
use crate::modules::{self, Modules};

#[derive(clap::Args)]
pub struct Install {
    /// ID, ID@VERSION, FILE.wasm or oci://REF
    #[arg(value_name = "MODULE")]
    target: Target,
    #[command(flatten)]
    consent: ConsentArgs,
}

#[derive(clap::Args)]
pub struct Update {
    /// The module's id [default: every module that came from an index]
    id: Option<String>,
    #[command(flatten)]
    consent: ConsentArgs,
}

#[derive(clap::Args)]
struct ConsentArgs {
    /// Agree to what a new version wants: Actions, with commas, or the id of a Trigger's new Behavior
    #[arg(long, value_name = "ACTIONS", value_delimiter = ',')]
    allow: Vec<Allowance>,
    /// Pin this key for the publisher, in place of the one that is pinned
    #[arg(long, value_name = "KEY")]
    accept_key: Option<PublicKey>,
}

impl Install {
    pub fn run(self, context: &Context) -> Result<Value> {
        let account = lobby::account(context)?;
        let (change, unchecked) =
            self.consent.with_installer(context, &account, |it| Ok(it.install(&self.target)?))?;
        // A Trigger that once had this id may have left its switch on.
        switches::save(&account, |settings| {
            settings.enabled_triggers.retain(|id, _| change.before.is_some() || *id != change.id);
            Ok(())
        })?;
        let mut shown = described(context, &account, &change)?;
        shown["warnings"] = json!(unchecked);
        Ok(shown)
    }
}

impl Update {
    /// One module that is refused keeps no other from its update.
    pub fn run(self, context: &Context) -> Result<Value> {
        let (account, hub) = (lobby::account(context)?, super::open(context)?);
        let loadout = Store::new(account.folder()).loadout()?;
        let chosen = self.id.as_deref().map(|name| loadout.find(name)).transpose()?;
        let (mut updated, mut current, mut skipped, mut refused) = (vec![], vec![], vec![], vec![]);
        self.consent.with_installer(context, &account, |installer| {
            for (id, slot) in loadout.modules.iter().filter(|(id, _)| chosen.is_none_or(|it| it.0 == *id)) {
                let installed = &slot.current;
                if installed.is_starter() {
                    current.push(id);
                } else if chosen.is_none() && (installed.publisher_key.is_none() || hub.get(id).is_none()) {
                    skipped.push(id);
                } else {
                    match installer.update(&hub, id, installed) {
                        Ok(Some(change)) => updated.push(change),
                        Ok(None) => current.push(id),
                        Err(error) => refused.push(CliError::from(error)),
                    }
                }
            }
            Ok(())
        })?;
        if let Some(first) = refused.first() {
            let others = refused[1..].iter().map(|error| format!("{} [{}]", error.message, error.code));
            let done =
                updated.iter().map(|change| format!("{} was updated to {}", change.id, change.now.version));
            let parts: Vec<_> = [first.message.clone()].into_iter().chain(others).chain(done).collect();
            return Err(CliError::new(&first.code, parts.join("; "), &first.hint));
        }
        let updated =
            updated.iter().map(|change| described(context, &account, change)).collect::<Result<Value>>()?;
        Ok(json!({"updated": updated, "up_to_date": current, "skipped": skipped}))
    }
}

impl ConsentArgs {
    fn with_installer<T>(
        self,
        context: &Context,
        account: &Account,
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
            consent: Consent { allowed: self.allow, accepted_key: self.accept_key },
            check: &super::link_check(context),
        })
    }
}

pub fn described(context: &Context, account: &Account, change: &Change) -> Result<Value> {
    let modules = Modules::listed(context, Some(account))?;
    let is_enabled = modules.catalog.get(&change.id).is_some_and(|entry| modules.is_enabled(entry));
    let mut shown = shown::change(change);
    shown["enabled"] = is_enabled.into();
    if change.now.kind == Kind::Trigger && !is_enabled {
        shown["what_to_do_next"] = "It is off until you run `ccl trigger enable ID`.".into();
    }
    Ok(shown)
}
