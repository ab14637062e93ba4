use ccl_test_support::guest::Guest;
use wasmtime::{Config, ModuleVersionStrategy};

use super::*;

/// Loads a module whose entry is intact, and was made with the sandbox's settings so changed.
fn load_entry_from(change: fn(&mut Config)) -> Result<Arc<Compiled>, LoadError> {
    let folder = tempfile::tempdir().unwrap();
    let absent = Compiler { program: folder.path().join("absent"), arguments: Vec::new() };
    let sandbox = Sandbox::new(Limits::default(), absent, folder.path().into()).unwrap();
    let file = ModuleFile::from_bytes(Guest::behavior("cached").build()).unwrap();
    let (contents, mut config) = (file.contents().unwrap(), sandbox.engine.config().clone());
    change(&mut config);
    let native = Engine::new(&config).unwrap().precompile_component(&contents.bytes).unwrap();
    sandbox.cache.put(&contents.sha256, &native).unwrap();
    sandbox.load(&file)
}

#[test]
fn an_entry_from_another_wasmtime_or_other_settings_goes_to_the_compiler() {
    assert!(load_entry_from(|_| ()).unwrap().was_cached);
    let changes: [fn(&mut Config); 3] = [
        |config| _ = config.module_version(ModuleVersionStrategy::Custom("47".into())).unwrap(),
        |config| _ = config.consume_fuel(false),
        |config| _ = config.epoch_interruption(false),
    ];
    for change in changes {
        assert!(matches!(load_entry_from(change), Err(LoadError::Compiler(_))));
    }
}
