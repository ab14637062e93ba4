//! A cache that cannot be trusted or written costs only time.

use std::fs;
use std::path::PathBuf;

use ccl_test_support::guest::Guest;
use ccl_test_support::{Home, home};

use crate::trial::*;

fn was_cached(home: &Home, guest: &Guest) -> bool {
    home.json(&["module", "check", "--json", &save(home, guest)])["cached"] == true
}

/// A home whose cache has one entry.
fn cached(guest: &Guest) -> (Home, PathBuf) {
    let home = uncached(home!());
    assert_eq!([was_cached(&home, guest), was_cached(&home, guest)], [false, true]);
    let mut entries = fs::read_dir(home.path().join("cache")).expect("there is a cache").flatten();
    (home, entries.next().expect("it has an entry").path())
}

#[test]
fn a_damaged_entry_or_another_modules_is_compiled_again() {
    let (home, entry) = cached(&subject());
    let (_other_home, others) = cached(&subject().call("unreachable"));
    let whole = fs::read(&entry).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 4] ^= 1;
    for damaged in [Vec::new(), whole[..whole.len() / 2].to_vec(), flipped, fs::read(others).unwrap()] {
        fs::write(&entry, damaged).unwrap();
        assert_eq!([was_cached(&home, &subject()), was_cached(&home, &subject())], [false, true]);
    }
}

#[test]
fn a_changed_file_is_compiled_again_whatever_its_name() {
    let (home, _) = cached(&subject());
    assert!(!was_cached(&home, &subject().call("nop")));
    assert!(was_cached(&home, &subject()));
}

/// Permissions would not stop a test that runs as root.
#[test]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let (home, entry) = cached(&subject());
    fs::remove_file(&entry).unwrap();
    fs::create_dir(&entry).unwrap();
    assert!(!was_cached(&home, &subject()));

    fs::remove_dir_all(home.path().join("cache")).unwrap();
    home.write("cache", "not a folder");
    Trial::in_home(&home, &[&subject()]).passes();
}
