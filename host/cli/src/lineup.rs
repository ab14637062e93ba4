//! Turns the names of modules into the seats of a headless game.

use std::path::Path;
use std::sync::Arc;

use ccl_arena::{Deal, Rules};
use ccl_game::event::Fields;
use ccl_lab::{Kit, Table};
use ccl_manifest::{Catalog, Entry, Kind, ModuleFile, Origin};
use ccl_runtime::{Layer, Loaded, Options, Policy, Start};
use ccl_sandbox::Limits;

use crate::context::Context;
use crate::error::{CliError, Result};
use crate::{files, inputs, modules};

/// The bot.
pub const AUTOPLAY: &str = "ccl/autoplay";

pub struct Lineup<'context> {
    context: &'context Context,
    catalog: Catalog,
}

impl<'context> Lineup<'context> {
    /// With the starters alone, so that nothing in the workspace changes the game.
    pub fn of_starters(context: &'context Context) -> Self {
        let mut catalog = Catalog::default();
        modules::starters().for_each(|entry| catalog.add(entry));
        Self { context, catalog }
    }

    pub fn of_workspace(context: &'context Context) -> Result<Self> {
        let mut catalog = modules::Modules::discover(context)?.catalog;
        let triggers = modules::starters().filter(|entry| entry.manifest().kind == Kind::Trigger);
        triggers.for_each(|entry| catalog.replace(entry));
        Ok(Self { context, catalog })
    }

    /// A module, by id or by file.
    pub fn find(&self, name: &str) -> Result<Entry> {
        let path = Path::new(name);
        if path.is_file() || path.extension().is_some_and(|extension| extension == "wasm") {
            return Ok(Entry::trusted(open(path)?, Origin::Local));
        }
        Ok(self.catalog.find(name, None)?.clone())
    }

    pub fn kit_of(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Kit> {
        let entries = names.into_iter().map(|name| Ok((self.find(name.as_ref().trim())?, Fields::new())));
        self.kit(entries.collect::<Result<_>>()?)
    }

    /// The first Behavior that no listed Trigger is bound to runs as long; with none, the bot does.
    pub fn kit(&self, mut listed: Vec<(Entry, Fields)>) -> Result<Kit> {
        let bindings = listed.iter().filter_map(|(entry, _)| entry.manifest().trigger.as_ref());
        let bound: Vec<_> = bindings.map(|binding| binding.behavior.clone()).collect();
        let is_long =
            |entry: &Entry| entry.manifest().kind == Kind::Behavior && !bound.contains(&entry.manifest().id);
        let (long, long_inputs) = match listed.iter().find(|(entry, _)| is_long(entry)) {
            Some(long) => long.clone(),
            None => (self.find(AUTOPLAY)?, Fields::new()),
        };
        let start = Start::new(
            long.manifest().id.clone(),
            Layer::Long,
            inputs::complete(long.manifest(), long_inputs)?,
        );

        let policy = Policy::default();
        for id in bound.iter().chain([&start.behavior]).chain(&policy.fallback) {
            if !listed.iter().any(|(entry, _)| entry.manifest().id == *id) {
                listed.push((self.catalog.find(id, Some(Kind::Behavior))?.clone(), Fields::new()));
            }
        }
        let modules = listed.iter().map(|(entry, given)| {
            let manifest = entry.manifest();
            let bound = manifest.trigger.as_ref().map(|binding| &binding.behavior);
            let behavior = listed.iter().map(|(entry, _)| entry).find(|it| Some(&it.manifest().id) == bound);
            let inputs = match manifest.kind {
                Kind::Behavior => Fields::new(),
                _ => inputs::complete(manifest, given.clone())?,
            };
            let module = self.context.sandbox()?.load(&entry.file);
            let module = module.map_err(|error| CliError::from(error).about(&manifest.id))?;
            Ok(Loaded { module, grant: behavior.unwrap_or(entry).grant.clone(), inputs })
        });
        Ok(Kit { modules: modules.collect::<Result<_>>()?, start, policy })
    }

    /// The seats after `kits` are bots.
    pub fn table(&self, rules: Arc<Rules>, mut kits: Vec<Kit>) -> Result<Table> {
        if kits.len() > rules.seats() {
            return Err(CliError::usage(format!(
                "{} seats are given, and the game has {}",
                kits.len(),
                rules.seats()
            )));
        }
        kits.resize(rules.seats(), self.kit(Vec::new())?);
        let options = runtime_options(self.context.sandbox()?.limits(), 0);
        Ok(Table { rules, deal: Deal::default(), kits, options })
    }
}

pub fn open(path: &Path) -> Result<ModuleFile> {
    ModuleFile::open(path).map_err(|error| CliError::from(error).about(path.display()))
}

pub fn runtime_options(limits: &Limits, seed: u64) -> Options {
    let (watcher_fuel, watcher_wall_micros) = (limits.behavior_fuel, u64::from(limits.call_ms) * 1000);
    Options { seed, watcher_fuel, watcher_wall_micros, trace: false }
}

pub fn read_rules(file: Option<&Path>) -> Result<Arc<Rules>> {
    let Some(file) = file else { return Ok(Arc::default()) };
    Rules::parse(&files::read_text(file)?).map(Arc::new).map_err(|error| {
        CliError::new(
            "RULES_INVALID",
            error,
            "Correct the rules file; a key that it leaves out keeps its default.",
        )
        .about(file.display())
    })
}
