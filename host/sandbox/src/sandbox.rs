//! Loads modules: compiles or finds their native code, and links it.

#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use ccl_manifest::{Manifest, ModuleFile, sha256_hex};
use ccl_runtime::{Instance, Module};
use wasmtime::Engine;
use wasmtime::component::{Component, Linker};

use crate::cache::Cache;
use crate::instance::SandboxedInstance;
use crate::state::InstanceState;
use crate::wit::{self, World};
use crate::{Compiler, Limits, LoadError, engine, javascript, wasi};

pub struct Sandbox {
    engine: Engine,
    linker: Linker<InstanceState>,
    /// The same with the JavaScript engine, from when a module first imports that.
    javascript_linker: Mutex<Option<Arc<Linker<InstanceState>>>>,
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
    engine: Engine,
    world: Arc<dyn World>,
    limits: Limits,
}

impl Sandbox {
    pub fn new(limits: Limits, compiler: Compiler, cache_folder: PathBuf) -> Result<Self, LoadError> {
        let engine = engine::new(&limits)?;
        engine::start_wall_clock(&engine)?;
        let linker = new_linker(&engine).map_err(|error| LoadError::Engine(format!("{error:#}")))?;
        let cache = Cache::new(cache_folder, &engine);
        let (javascript_linker, in_use) = Default::default();
        Ok(Self { engine, linker, javascript_linker, limits, compiler, cache, in_use })
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn load(&self, file: &ModuleFile) -> Result<Arc<Compiled>, LoadError> {
        let contents = file.contents()?;
        if let Some(same) = self.find_in_use(&contents.sha256) {
            return Ok(same);
        }
        let (component, was_cached) =
            self.find_or_compile(&contents.bytes, &contents.sha256, Component::deserialize)?;
        let component_type = component.component_type();
        let imports = Vec::from_iter(component_type.imports(&self.engine).map(|(name, _)| name.to_owned()));

        let kind = file.manifest.kind;
        let linked = if imports.iter().any(|name| name == javascript::INTERFACE) {
            self.javascript_linker()?.instantiate_pre(&component)
        } else {
            self.linker.instantiate_pre(&component)
        };
        let linked = linked.map_err(|error| LoadError::UnknownImport(format!("{error:#}")))?;
        let world = wit::world_of(kind, linked);
        let world = world.map_err(|error| LoadError::WrongWorld { kind, cause: format!("{error:#}") })?;
        let compiled = Arc::new(Compiled {
            file: file.clone(),
            file_bytes: contents.bytes.len(),
            sha256: contents.sha256,
            imports,
            was_cached,
            engine: self.engine.clone(),
            world,
            limits: self.limits,
        });

        let mut in_use = self.lock_in_use();
        in_use.retain(|module| module.strong_count() > 0);
        in_use.push(Arc::downgrade(&compiled));
        Ok(compiled)
    }

    fn find_in_use(&self, sha256: &str) -> Option<Arc<Compiled>> {
        self.lock_in_use().iter().filter_map(Weak::upgrade).find(|module| module.sha256 == sha256)
    }

    fn lock_in_use(&self) -> MutexGuard<'_, Vec<Weak<Compiled>>> {
        self.in_use.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn javascript_linker(&self) -> Result<Arc<Linker<InstanceState>>, LoadError> {
        // The lock is held while compiling, so that modules that load together wait for one compile.
        let mut known = self.javascript_linker.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(linker) = &*known {
            return Ok(linker.clone());
        }
        let (code, _) = self.find_or_compile(
            javascript::CODE,
            &sha256_hex(javascript::CODE),
            wasmtime::Module::deserialize,
        )?;
        let mut linker = self.linker.clone();
        javascript::link(&mut linker, &code).map_err(|error| LoadError::Engine(format!("{error:#}")))?;
        Ok(known.insert(Arc::new(linker)).clone())
    }

    /// The native code of `wasm`, and whether the cache had it.
    #[expect(unsafe_code)]
    fn find_or_compile<Code>(
        &self,
        wasm: &[u8],
        sha256: &str,
        read: unsafe fn(&Engine, Vec<u8>) -> wasmtime::Result<Code>,
    ) -> Result<(Code, bool), LoadError> {
        // SAFETY: The bytes come from our own compiler, directly or through the cache, whose checksum
        // shows them unchanged. Wasmtime itself refuses those of another version or configuration.
        let deserialize = |native| unsafe { read(&self.engine, native) };
        if let Some(code) = self.cache.get(sha256).and_then(|native| deserialize(native).ok()) {
            return Ok((code, true));
        }
        let native = self.compiler.compile(wasm, &self.limits)?;
        if let Err(error) = self.cache.put(sha256, &native) {
            tracing::warn!(%error, "the compile cache cannot be written");
        }
        let code = deserialize(native).map_err(|error| LoadError::Compiler(format!("{error:#}")))?;
        Ok((code, false))
    }
}

fn new_linker(engine: &Engine) -> wasmtime::Result<Linker<InstanceState>> {
    let mut linker = Linker::new(engine);
    wit::link_imports(&mut linker)?;
    wasi::link(&mut linker)?;
    Ok(linker)
}

impl Module for Compiled {
    fn manifest(&self) -> &Manifest {
        &self.file.manifest
    }

    fn instantiate(&self, seed: u64) -> Box<dyn Instance> {
        let kind = self.file.manifest.kind;
        Box::new(SandboxedInstance::new(&self.engine, kind, self.world.clone(), self.limits, seed))
    }
}
