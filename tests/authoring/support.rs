use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ccl_test_support::{Home, Ran, home};
use serde_json::Value;

pub fn author() -> Home {
    home!().with_toolchains(env!("CARGO_TARGET_TMPDIR"))
}

pub fn new_project(home: &Home, folder: &str, kind: &str, language: &str) -> PathBuf {
    let made = home.json(&["module", "new", folder, "--kind", kind, "--lang", language, "--json"]);
    home.path().join(text(&made["source"]))
}

#[track_caller]
pub fn run_tool(home: &Home, program: &str, arguments: &[&str], folder: &str, says: &str) {
    let sealed = home.command(arguments);
    let variables = sealed.get_envs().filter_map(|(name, value)| Some((name, value?)));
    let mut tool = Command::new(program);
    let ran = Ran::of(tool.args(arguments).env_clear().envs(variables).current_dir(home.path().join(folder)));
    assert!(ran.status == Some(0) && ran.stdout.contains(says), "{ran:#?}");
}

/// Replaces text that must be there.
#[track_caller]
pub fn edit(path: &Path, old: &str, new: &str) {
    let contents = fs::read_to_string(path).expect("the file is there");
    assert!(contents.contains(old), "{} has no {old:?}", path.display());
    fs::write(path, contents.replace(old, new)).expect("the file can be written");
}

/// The JSON of a command that runs to its end, and exits with 1.
#[track_caller]
pub fn failing(home: &Home, arguments: &[&str]) -> Value {
    let ran = home.run(arguments);
    assert!(ran.status == Some(1) && ran.json()["error"].is_null(), "{arguments:?}: {ran:#?}");
    ran.json()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[track_caller]
pub fn assert_has(value: &Value, part: &str) {
    assert!(value.to_string().contains(part), "{part:?} is not in {value:#}");
}
