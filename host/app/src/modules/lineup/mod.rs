//! Turns the names of modules into the seats of a headless game.

mod agents;
mod layers;
mod listed;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ccl_arena::{Deal, Rules};
use ccl_error::{Code, Error, Result};
use ccl_lab::{AGENT_PREFIX, Observer, PlayedGame, SeatModules, Table};
use ccl_manifest::{Catalog, Entry, Kind, ModuleFile, ModuleId, Origin};
use ccl_runtime::{Layer, Loaded, Options, Policy, Start};
use ccl_sandbox::{Compiled, Limits};

pub use self::agents::{AgentSettings, SeatList};
use self::layers::Layers;
pub use self::listed::Listed;
use super::{Inputs, Modules, Terms, building, kept, open_file, starters};
use crate::workspace::Context;

/// The bot.
pub const AUTOPLAY: &str = "ccl/autoplay";

pub struct Lineup<'context> {
    context: &'context Context,
    catalog: Catalog,
    /// The account's. A list may name one all the same, but no agent may start it.
    disabled: BTreeSet<ModuleId>,
    seats_agents: bool,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// By folder, so that a project that is named twice is built once.
    projects: BTreeMap<PathBuf, ModuleFile>,
    /// By digest: the modules that were loaded, which the workspace must keep once a game is recorded.
    to_keep: BTreeMap<String, Arc<Compiled>>,
    /// By digest: the modules that were loaded.
    entries: BTreeMap<String, Entry>,
    agents: BTreeMap<String, Arc<AgentSettings>>,
    /// About the seats that were assembled. Each is here once.
    warnings: Vec<String>,
}

impl<'context> Lineup<'context> {
    /// With the starters alone, so that nothing in the workspace changes the game.
    pub fn of_starters(context: &'context Context) -> Self {
        let mut catalog = Catalog::default();
        starters().for_each(|entry| catalog.add(entry));
        Self { context, catalog, disabled: BTreeSet::new(), seats_agents: false, cache: Mutex::default() }
    }

    pub fn of_workspace(context: &'context Context) -> Result<Self> {
        let Modules { mut catalog, settings } = Modules::of(context, context.existing_account()?.as_ref())?;
        let triggers = starters().filter(|entry| entry.manifest().kind == Kind::Trigger);
        triggers.for_each(|entry| catalog.replace(entry));
        Ok(Self {
            context,
            catalog,
            disabled: settings.disabled,
            seats_agents: false,
            cache: Mutex::default(),
        })
    }

    /// Its lists may name agents too, so the caller must play its tables with them.
    pub fn with_agents(context: &'context Context) -> Result<Self> {
        Ok(Self { seats_agents: true, ..Self::of_workspace(context)? })
    }

    /// A module, by id, by file, or by its project's folder, which is then built.
    pub fn find(&self, name: &str) -> Result<Listed> {
        if name.starts_with(AGENT_PREFIX) {
            let hint = "Agents play in `ccl arena run`, `compare`, `explain`, `tune` and `league`.";
            return Err(Error::usage(format!("{name:?} is an agent, and this takes only modules")).hint(hint));
        }
        let path = Path::new(name);
        let is_project = path.join(ccl_project::MANIFEST_FILE).exists();
        let is_file = path.is_file() || path.extension().is_some_and(|extension| extension == "wasm");
        let file = match self.catalog.find(name, None) {
            _ if is_project => self.build(path)?,
            _ if is_file => open_file(path)?,
            // A folder that is no project is built too, so that the error says what it lacks.
            Err(_) if path.is_dir() => self.build(path)?,
            found => return Ok(found?.clone().into()),
        };
        Ok(Listed { path: Some(path.into()), ..Entry::trusted(file, Origin::Local).into() })
    }

    /// By id alone, whatever the current folder holds.
    pub fn find_in_catalog(&self, id: &str) -> Result<Listed> {
        Ok(self.catalog.find(id, None)?.clone().into())
    }

    fn build(&self, project: &Path) -> Result<ModuleFile> {
        if let Some(built) = self.cache().projects.get(project) {
            return Ok(built.clone());
        }
        let built = building::build(self.context, project)?.file;
        self.cache().projects.insert(project.to_owned(), built.clone());
        Ok(built)
    }

