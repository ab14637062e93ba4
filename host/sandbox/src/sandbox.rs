#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use ccl_manifest::{Manifest, ModuleFile};
use ccl_runtime::{Instance, Module};
use wasmtime::Engine;
use wasmtime::component::{Component, Linker};

use crate::bindings::World;
use crate::cache::Cache;
use crate::guest::Guest;
use crate::instance::Sandboxed;
use crate::{Compiler, Limits, LoadError, engine, notes, read, wasi};

pub struct Sandbox {
    engine: Engine,
    linker: Linker<Guest>,
    limits: Limits,
    compiler: Compiler,
    cache: Cache,
    /// The bots and the player often run the same module, and one copy of its code is enough.
    in_use: Mutex<Vec<Weak<Compiled>>>,
}

/// A module that is compiled and linked, and has not run.
pub struct Compiled {
    pub file: ModuleFile,
    pub sha256: String,
    pub file_bytes: usize,
    pub imports: Vec<String>,
    /// False if it had to be compiled.
    pub was_cached: bool,
    world: World,
    limits: Limits,
}

impl Sandbox {
    pub fn new(limits: Limits, compiler: Compiler, cache_folder: PathBuf) -> Result<Self, LoadError> {
        let engine = engine::new(&limits)?;
        engine::watch(&engine)?;
        let mut linker = Linker::new(&engine);
        (read::link(&mut linker)
            .and_then(|()| notes::link(&mut linker))
            .and_then(|()| wasi::link(&mut linker)))
        .map_err(|error| LoadError::Engine(format!("{error:#}")))?;
        let cache = Cache::new(cache_folder, &engine);
        Ok(Self { engine, linker, limits, compiler, cache, in_use: Mutex::default() })
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn load(&self, file: &ModuleFile) -> Result<Arc<Compiled>, LoadError> {
        let contents = file.contents()?;
        let in_use = || self.in_use.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(same) = in_use().iter().filter_map(Weak::upgrade).find(|it| it.sha256 == contents.sha256)
        {
            return Ok(same);
        }
        let cached = self.cache.get(&contents.sha256).and_then(|native| self.deserialize(&native).ok());
        let was_cached = cached.is_some();
        let component = cached.map_or_else(|| self.compile(&contents.bytes, &contents.sha256), Ok)?;
        let linked = self.linker.instantiate_pre(&component);
        let linked = linked.map_err(|error| LoadError::UnknownImport(format!("{error:#}")))?;
        let kind = file.manifest.kind;
        let compiled = Arc::new(Compiled {
            file: file.clone(),
            file_bytes: contents.bytes.len(),
            sha256: contents.sha256,
            imports: component
                .component_type()
                .imports(&self.engine)
                .map(|(name, _)| name.to_owned())
                .collect(),
            was_cached,
            world: World::new(kind, linked)
                .map_err(|error| LoadError::WrongWorld { kind, cause: format!("{error:#}") })?,
            limits: self.limits,
        });
        let mut in_use = in_use();
        in_use.retain(|module| module.strong_count() > 0);
        in_use.push(Arc::downgrade(&compiled));
        Ok(compiled)
    }

    fn compile(&self, component: &[u8], sha256: &str) -> Result<Component, LoadError> {
        let native = self.compiler.compile(component, &self.limits)?;
        if let Err(error) = self.cache.put(sha256, &native) {
            tracing::warn!(%error, "the compile cache cannot be written");
        }
        self.deserialize(&native).map_err(|error| LoadError::Compiler(format!("{error:#}")))
    }

    #[expect(unsafe_code)]
    fn deserialize(&self, native: &[u8]) -> wasmtime::Result<Component> {
        // SAFETY: The bytes come from our own compiler, directly or through the cache, whose checksum
        // shows them unchanged. Wasmtime itself refuses those of another version or configuration.
        unsafe { Component::deserialize(&self.engine, native) }
    }
}

impl Module for Compiled {
    fn manifest(&self) -> &Manifest {
        &self.file.manifest
    }

    fn instantiate(&self, seed: u64) -> Box<dyn Instance> {
        Box::new(Sandboxed::new(self.world.clone(), self.limits, seed))
    }
}
