//! A player's modules: which there are, and which are on. Nothing here compiles or runs one.

use std::path::Path;

use ccl_error::{Code, Error, Result};
use ccl_hub::{Reading, Store};
use ccl_manifest::{Catalog, Entry, Kind, ModuleFile, Origin, Unusable};
use include_dir::{Dir, include_dir};

use super::Terms;
use super::settings::Settings;
use crate::workspace::Context;
use crate::workspace::accounts::Account;

static STARTERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../examples-modules/built");

pub struct Modules {
    pub catalog: Catalog,
    pub settings: Settings,
}

/// The modules that are built into the binary.
pub fn starters() -> impl Iterator<Item = Entry> {
    let files = STARTERS.files().filter(|file| file.path().extension().is_some_and(|it| it == "wasm"));
    files.map(|file| {
        Entry::trusted(
            ModuleFile::from_bytes(file.contents()).expect("the starters are tested"),
            Origin::BuiltIn,
        )
    })
}

pub fn starter_files() -> Vec<ModuleFile> {
    starters().map(|entry| entry.file).collect()
}

pub fn open_file(path: &Path) -> Result<ModuleFile> {
    ModuleFile::open(path).map_err(|error| Error::from(error).about(path.display()))
}

impl Modules {
    /// Those of the account in use.
    pub fn discover(context: &Context) -> Result<Self> {
        Self::listed(context, context.existing_account()?.as_ref())
    }

    /// Reads only manifests.
    pub fn listed(context: &Context, account: Option<&Account>) -> Result<Self> {
        Self::read(context, account, Reading::Manifests)
    }

    /// Holds each installed module in memory, so that nothing done to its file can change a game.
    pub fn of(context: &Context, account: Option<&Account>) -> Result<Self> {
        Self::read(context, account, Reading::Whole)
    }

    fn read(context: &Context, account: Option<&Account>, reading: Reading) -> Result<Self> {
        let mut catalog = Catalog::default();
        // The starter Triggers are offered, and not installed.
        starters()
            .filter(|entry| entry.manifest().kind != Kind::Trigger)
            .for_each(|entry| catalog.add(entry));
        catalog.add_local(&context.workspace.local_modules());
        if let Some(account) = account {
            Store::new(account.folder()).add_to(&mut catalog, &starter_files(), reading);
        }
        let settings = account.map(|account| Settings::read(&account.settings_file())).transpose()?;
        Ok(Self { catalog, settings: settings.unwrap_or_default() })
    }

    pub fn is_enabled(&self, entry: &Entry) -> bool {
        let manifest = entry.manifest();
        match &manifest.trigger {
            // The player agreed to one Behavior, and an update may have named another.
            Some(binding) => self
                .settings
                .enabled_triggers
                .get(&manifest.id)
                .is_some_and(|it| it.behavior == binding.behavior),
            None => !self.settings.disabled.contains(&manifest.id),
        }
    }

    /// The terms on which it would run if it were enabled, or why it could not.
    pub fn terms(&self, entry: &Entry) -> Result<Terms, Box<Unusable>> {
        let manifest = entry.manifest();
        let behavior = self.bound_behavior(entry)?;
        let agreed = self.settings.enabled_triggers.get(&manifest.id).filter(|_| self.is_enabled(entry));
        let chosen = self.settings.inputs.get(&manifest.id).cloned().unwrap_or_default();
        Terms::new(entry, behavior.map(|it| &it.grant), agreed.map(|it| &it.actions), chosen).map_err(
            |cause| {
                let hint =
                    format!("Run `ccl {} configure {} --set KEY=VALUE`.", manifest.kind.id(), manifest.id);
                unusable(entry, Code::InputInvalid, format!("its inputs do not fit: {cause}"), &hint)
            },
        )
    }

    /// The Behavior that a Trigger starts. Other kinds have none.
    fn bound_behavior(&self, entry: &Entry) -> Result<Option<&Entry>, Box<Unusable>> {
        let Some(binding) = &entry.manifest().trigger else { return Ok(None) };
        let id = &binding.behavior;
        match self.catalog.get(id).filter(|found| found.manifest().kind == Kind::Behavior) {
            Some(behavior) if self.is_enabled(behavior) => Ok(Some(behavior)),
            Some(_) => {
                let hint = format!("Run `ccl behavior enable {id}`.");
                Err(unusable(
                    entry,
                    Code::BehaviorDisabled,
                    format!("its Behavior, {id}, is disabled"),
                    &hint,
                ))
            }
            None => {
                let hint = "Install the Behavior that it is bound to.";
                Err(unusable(entry, Code::BehaviorMissing, format!("its Behavior, {id}, is missing"), hint))
            }
        }
    }
}

fn unusable(entry: &Entry, code: Code, reason: String, hint: &str) -> Box<Unusable> {
    Box::new(Unusable::of(&entry.file, code, reason, hint))
}
