//! What each crate must not know.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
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
    assert_eq!(graph.own_reach("ccl-runtime"), ["ccl-game", "ccl-manifest"]);
    assert_eq!(graph.own_reach("ccl-arena"), ["ccl-game"]);
    assert_eq!(graph.own_reach("ccl-sandbox"), ["ccl-game", "ccl-manifest", "ccl-runtime"]);
    assert_eq!(graph.own_reach("ccl-client"), ["ccl-game"]);
}

#[test]
fn only_the_sandbox_names_wasmtime_and_discovery_cannot_reach_it() {
    let graph = Graph::read();
    let names_it =
        |name: &&str| graph.0[*name].iter().any(|it| it.starts_with("wasmtime") || it.starts_with("wit-"));
    let product = graph.own_reach("ccl-cli").into_iter().chain(["ccl-cli"]);
    assert_eq!(Vec::from_iter(product.filter(names_it)), ["ccl-sandbox"]);
    assert_eq!(graph.own_reach("ccl-manifest"), ["ccl-game"]);
}

#[test]
fn nothing_depends_on_the_cli() {
    assert!(Graph::read().0.values().flatten().all(|needed| needed != "ccl-cli"));
}
