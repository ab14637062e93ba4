//! Turns the names of modules into the seats of a headless game.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ccl_arena::{Deal, Rules};
use ccl_error::{Error, Result};
use ccl_game::event::Fields;
use ccl_lab::{Observer, PlayedGame, SeatModules, Table};
use ccl_manifest::{Catalog, Entry, Kind, ModuleFile, Origin};
use ccl_runtime::{Layer, Loaded, Options, Policy, Start};
use ccl_sandbox::{Compiled, Limits};

use super::{Modules, Terms, building, complete_inputs, kept, open_file, starters, unfit_inputs};
use crate::workspace::Context;

/// The bot.
pub const AUTOPLAY: &str = "ccl/autoplay";

pub struct Lineup<'context> {
    context: &'context Context,
    catalog: Catalog,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// By folder, so that a project that is named twice is built once.
    projects: BTreeMap<PathBuf, ModuleFile>,
    /// By digest: the modules that were loaded, which the workspace must keep once a game is recorded.
    to_keep: BTreeMap<String, Arc<Compiled>>,
}

impl<'context> Lineup<'context> {
    /// With the starters alone, so that nothing in the workspace changes the game.
    pub fn of_starters(context: &'context Context) -> Self {
        let mut catalog = Catalog::default();
        starters().for_each(|entry| catalog.add(entry));
        Self { context, catalog, cache: Mutex::default() }
    }

    pub fn of_workspace(context: &'context Context) -> Result<Self> {
        let mut catalog = Modules::of(context, context.existing_account()?.as_ref())?.catalog;
        let triggers = starters().filter(|entry| entry.manifest().kind == Kind::Trigger);
        triggers.for_each(|entry| catalog.replace(entry));
        Ok(Self { context, catalog, cache: Mutex::default() })
    }

    /// A module, by id, by file, or by its project's folder, which is then built.
    pub fn find(&self, name: &str) -> Result<Entry> {
        let path = Path::new(name);
        let is_project = path.join(ccl_project::MANIFEST_FILE).exists();
        if !is_project && (path.is_file() || path.extension().is_some_and(|extension| extension == "wasm")) {
            return Ok(Entry::trusted(open_file(path)?, Origin::Local));
        }
        match self.catalog.find(name, None) {
            // A folder that is no project is built too, so that the error says what it lacks.
            found if is_project || (found.is_err() && path.is_dir()) => {
                let built = self.cache().projects.get(path).cloned();
                let file = built.map_or_else(|| building::build(self.context, path).map(|it| it.file), Ok)?;
                self.cache().projects.insert(path.to_owned(), file.clone());
                Ok(Entry::trusted(file, Origin::Local))
            }
            found => Ok(found?.clone()),
        }
    }

    /// Each with no inputs.
    pub fn find_all(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<(Entry, Fields)>> {
        names.into_iter().map(|name| Ok((self.find(name.as_ref().trim())?, Fields::new()))).collect()
    }

    pub fn seat_of(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<SeatModules> {
        self.seat(self.find_all(names)?)
    }

    /// The first Behavior that no listed Trigger is bound to runs as long; with none, the bot does.
    pub fn seat(&self, listed: Vec<(Entry, Fields)>) -> Result<SeatModules> {
        let bot = self.catalog.find(AUTOPLAY, None)?;
        self.assemble(
            listed,
            Some(Start::new(bot.manifest().id.clone(), Layer::Long, Fields::new())),
            Policy::default(),
        )
    }

    /// With no bot and no fallback, so the seat does nothing but what is listed.
    pub fn bare_seat(&self, listed: Vec<(Entry, Fields)>) -> Result<SeatModules> {
        self.assemble(listed, None, Policy { fallback: None, ..Policy::default() })
    }

    fn assemble(
        &self,
        mut listed: Vec<(Entry, Fields)>,
        mut start: Option<Start>,
        policy: Policy,
    ) -> Result<SeatModules> {
        let bindings = listed.iter().filter_map(|(entry, _)| entry.manifest().trigger.as_ref());
        let bound: Vec<_> = bindings.map(|binding| binding.behavior.clone()).collect();
        let is_long =
            |entry: &Entry| entry.manifest().kind == Kind::Behavior && !bound.contains(&entry.manifest().id);
        if let Some((long, given)) = listed.iter().find(|(entry, _)| is_long(entry)) {
            complete_inputs(long.manifest(), given.clone())?;
            // Without the defaults, so that in a replay another build gets its own.
            start = Some(Start::new(long.manifest().id.clone(), Layer::Long, given.clone()));
        }
        for id in bound.iter().chain(start.iter().map(|start| &start.behavior)).chain(&policy.fallback) {
            if !listed.iter().any(|(entry, _)| entry.manifest().id == *id) {
                listed.push((self.catalog.find(id, Some(Kind::Behavior))?.clone(), Fields::new()));
            }
        }
        let modules = listed.iter().map(|(entry, given)| {
            let bound = entry.manifest().trigger.as_ref().map(|binding| &binding.behavior);
            let behavior = listed.iter().map(|(entry, _)| entry).find(|it| Some(&it.manifest().id) == bound);
            self.load(entry, behavior, given.clone())
        });
        Ok(SeatModules { modules: modules.collect::<Result<_>>()?, start, policy })
    }

    /// Gives the module's digest too. `behavior` is the one that a Trigger starts.
    fn load(&self, entry: &Entry, behavior: Option<&Entry>, given: Fields) -> Result<(Loaded, String)> {
        let manifest = entry.manifest();
        let terms = Terms::new(entry, behavior.map(|behavior| &behavior.grant), None, given);
        let Terms { grant, inputs } = terms.map_err(|cause| unfit_inputs(manifest, &cause))?;
        let module = self.context.sandbox()?.load(&entry.file);
        let module = module.map_err(|error| Error::from(error).about(&manifest.id))?;
        let sha256 = module.sha256.clone();
        self.cache().to_keep.insert(sha256.clone(), module.clone());
        Ok((Loaded { module, grant, inputs }, sha256))
    }

    /// Plays a game and gives its recording too, whose modules the workspace then keeps.
    pub fn record<O: Observer>(
        &self,
        table: &Table,
        seed: u64,
        new_observer: impl Fn() -> O,
    ) -> Result<(PlayedGame, O, Vec<u8>)> {
        let to_keep = std::mem::take(&mut self.cache().to_keep);
        to_keep.values().try_for_each(|module| kept::keep(self.context, module))?;
        Ok(table.record(seed, self.context.sandbox()?.limits(), new_observer)?)
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The seats after those given are bots.
    pub fn table(&self, rules: Arc<Rules>, mut seats: Vec<SeatModules>) -> Result<Table> {
        if seats.len() > rules.seats() {
            return Err(Error::usage(format!(
                "{} seats are given, and the game has {}",
                seats.len(),
                rules.seats()
            )));
        }
        seats.resize(rules.seats(), self.seat(Vec::new())?);
        let options = runtime_options(self.context.sandbox()?.limits(), 0);
        Ok(Table { rules, deal: Deal::default(), kits: seats, options })
    }
}

pub fn runtime_options(limits: &Limits, seed: u64) -> Options {
    let (watcher_fuel, watcher_wall_micros) = (limits.behavior_fuel, u64::from(limits.call_ms) * 1000);
    Options { seed, watcher_fuel, watcher_wall_micros, trace: false }
}