    /// Each with no inputs.
    pub fn find_all(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Listed>> {
        names.into_iter().map(|name| self.find(name.as_ref().trim())).collect()
    }

    pub fn seat_of(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<SeatModules> {
        self.seat_from(self.find_list(names)?)
    }

    /// `names` has commas. `set_flag` is the option that gives the inputs, for an error's hint.
    pub fn seat_with_inputs(&self, names: &str, inputs: &Inputs, set_flag: &str) -> Result<SeatModules> {
        let mut list = self.find_list(names.split(','))?;
        let seat = listed::share_inputs(inputs, &mut list.modules).and_then(|()| self.seat_from(list));
        seat.map_err(|error| {
            let how = format!("Give inputs with `{set_flag} key=value`.");
            match error.code {
                Code::InputInvalid => Error { hint: format!("{how} {}", error.hint), ..error },
                Code::JsonInvalid => error.hint(how),
                _ => error,
            }
        })
    }

    /// If no listed Behavior runs as long, the bot does.
    pub fn seat(&self, listed: Vec<Listed>) -> Result<SeatModules> {
        let bot = self.find_in_catalog(AUTOPLAY)?;
        self.assemble(listed, Some(&bot), Policy::default())
    }

    /// With no bot and no fallback, so the seat does nothing but what is listed.
    pub fn bare_seat(&self, listed: Vec<Listed>) -> Result<SeatModules> {
        self.assemble(listed, None, Policy { fallback: None, ..Policy::default() })
    }

    /// Names each module that was listed in vain.
    pub fn warnings(&self) -> Vec<String> {
        self.cache().warnings.clone()
    }

    fn assemble(&self, listed: Vec<Listed>, bot: Option<&Listed>, policy: Policy) -> Result<SeatModules> {
        let mut listed = self.without_repeats(listed);
        let Layers { long, meeting, reflexes, warnings } = Layers::assign(&listed, &policy);
        warnings.into_iter().for_each(|warning| self.warn(warning));
        let mut starts = Vec::new();
        for (layer, module) in [(Layer::Long, long.or(bot)), (Layer::Meeting, meeting)] {
            let Some(module) = module else { continue };
            module.check_inputs()?;
            starts.push(Start::new(module.id().clone(), layer, module.inputs.clone()));
        }
        for id in reflexes.iter().chain(starts.iter().map(|start| &start.behavior)).chain(&policy.fallback) {
            if !listed.iter().any(|module| module.id() == id) {
                listed.push(self.catalog.find(id, Some(Kind::Behavior))?.clone().into());
            }
        }
        let modules = listed.iter().map(|module| self.load(module, &listed)).collect::<Result<_>>()?;
        let chosen_inputs = listed.into_iter().map(|module| (module.id().clone(), module.inputs)).collect();
        Ok(SeatModules { modules, starts, policy, chosen_inputs, agent: None })
    }

    /// A Runtime holds one module for each id.
    fn without_repeats(&self, listed: Vec<Listed>) -> Vec<Listed> {
        let mut distinct = Vec::<Listed>::new();
        for module in listed {
            match distinct.iter_mut().find(|earlier| earlier.id() == module.id()) {
                Some(earlier) => {
                    self.warn(format!(
                        "{} is listed twice in one seat, and the first never runs.",
                        module.id()
                    ));
                    (earlier.entry, earlier.path) = (module.entry, module.path);
                    earlier.inputs.extend(module.inputs);
                }
                None => distinct.push(module),
            }
        }
        distinct
    }

    pub fn warn(&self, warning: String) {
        let warnings = &mut self.cache().warnings;
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Gives the module's digest too. A Trigger's Behavior is in `seat`.
    fn load(&self, listed: &Listed, seat: &[Listed]) -> Result<(Loaded, String)> {
        let bound = listed.manifest().trigger.as_ref().map(|binding| &binding.behavior);
        let behavior = seat.iter().find(|module| Some(module.id()) == bound);
        let terms =
            Terms::new(&listed.entry, behavior.map(|it| &it.entry.grant), None, listed.inputs.clone());
        let Terms { grant, inputs } = terms.map_err(|cause| listed.unfit_inputs(&cause))?;
        let module = self.context.sandbox()?.load(&listed.entry.file);
        let module = module.map_err(|error| Error::from(error).about(listed.id()))?;
        let sha256 = module.sha256.clone();
        self.cache().entries.insert(sha256.clone(), listed.entry.clone());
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
        self.keep_modules()?;
        Ok(table.record(seed, self.context.sandbox()?.limits(), new_observer)?)
    }

    /// Has the workspace keep the modules loaded so far, which a recording needs in order to run again.
    pub fn keep_modules(&self) -> Result<()> {
        let to_keep = std::mem::take(&mut self.cache().to_keep);
        to_keep.values().try_for_each(|module| kept::keep(self.context, module))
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
        Ok(Table { rules, deal: Deal::default(), seats, options, focus: None })
    }
}

pub fn runtime_options(limits: &Limits, seed: u64) -> Options {
    let (watcher_fuel, watcher_wall_micros) = (limits.behavior_fuel, u64::from(limits.call_ms) * 1000);
    Options { seed, watcher_fuel, watcher_wall_micros, trace: false }
}
