//! The files in `released/`, which only ever grow.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use ccl_test_support::{Home, home, repository};
use walkdir::WalkDir;

pub fn folder() -> PathBuf {
    repository().join("tests/promises/released")
}

pub fn promised(list: &str) -> BTreeSet<String> {
    fs::read_to_string(folder().join(list)).unwrap().lines().map(str::to_owned).collect()
}

/// Every line of the list must still be there. `CCL_PROMISE=1` adds the new ones, and removes none.
#[track_caller]
pub fn assert_kept(list: &str, present: &BTreeSet<String>) {
    if env::var_os("CCL_PROMISE").is_some() {
        let all: String = promised(list).union(present).map(|line| format!("{line}\n")).collect();
        fs::write(folder().join(list), all).unwrap();
    }
    let promised = promised(list);
    assert!(!promised.is_empty());
    let broken: Vec<_> = promised.difference(present).collect();
    assert!(broken.is_empty(), "{list} promises these, and they are gone: {broken:#?}");
}

/// The same, and nothing new goes unlisted.
#[track_caller]
pub fn assert_listed(list: &str, present: &BTreeSet<String>) {
    assert_kept(list, present);
    let new: Vec<_> = present.difference(&promised(list)).cloned().collect();
    assert!(new.is_empty(), "to promise these for good, run the test with CCL_PROMISE=1: {new:#?}");
}

/// A home for each release, as `keep.sh` left it.
pub fn homes() -> Vec<Home> {
    let unpack = |archive: PathBuf| {
        let home = home!();
        assert!(
            Command::new("tar").arg("-xf").arg(archive).current_dir(home.path()).status().unwrap().success()
        );
        // It names each project by its whole path.
        let sources = home.workspace().join("ccl/local-modules.json");
        if let Ok(text) = fs::read_to_string(&sources) {
            let folder = home.path().canonicalize().unwrap();
            fs::write(sources, text.replace("{home}", folder.to_str().unwrap())).unwrap();
        }
        home
    };
    let homes: Vec<_> = files_in(&folder(), "xz").map(unpack).collect();
    assert!(!homes.is_empty());
    homes
}

pub fn files_in(folder: &Path, extension: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(move |path| path.extension().is_some_and(|it| it == extension))
}
