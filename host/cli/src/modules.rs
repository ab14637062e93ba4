//! A player's modules: which there are, and which are on. Nothing here compiles or runs one.

use ccl_game::event::Fields;
use ccl_hub::{Reading, Store};
use ccl_manifest::{Catalog, Entry, Grant, Kind, ModuleFile, Origin, Unusable};
use include_dir::{Dir, include_dir};

use crate::account::Account;
use crate::context::Context;
use crate::error::Result;
use crate::settings::Settings;

static STARTERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../examples-modules/built");

pub struct Modules {
    pub catalog: Catalog,
    pub settings: Settings,
}

/// The terms on which a module runs.
pub struct Terms {
    pub grant: Grant,
    pub inputs: Fields,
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
    pub fn terms(&self, entry: &Entry) -> std::result::Result<Terms, Box<Unusable>> {
        let manifest = entry.manifest();
        let unusable = |code, reason, hint: &str| Box::new(Unusable::of(&entry.file, code, reason, hint));
        let mut grant = entry.grant.clone();
        if let Some(binding) = &manifest.trigger {
            let (id, behavior) = (&binding.behavior, self.catalog.get(&binding.behavior));
            let Some(behavior) = behavior.filter(|entry| entry.manifest().kind == Kind::Behavior) else {
                let reason = format!("its Behavior, {id}, is missing");
                return Err(unusable(
                    "BEHAVIOR_MISSING",
                    reason,
                    "Install the Behavior that it is bound to.",
                ));
            };
            if !self.is_enabled(behavior) {
                let reason = format!("its Behavior, {id}, is disabled");
                return Err(unusable(
                    "BEHAVIOR_DISABLED",
                    reason,
                    &format!("Run `ccl behavior enable {id}`."),
                ));
            }
            let agreed = self.settings.enabled_triggers.get(&manifest.id).filter(|_| self.is_enabled(entry));
            grant = agreed.map_or_else(|| behavior.grant.clone(), |agreed| &agreed.actions & &behavior.grant);
        }
        if manifest.kind == Kind::Behavior {
            return Ok(Terms { grant, inputs: Fields::new() });
        }
        let chosen = self.settings.inputs.get(&manifest.id).cloned().unwrap_or_default();
        let inputs = manifest.inputs.complete(chosen).map_err(|cause| {
            let hint = format!("Run `ccl {} configure {} --set KEY=VALUE`.", manifest.kind.id(), manifest.id);
            unusable("INPUT_INVALID", format!("its inputs do not fit: {cause}"), &hint)
        })?;
        Ok(Terms { grant, inputs })
    }
}
