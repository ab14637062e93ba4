//! Storage that fails.

use std::fs;
use std::path::PathBuf;

use ccl_test_support::{Home, Ran, home};

use crate::{ENDLESS, training};

const USER_VERSION_OFFSET: usize = 60;

/// A home that has played, and whose databases are each one closed file.
fn played() -> (Home, PathBuf) {
    let (home, mut owner) = training();
    home.json(&["game", "quit"]);
    owner.exit();
    home.json(&["load"]);
    let folder = home.json(&["data", "path"])["path"].as_str().unwrap().into();
    (home, folder)
}

#[test]
fn a_damaged_or_newer_database_is_named_and_left_as_it_is() {
    let (home, folder) = played();
    for (file, command) in
        [("history.db", &["events"][..]), ("history.db", &["join"]), ("arena.db", &["account", "info"])]
    {
        let (path, whole) = (folder.join(file), fs::read(folder.join(file)).unwrap());
        let (mut damaged, mut newer) = (whole.clone(), whole.clone());
        damaged[..4096].fill(b'x');
        newer[USER_VERSION_OFFSET + 3] = 99;
        for (bytes, code) in [(damaged, "DATABASE_DAMAGED"), (newer, "DATABASE_TOO_NEW")] {
            fs::write(&path, &bytes).unwrap();
            let error = home.error(command);
            assert_eq!(error["code"], code, "{file}");
            assert!(error["message"].as_str().unwrap().contains(file));
            assert!(fs::read(&path).unwrap() == bytes, "{file} was changed");
        }
        fs::write(&path, whole).unwrap();
    }
    home.stored("game_started");
}

#[test]
fn newer_or_damaged_settings_are_named_and_left_as_they_are() {
    let home = home!();
    let settings =
        PathBuf::from(home.json(&["data", "path"])["path"].as_str().unwrap()).join("settings.json");
    for (text, code) in [(r#"{"version": 2}"#, "FORMAT_TOO_NEW"), (r#"{"version": 1,"#, "FILE_DAMAGED")] {
        fs::write(&settings, text).unwrap();
        assert_eq!(home.error(&["behavior", "idle", "5"])["code"], code);
        assert_eq!(fs::read_to_string(&settings).unwrap(), text);
    }
}

/// A cap on a file's size makes writes fail as a full disk does, and needs no privileges.
#[cfg(unix)]
#[test]
fn an_owner_whose_writes_fail_says_so_and_the_next_one_goes_on() {
    let operator = home!();
    let arena = operator.serve(ENDLESS, &["--speed", "10"]);
    let home = home!().playing_at(&arena.url, "cramped");
    let mut owner = home.spawn(&["start", "training", "dummy"]);
    owner.hear("game_started");
    owner.kill();
    let before = home.all_events();

    let capped = ["/bin/sh", "-c", r#"trap '' XFSZ; ulimit -f 1024; exec "$0" "$@""#];
    let ran = Ran::of(&mut home.command_under(&capped, &["join"]));
    let error = ccl_test_support::owner::parse(ran.stdout.lines().last().unwrap())["error"].take();
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(1), ""));
    assert!(error["message"].as_str().unwrap().contains("history.db"), "{error}");
    assert!(error["hint"].as_str().unwrap().contains("space"), "{error}");

    assert!(home.all_events().starts_with(&before));
    let _owner = home.spawn(&["join"]);
    ccl_test_support::eventually("the game", || {
        (home.run(&["aside", "Back"]).status == Some(0)).then_some(())
    });
}
