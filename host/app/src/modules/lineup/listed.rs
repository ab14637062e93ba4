//! A module in a seat's list, and the inputs that the user gave it.

use std::path::PathBuf;

use ccl_error::{Error, Result};
use ccl_game::event::Fields;
use ccl_manifest::{Entry, Manifest, ModuleId};

use crate::modules::{Inputs, unfit_inputs};
use crate::text::quoted;

#[derive(Clone)]
pub struct Listed {
    pub entry: Entry,
    /// Without the defaults, so that in a replay another build gets its own.
    pub inputs: Fields,
    /// Its file or project, if it was not named by its id.
    pub path: Option<PathBuf>,
}

impl From<Entry> for Listed {
    fn from(entry: Entry) -> Self {
        Self { entry, inputs: Fields::new(), path: None }
    }
}

impl Listed {
    pub fn manifest(&self) -> &Manifest {
        self.entry.manifest()
    }

    pub fn id(&self) -> &ModuleId {
        &self.manifest().id
    }

    pub fn check_inputs(&self) -> Result<()> {
        let completed = self.manifest().inputs.complete(self.inputs.clone());
        completed.map(drop).map_err(|cause| self.unfit_inputs(&cause))
    }

    pub(super) fn unfit_inputs(&self, cause: &str) -> Error {
        let error = unfit_inputs(self.manifest(), cause);
        match &self.path {
            // The workspace does not know it by its id.
            Some(path) => {
                error.hint(format!("`ccl module check {}` shows the inputs that it takes.", quoted(path)))
            }
            None => error,
        }
    }

    fn takes(&self, key: &str) -> bool {
        self.manifest().inputs.properties().any(|(name, _)| name == key)
    }
}

/// Gives each input to the module that it is for. `listed` must not be empty.
pub fn share_inputs(inputs: &Inputs, listed: &mut [Listed]) -> Result<()> {
    let object = Inputs { pairs: Vec::new(), ..inputs.clone() }.read(listed[0].manifest())?;
    for (key, value) in object {
        let (index, key) = recipient(&key, listed);
        listed[index].inputs.insert(key.into(), value);
    }
    for pair in &inputs.pairs {
        let given_key = pair.split('=').next().unwrap_or_default();
        let (index, key) = recipient(given_key, listed);
        let pairs = vec![format!("{key}{}", &pair[given_key.len()..])];
        let input = Inputs { pairs, ..Inputs::default() }.read(listed[index].manifest())?;
        listed[index].inputs.extend(input);
    }
    Ok(())
}

/// The first module that takes the key, or the one that `MODULE.KEY` names, with the key that it
/// knows. Any other key goes to the first module, whose check then names the mistake.
fn recipient<'key>(key: &'key str, listed: &[Listed]) -> (usize, &'key str) {
    if let Some(index) = listed.iter().position(|module| module.takes(key)) {
        return (index, key);
    }
    let named = key.split_once('.').and_then(|(name, own_key)| {
        let index =
            listed.iter().position(|module| [module.id().as_str(), module.id().name()].contains(&name))?;
        Some((index, own_key))
    });
    named.unwrap_or((0, key))
}
