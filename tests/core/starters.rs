//! The ready-built starters that the binary carries.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ccl_manifest::{Manifest, ModuleFile, sha256_hex};
use ccl_test_support::repository;

use crate::trial::files_under;

/// The same as in `examples-modules/rebuild.sh`.
const SHARED_SOURCES: [&str; 11] = [
    "examples-modules/Cargo.toml",
    "examples-modules/Cargo.lock",
    "examples-modules/rebuild.sh",
    "examples-modules/bot/Cargo.toml",
    "examples-modules/bot/src",
    "tests/opponents/tricks",
    "tests/opponents/debate-0.8.0.toml",
    "sdk-rust/Cargo.toml",
    "sdk-rust/src",
    "sdk-rust/wit",
    "wit",
];

fn projects(root: &Path) -> Vec<PathBuf> {
    let folders = fs::read_dir(root.join("examples-modules")).expect("the folder is there").flatten();
    let is_project =
        |folder: &PathBuf| ["Cargo.toml", "ccl-module.toml"].iter().all(|it| folder.join(it).exists());
    folders.map(|entry| entry.path()).filter(is_project).collect()
}

/// The sources that were changed, added or removed since the starters were built.
fn stale_sources(root: &Path) -> Vec<PathBuf> {
    let record =
        fs::read_to_string(root.join("examples-modules/built/sources.sha256")).expect("there is a record");
    let mut recorded: BTreeMap<_, _> =
        record.lines().map(|line| (root.join(&line[66..]), &line[..64])).collect();
    let own = projects(root)
        .into_iter()
        .flat_map(|it| ["Cargo.toml", "ccl-module.toml", "src"].map(|part| it.join(part)));
    let mut sources =
        Vec::from_iter(own.chain(SHARED_SOURCES.map(|path| root.join(path))).flat_map(files_under));
    sources
        .retain(|path| recorded.remove(path) != Some(&sha256_hex(&fs::read(path).expect("it can be read"))));
    sources.into_iter().chain(recorded.into_keys()).collect()
}

#[test]
fn the_built_starters_are_as_new_as_their_sources() {
    assert_eq!(stale_sources(repository()), [] as [PathBuf; 0], "run examples-modules/rebuild.sh");
}

#[test]
fn a_changed_a_removed_and_a_new_source_are_each_noticed() {
    let home = ccl_test_support::home!();
    let [kept, changed, new, removed] =
        ["kept", "changed", "new", "removed"].map(|name| format!("wit/{name}.wit"));
    let record = [&kept, &changed, &removed].map(|path| format!("{}  {path}\n", sha256_hex(b"old")));
    home.write("examples-modules/built/sources.sha256", record.concat());
    for (path, contents) in [(&kept, "old"), (&changed, "new"), (&new, "new")] {
        home.write(path, contents);
    }
    assert_eq!(stale_sources(home.path()), [changed, new, removed].map(|path| home.path().join(path)));
}

#[test]
fn each_project_is_built_with_its_manifest_and_links() {
    let home = ccl_test_support::home!();
    let projects = projects(repository());
    for project in &projects {
        let manifest =
            Manifest::from_toml(&fs::read_to_string(project.join("ccl-module.toml")).unwrap()).unwrap();
        let built = repository().join(format!("examples-modules/built/{}.wasm", manifest.id.name()));
        let embedded = ModuleFile::open(&built).unwrap().manifest;
        // The build adds `requires`, from what the code imports.
        assert_eq!(*embedded, Manifest { requires: embedded.requires.clone(), ..manifest.clone() });
        let checked = home.json(&["module", "check", "--json", &manifest.id]);
        assert_eq!(checked["sha256"], sha256_hex(&fs::read(built).unwrap()));
    }
    let built = files_under(repository().join("examples-modules/built"));
    assert_eq!(
        built.iter().filter(|path| path.extension().is_some_and(|it| it == "wasm")).count(),
        projects.len()
    );
}
