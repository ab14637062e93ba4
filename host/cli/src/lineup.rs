//! Turns the names of modules into the seats of a headless game.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ccl_arena::{Deal, Rules};
use ccl_game::event::Fields;
use ccl_lab::{Kit, Observer, Played, Table};
use ccl_manifest::{Catalog, Entry, Kind, ModuleFile, Origin};
use ccl_runtime::{Layer, Loaded, Options, Policy, Start};
use ccl_sandbox::{Compiled, Limits};

use crate::context::Context;
use crate::error::{CliError, Result};
use crate::{building, files, inputs, modules, recordings};

/// The bot.
pub const AUTOPLAY: &str = "ccl/autoplay";

pub struct Lineup<'context> {
    context: &'context Context,
    catalog: Catalog,
    made: Mutex<Made>,
}

#[derive(Default)]
struct Made {
    /// By folder, so that a project that is named twice is built once.
    projects: BTreeMap<PathBuf, ModuleFile>,
    /// By digest: those in a kit that the workspace has not been asked to keep.
    unkept: BTreeMap<String, Arc<Compiled>>,
}

impl<'context> Lineup<'context> {
    /// With the starters alone, so that nothing in the workspace changes the game.
    pub fn of_starters(context: &'context Context) -> Self {
        let mut catalog = Catalog::default();
        modules::starters().for_each(|entry| catalog.add(entry));
        Self { context, catalog, made: Mutex::default() }
    }

    pub fn of_workspace(context: &'context Context) -> Result<Self> {
        let mut catalog = modules::Modules::of(context, context.existing_account()?.as_ref())?.catalog;
        let triggers = modules::starters().filter(|entry| entry.manifest().kind == Kind::Trigger);
        triggers.for_each(|entry| catalog.replace(entry));
        Ok(Self { context, catalog, made: Mutex::default() })
    }

    /// A module, by id, by file, or by its project's folder, which is then built.
    pub fn find(&self, name: &str) -> Result<Entry> {
        let path = Path::new(name);
        let is_project = path.join(ccl_project::MANIFEST_FILE).exists();
        if !is_project && (path.is_file() || path.extension().is_some_and(|extension| extension == "wasm")) {
            return Ok(Entry::trusted(open(path)?, Origin::Local));
        }
        match self.catalog.find(name, None) {
            // Of any other folder, building says what it lacks.
            found if is_project || (found.is_err() && path.is_dir()) => {
                let built = self.made().projects.get(path).cloned();
                let file = built.map_or_else(|| building::build(self.context, path).map(|it| it.file), Ok)?;
                self.made().projects.insert(path.to_owned(), file.clone());
                Ok(Entry::trusted(file, Origin::Local))
            }
            found => Ok(found?.clone()),
        }
    }

    /// Each with no inputs.
    pub fn find_all(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<(Entry, Fields)>> {
        names.into_iter().map(|name| Ok((self.find(name.as_ref().trim())?, Fields::new()))).collect()
    }

    pub fn kit_of(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Kit> {
        self.kit(self.find_all(names)?)
    }

    /// The first Behavior that no listed Trigger is bound to runs as long; with none, the bot does.
    pub fn kit(&self, listed: Vec<(Entry, Fields)>) -> Result<Kit> {
        let bot = self.catalog.find(AUTOPLAY, None)?;
        self.assemble(
            listed,
            Some(Start::new(bot.manifest().id.clone(), Layer::Long, Fields::new())),
            Policy::default(),
        )
    }

    /// With no bot and no fallback, so the seat does nothing but what is listed.
    pub fn bare_kit(&self, listed: Vec<(Entry, Fields)>) -> Result<Kit> {
        self.assemble(listed, None, Policy { fallback: None, ..Policy::default() })
    }

    fn assemble(
        &self,
        mut listed: Vec<(Entry, Fields)>,
        mut start: Option<Start>,
        policy: Policy,
    ) -> Result<Kit> {
        let bindings = listed.iter().filter_map(|(entry, _)| entry.manifest().trigger.as_ref());
        let bound: Vec<_> = bindings.map(|binding| binding.behavior.clone()).collect();
        let is_long =
            |entry: &Entry| entry.manifest().kind == Kind::Behavior && !bound.contains(&entry.manifest().id);
        if let Some((long, given)) = listed.iter().find(|(entry, _)| is_long(entry)) {
            inputs::complete(long.manifest(), given.clone())?;
            // Without the defaults, so that in a replay another build gets its own.
            start = Some(Start::new(long.manifest().id.clone(), Layer::Long, given.clone()));
        }
        for id in bound.iter().chain(start.iter().map(|start| &start.behavior)).chain(&policy.fallback) {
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
            let sha256 = module.sha256.clone();
            self.made().unkept.insert(sha256.clone(), module.clone());
            Ok((Loaded { module, grant: behavior.unwrap_or(entry).grant.clone(), inputs }, sha256))
        });
        Ok(Kit { modules: modules.collect::<Result<_>>()?, start, policy })
    }

    /// Plays a game and gives its recording too, whose modules the workspace then keeps.
    pub fn record<O: Observer>(
        &self,
        table: &Table,
        seed: u64,
        new_observer: impl Fn() -> O,
    ) -> Result<(Played, O, Vec<u8>)> {
        let unkept = std::mem::take(&mut self.made().unkept);
        unkept.values().try_for_each(|module| recordings::keep_module(self.context, module))?;
        Ok(table.record(seed, self.context.sandbox()?.limits(), new_observer)?)
    }

    fn made(&self) -> MutexGuard<'_, Made> {
        self.made.lock().unwrap_or_else(PoisonError::into_inner)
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

pub fn seeds(first: u64, games: u64) -> Result<Range<u64>> {
    let end =
        first.checked_add(games).ok_or_else(|| CliError::usage("`--seed` is too large to count up from"))?;
    Ok(first..end)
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
