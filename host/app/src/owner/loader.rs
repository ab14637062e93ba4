//! Makes an account's enabled modules ready for its Owner.

use std::sync::{Mutex, PoisonError};

use ccl_error::{Error, Result};
use ccl_manifest::{Entry, Origin};
use ccl_owner::{LoadTime, LoadedModule, LoadedModules, ModuleSource};
use ccl_runtime::{Loaded, Policy};
use serde_json::json;

use crate::modules::lineup::runtime_options;
use crate::modules::{Modules, kept};
use crate::workspace::Context;
use crate::workspace::accounts::Account;

pub struct ModuleLoader {
    context: Context,
    account: Account,
    agent_has_floor: bool,
    last: Mutex<LastLoad>,
}

#[derive(Default)]
struct LastLoad {
    /// As they were when the game began.
    installed: Vec<Entry>,
    /// Keeps their code in memory from one game to the next.
    modules: Vec<LoadedModule>,
}

impl ModuleLoader {
    pub fn new(context: Context, account: Account, agent_has_floor: bool) -> Self {
        Self { context, account, agent_has_floor, last: Mutex::default() }
    }

    fn load_one(&self, found: &Modules, entry: &Entry) -> Result<LoadedModule> {
        let terms = found.terms(entry).map_err(|why| Error::new(why.code, why.reason, why.hint))?;
        let module = self.context.sandbox()?.load(&entry.file)?;
        if let Err(error) = kept::keep(&self.context, &module) {
            tracing::warn!(error.message, "a module cannot be kept for replays");
        }
        Ok(LoadedModule {
            sha256: module.sha256.clone(),
            loaded: Loaded { module, grant: terms.grant, inputs: terms.inputs },
        })
    }
}

impl ModuleSource for ModuleLoader {
    fn load_modules(&self, time: LoadTime) -> Result<LoadedModules> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let mut found = Modules::of(&self.context, Some(&self.account))?;
        match time {
            LoadTime::BeforeGame => {
                last.installed =
                    found.catalog.entries().filter(|it| it.origin == Origin::Installed).cloned().collect();
            }
            LoadTime::DuringGame => {
                last.installed.iter().for_each(|entry| found.catalog.replace(entry.clone()))
            }
        }
        let (mut modules, mut problems) = (Vec::new(), Vec::new());
        for entry in found.catalog.entries().filter(|entry| found.is_enabled(entry)) {
            match self.load_one(&found, entry) {
                Ok(module) => modules.push(module),
                Err(error) => problems.push(error.about(&entry.manifest().id).message),
            }
        }
        last.modules.clone_from(&modules);
        let limits = self.context.sandbox()?.limits();
        let policy = Policy { agent_has_floor: self.agent_has_floor, ..found.settings.policy() };
        let options = runtime_options(limits, 0);
        Ok(LoadedModules { modules, policy, options, limits: json!(limits), problems })
    }
}
