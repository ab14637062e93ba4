mod indexes;
mod installs;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use ccl_error::{Code, Result};
use ccl_manifest::{Manifest, ModuleFile, embed};
use serde_json::Value;
use tempfile::TempDir;

use crate::{Change, Consent, Fetcher, Hub, Installer, Published, Publisher, Source, Store};

const FETCHER: Fetcher = Fetcher::anonymous(Duration::from_secs(60));
const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

/// `release` is like `alice/shadow@1.0.0`.
fn module(release: &str, toml: &str) -> ModuleFile {
    let (id, version) = release.split_once('@').unwrap();
    let manifest = Manifest::from_toml(&format!("id = '{id}'\nversion = '{version}'\n{toml}")).unwrap();
    ModuleFile::from_bytes(embed(EMPTY_COMPONENT, &manifest).unwrap()).unwrap()
}

fn behavior(release: &str, actions: &[&str]) -> ModuleFile {
    module(release, &format!("kind = 'behavior'\napi = 3\ndescription = 'Walks'\nactions = {actions:?}"))
}

fn trigger(release: &str, bound: &str) -> ModuleFile {
    module(release, &format!("kind = 'trigger'\napi = 4\ndescription = 'Runs'\ntrigger.behavior = '{bound}'"))
}

#[track_caller]
fn code<T>(result: Result<T>) -> Code {
    result.err().expect("it should be refused").code
}

/// A player with two indexes, `first` and `second`.
struct World {
    folder: TempDir,
    store: Store,
    sources: Vec<Source>,
    starters: Vec<ModuleFile>,
}

impl World {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let sources = ["first", "second"].map(|name| Source::Folder(folder.path().join(name))).to_vec();
        let store = Store::new(&folder.path().join("account"));
        let world = Self { folder, store, sources, starters: vec![trigger("ccl/alert@1.0.0", "ccl/flee")] };
        for index in ["first", "second"] {
            world.publish_with(index, "filler", &behavior(&format!("{index}/filler@1.0.0"), &[])).unwrap();
        }
        world
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn publish_with(&self, index: &str, key: &str, file: &ModuleFile) -> Result<Published> {
        let (key_file, index_folder) = (&self.path(&format!("keys/{key}.key")), &self.path(index));
        Publisher { key_file, index_folder, registry: None, fetcher: FETCHER, check: &|_| Ok(()) }
            .publish(file)
    }

    fn publish(&self, file: &ModuleFile) -> Published {
        self.publish_with("first", "usual", file).unwrap()
    }

    fn edit_index(&self, edit: impl FnOnce(&mut Value)) {
        let mut index = serde_json::from_slice(&fs::read(self.path("first/index.json")).unwrap()).unwrap();
        edit(&mut index);
        fs::write(self.path("first/index.json"), index.to_string()).unwrap();
    }

    fn hub(&self) -> Result<Hub> {
        Hub::open(&self.starters, &self.sources, &FETCHER)
    }

    fn installer(&self, allowed: &[&str]) -> Installer<'_> {
        let allowed = allowed.iter().map(|it| it.parse().unwrap()).collect();
        Installer {
            store: &self.store,
            starters: &self.starters,
            sources: &self.sources,
            own_ids: &[],
            fetcher: FETCHER,
            consent: Consent { allowed, accepted_key: None },
            check: &|_| Ok(()),
        }
    }

    fn install(&self, target: &str) -> Result<Change> {
        self.install_allowing(target, &[])
    }

    fn install_allowing(&self, target: &str, allowed: &[&str]) -> Result<Change> {
        Ok(self.installer(allowed).install(&target.parse().unwrap())?.0)
    }

    fn save(&self, file: &ModuleFile) -> String {
        fs::write(self.path("loose.wasm"), file.contents().unwrap().bytes).unwrap();
        self.path("loose.wasm").display().to_string()
    }
}
