//! Storage that fails.

use std::fs;
use std::path::PathBuf;

use ccl_test_support::{Home, Ran, eventually, home};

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
    eventually("the game", || (home.run(&["aside", "Back"]).status == Some(0)).then_some(()));
}

fn findings(home: &Home, check: &str) -> Vec<String> {
    let report = home.run(&["doctor", "--json"]).json();
    let found = report["findings"].as_array().unwrap().iter().filter(|finding| finding["check"] == check);
    found.map(|finding| format!("{} {}", finding["status"], finding["detail"])).collect()
}

#[test]
fn a_damaged_game_on_the_embedded_arena_costs_neither_the_account_nor_the_stake() {
    for way_out in [&["join"][..], &["game", "quit"], &["start", "match", "--detach"]] {
        let home = home!().with_arena(5, ENDLESS);
        let mut owner = home.spawn(&["start", "match"]);
        owner.hear("game_started");
        owner.kill();
        let folder = PathBuf::from(home.json(&["data", "path"])["path"].as_str().unwrap());
        let arena = rusqlite::Connection::open(folder.join("arena.db")).unwrap();
        let truncate = "UPDATE games SET progress = substr(progress, 1, 99) RETURNING public_id";
        let game_id: String = arena.query_row(truncate, [], |row| row.get(0)).unwrap();
        drop(arena);

        let ran = home.run(way_out);
        assert_eq!(ran.status, Some(0), "{ran:#?}");
        if way_out[0] != "game" {
            home.stored("notice");
            assert!(home.all_events().iter().any(|event| event["code"] == "GAME_SET_ASIDE"));
        }
        let beans = if way_out[0] == "start" { 900 } else { 1000 };
        eventually("the stake", || (home.json(&["account", "info"])["beans"] == beans).then_some(()));
        let found = findings(&home, "games");
        assert!(matches!(&found[..], [it] if it.contains("warning") && it.contains(&game_id)), "{found:?}");
        home.json(&["game", "quit"]);
    }
}

#[test]
fn a_player_is_told_while_the_arena_cannot_write_and_when_it_goes_on() {
    let operator = home!();
    let arena = operator.serve(ENDLESS, &[]);
    let home = home!().playing_at(&arena.url, "patient");
    let mut owner = home.spawn(&["start", "training", "dummy"]);
    owner.hear("game_started");
    let database = rusqlite::Connection::open(operator.workspace().join("ccl/arena/arena.db")).unwrap();
    let fail = "CREATE TRIGGER full BEFORE UPDATE ON games BEGIN SELECT RAISE(FAIL, 'disk is full'); END";
    database.execute(fail, []).unwrap();

    assert!(owner.hear("notice").contains("STORAGE_FAILED"));
    assert!(findings(&home, "server")[0].contains("cannot write to its disk"));
    assert!(arena.process.lines()[1].contains("disk is full"));
    database.execute("DROP TRIGGER full", []).unwrap();
    assert!(owner.hear("notice").contains("GAME_RESUMED"));
}

#[cfg(unix)]
#[test]
fn an_owner_whose_workspace_is_deleted_says_so_and_leaves_the_new_one_alone() {
    let (home, mut owner) = training();
    // A rename takes it away in one step, with no race against the Owner's writes.
    fs::rename(home.workspace(), home.path().join("moved")).unwrap();
    home.json(&["load"]);
    assert_eq!(owner.exit(), Some(1));
    assert!(owner.lines().last().unwrap().contains("WORKSPACE_GONE"));
    let paths = home.json(&["data", "path"]);
    assert_eq!(
        (paths["games"].as_u64(), fs::exists(paths["recordings"].as_str().unwrap()).unwrap()),
        (Some(0), false)
    );

    let mut next = home.spawn(&["--workspace-dir", "moved", "join"]);
    next.hear("owner_rejoined");
}

#[test]
fn an_address_that_is_no_lobby_is_named_as_such() {
    let operator = home!();
    let arena = operator.serve("", &[]);
    let home = home!().with("CLAWCLAW_SERVER", &format!("{}/watch", arena.url));
    let error = home.error(&["account", "register", "--name", "lost"]);
    assert_eq!(error["code"], "NOT_A_LOBBY");
    assert!(error["message"].as_str().unwrap().contains("/watch is not a ClawClaw lobby"), "{error}");
    assert!(findings(&home, "server")[0].contains("not a ClawClaw lobby"));
}
