use ccl_error::Result;
use ccl_runtime::{Loaded, Options, Policy};

/// Finds, compiles and links the player's modules. It may block, and runs none of them.
pub trait ModuleSource: Send + Sync {
    fn load_modules(&self, time: LoadTime) -> Result<LoadedModules>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadTime {
    BeforeGame,
    /// The settings or one's own modules have changed. Installed modules keep their versions.
    DuringGame,
}

#[derive(Clone)]
pub struct LoadedModules {
    pub modules: Vec<LoadedModule>,
    pub policy: Policy,
    /// The Runtime's options. The Owner replaces their seed.
    pub options: Options,
    /// The sandbox's limits, which go into the recording.
    pub limits: serde_json::Value,
    /// One reason for each enabled module that could not be loaded.
    pub problems: Vec<String>,
}

#[derive(Clone)]
pub struct LoadedModule {
    pub loaded: Loaded,
    pub sha256: String,
}

impl LoadedModule {
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.sha256 == other.sha256
            && self.loaded.grant == other.loaded.grant
            && self.loaded.inputs == other.loaded.inputs
    }
}
