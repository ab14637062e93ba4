//! What each crate must not know.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use ccl_test_support::{Ran, repository};
use serde_json::Value;

use crate::trial::*;

/// Each crate of the workspace, with what it needs in order to build and run.
struct Graph(BTreeMap<String, Vec<String>>);

impl Graph {
    fn read() -> Self {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(repository());
        let ran = Ran::of(&mut cargo);
        let metadata: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"));
        let crates = list(&metadata["packages"]).iter().map(|package| {
            let needed = list(&package["dependencies"]).iter().filter(|it| it["kind"] != "dev");
            (text(&package["name"]).to_owned(), needed.map(|it| text(&it["name"]).to_owned()).collect())
        });
        Self(crates.collect())
    }

    /// Directly, or through other crates of the workspace.
    fn reach(&self, name: &str) -> BTreeSet<&str> {
        let through =
            |needed: &String| if self.0.contains_key(needed) { self.reach(needed) } else { BTreeSet::new() };
        self.0[name].iter().flat_map(through).chain(self.0[name].iter().map(String::as_str)).collect()
    }

    fn own_reach(&self, name: &str) -> Vec<&str> {
        self.reach(name).into_iter().filter(|needed| self.0.contains_key(*needed)).collect()
    }
}

#[test]
fn the_game_the_runtime_and_the_arena_know_no_socket_file_clock_or_thread() {
    let graph = Graph::read();
    let outside =
        ["tokio", "reqwest", "axum", "hyper", "rusqlite", "rayon", "tempfile", "getrandom", "interprocess"];
    for name in ["game", "runtime", "arena"] {
        let reach = graph.reach(&format!("ccl-{name}"));
        assert!(outside.iter().all(|other| !reach.contains(other)), "{name} reaches {reach:?}");
        for path in files_under(repository().join("host").join(name).join("src")) {
            let source = fs::read_to_string(&path).unwrap();
            let words =
                BTreeSet::from_iter(source.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':'));
            let paths = [
                "std::fs",
                "std::net",
                "std::thread",
                "std::time",
                "std::process",
                "std::env",
                "fs::",
                "thread::",
            ];
            let found = words.iter().find(|word| paths.iter().any(|banned| word.starts_with(banned)));
            assert_eq!(found, None, "in {}", path.display());
        }
    }
}

#[test]
fn the_runtime_cannot_see_the_arena_and_a_module_reaches_only_the_runtime() {
    let graph = Graph::read();
    assert_eq!(graph.own_reach("ccl-runtime"), ["ccl-error", "ccl-game", "ccl-manifest"]);
    assert_eq!(graph.own_reach("ccl-arena"), ["ccl-error", "ccl-game"]);
    assert_eq!(
        graph.own_reach("ccl-sandbox"),
        ["ccl-error", "ccl-game", "ccl-manifest", "ccl-runtime", "ccl-speech"]
    );
    assert_eq!(graph.own_reach("ccl-client"), ["ccl-error", "ccl-game", "ccl-wire"]);
}

#[test]
fn only_the_sandbox_names_wasmtime_and_discovery_cannot_reach_it() {
    let graph = Graph::read();
    let names_it =
        |name: &&str| graph.0[*name].iter().any(|it| it.starts_with("wasmtime") || it.starts_with("wit-"));
    let product = graph.own_reach("ccl-cli").into_iter().chain(["ccl-cli"]);
    assert_eq!(Vec::from_iter(product.filter(names_it)), ["ccl-sandbox"]);
    assert_eq!(graph.own_reach("ccl-manifest"), ["ccl-error", "ccl-game"]);
}

#[test]
fn nothing_depends_on_the_cli() {
    assert!(Graph::read().0.values().flatten().all(|needed| needed != "ccl-cli"));
}

#[test]
fn the_server_reaches_no_client_and_the_hub_holds_no_skill() {
    let graph = Graph::read();
    assert_eq!(graph.own_reach("ccl-wire"), ["ccl-game"]);
    for (name, others) in [
        ("ccl-server", &["ccl-client", "ccl-hub", "ccl-sandbox", "reqwest"][..]),
        ("ccl-hub", &["ccl-skills", "ccl-sandbox"]),
        ("ccl-agent-driver", &["ccl-app"]),
    ] {
        let reach = graph.reach(name);
        assert!(others.iter().all(|other| !reach.contains(other)), "{name} reaches {reach:?}");
    }
}

#[test]
fn only_the_cli_parses_a_command_line_and_the_library_prints_nothing() {
    let graph = Graph::read();
    let parses = |name: &&str| graph.0[*name].iter().any(|it| it.starts_with("clap"));
    assert_eq!(Vec::from_iter(graph.own_reach("ccl-cli").into_iter().filter(parses)), [""; 0]);
    for path in files_under(repository().join("host/app/src")) {
        let source = fs::read_to_string(&path).unwrap();
        assert!(!["stdout()", "stderr()"].iter().any(|it| source.contains(it)), "in {}", path.display());
    }
}

/// The top-level modules that each top-level module of a crate imports.
#[allow(clippy::unwrap_used, reason = "a helper of the tests fails as they do")]
fn imports_by_area(name: &str) -> BTreeMap<String, BTreeSet<String>> {
    let root = repository().join("host").join(name).join("src");
    let area_of = |path: &Path| {
        let top = path.strip_prefix(&root).unwrap().iter().next().unwrap();
        top.to_str().unwrap().trim_end_matches(".rs").to_owned()
    };
    let mut imports =
        BTreeMap::from_iter(files_under(root.clone()).iter().map(|it| (area_of(it), BTreeSet::new())));
    let areas = BTreeSet::from_iter(imports.keys().cloned());
    for path in files_under(root.clone()) {
        let source = fs::read_to_string(&path).unwrap();
        let named = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split(';').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
        let named = named.filter_map(|it| it.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next());
        let others = named.filter(|it| areas.contains(*it) && *it != area_of(&path));
        imports.get_mut(&area_of(&path)).unwrap().extend(others.map(str::to_owned));
    }
    imports
}

#[test]
fn the_areas_of_the_library_import_only_those_listed_before_them() {
    let listing = fs::read_to_string(repository().join("host/app/src/lib.rs")).unwrap();
    let order =
        Vec::from_iter(listing.lines().filter_map(|line| line.strip_prefix("//! - [`")?.split('`').next()));
    let imports = imports_by_area("app");
    assert!(imports["tools"].contains("play") && imports["play"].contains("skills"));
    for (area, imported) in imports.iter().filter(|(area, _)| *area != "lib") {
        let place = order.iter().position(|it| it == area).unwrap_or_else(|| panic!("{area} is not listed"));
        let later = Vec::from_iter(imported.iter().filter(|it| !order[..place].contains(&it.as_str())));
        assert!(later.is_empty(), "{area} imports {later:?}");
    }
}

#[test]
fn the_areas_of_the_cli_import_each_other_in_no_circle() {
    let mut imports = imports_by_area("cli");
    assert!(imports["cli"].contains("commands"));
    while let Some(leaf) = imports.iter().find(|(_, imported)| imported.is_empty()).map(|it| it.0.clone()) {
        imports.remove(&leaf);
        imports.values_mut().for_each(|imported| imported.retain(|it| *it != leaf));
    }
    assert!(imports.is_empty(), "{imports:#?}");
}
