//! Makes an account's enabled modules ready for its Owner.

use std::sync::{Mutex, PoisonError};

use ccl_manifest::{Entry, Origin};
use ccl_owner::{Equip, Equipment, Equipped, Moment};
use ccl_runtime::Loaded;
use serde_json::json;

use crate::account::Account;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lineup::runtime_options;
use crate::modules::Modules;

pub struct Equipper {
    context: Context,
    account: Account,
    last: Mutex<Last>,
}

#[derive(Default)]
struct Last {
    /// As they were when the game began.
    installed: Vec<Entry>,
    /// Keeps their code in memory from one game to the next.
    modules: Vec<Equipped>,
}

impl Equipper {
    pub fn new(context: Context, account: Account) -> Self {
        Self { context, account, last: Mutex::default() }
    }

    fn gather(&self, moment: Moment) -> Result<Equipment> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let mut found = Modules::of(&self.context, Some(&self.account))?;
        match moment {
            Moment::BeforeGame => {
                last.installed =
                    found.catalog.entries().filter(|it| it.origin == Origin::Installed).cloned().collect();
            }
            Moment::DuringGame => {
                last.installed.iter().for_each(|entry| found.catalog.replace(entry.clone()))
            }
        }
        let (mut modules, mut problems) = (Vec::new(), Vec::new());
        for entry in found.catalog.entries().filter(|entry| found.is_enabled(entry)) {
            match self.load(&found, entry) {
                Ok(module) => modules.push(module),
                Err(error) => problems.push(error.about(&entry.manifest().id).message),
            }
        }
        last.modules.clone_from(&modules);
        let limits = self.context.sandbox()?.limits();
        let (policy, options) = (found.settings.policy(), runtime_options(limits, 0));
        Ok(Equipment { modules, policy, options, limits: json!(limits), problems })
    }

    fn load(&self, found: &Modules, entry: &Entry) -> Result<Equipped> {
        let terms = found.terms(entry).map_err(|why| CliError::new(why.code, why.reason, why.hint))?;
        let module = self.context.sandbox()?.load(&entry.file)?;
        if let Err(error) = crate::recordings::keep_module(&self.context, &module) {
            tracing::warn!(error.message, "a module cannot be kept for replays");
        }
        Ok(Equipped {
            sha256: module.sha256.clone(),
            loaded: Loaded { module, grant: terms.grant, inputs: terms.inputs },
        })
    }
}

impl Equip for Equipper {
    fn equip(&self, moment: Moment) -> ccl_owner::Result<Equipment> {
        self.gather(moment).map_err(|error| ccl_owner::Failure::new(&error.code, error.message, error.hint))
    }
}
