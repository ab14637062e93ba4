//! How much a game stores, and how to get the space back.

use std::path::PathBuf;

use ccl_test_support::guest::{Guest, assert, log, on_call};
use ccl_test_support::{Home, Ran, eventually, home};
use rusqlite::Connection;

use crate::in_training;

fn history(home: &Home) -> Connection {
    Connection::open(home.json(&["data", "path"])["database"].as_str().unwrap()).unwrap()
}

fn number(database: &Connection, sql: &str) -> i64 {
    database.query_row(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_finished_game_is_stored_once_and_can_still_be_reviewed_and_watched() {
    let home = home!().with_arena(5, crate::ENDLESS);
    // If the only crab left, that would end the game, and the whole story would be stored too.
    let mut owner = home.spawn(&["start", "training", "dummy", "--role", "shrimp_generic"]);
    owner.hear("game_started");
    home.json(&["aside", "Kept"]);
    let history = history(&home);
    assert!(number(&history, "SELECT count(*) FROM log") > 0);
    home.json(&["behavior", "start", "wait", "--set", "secs=0.5", "--layer", "short", "--wait"]);
    home.json(&["game", "quit"]);
    owner.exit();
    assert_eq!(number(&history, "SELECT count(*) FROM log"), 0);

    assert_eq!(home.json(&["review"])["truth"], "own_view");
    home.json(&["game", "watch", "--game", "1"]);
    let recording =
        PathBuf::from(home.json(&["data", "path"])["recordings"].as_str().unwrap()).join("game-1.cclrec");
    assert!(home.run(&["replay", recording.to_str().unwrap(), "--timeline"]).stdout.contains("Kept"));
    std::fs::remove_file(recording).unwrap();
    assert_eq!(home.error(&["review"])["code"], "FILE_NOT_FOUND");
}

#[test]
fn only_the_changed_key_of_a_store_is_written_and_the_next_owner_has_all_of_it() {
    let set = |key, value: &str| assert(format!("(call $store_set `{key}` (i32.const 1) {value})"));
    let has_large = "(call $store_get `large` (i32.const 64)) (i32.load8_u (i32.const 64))";
    let fill = format!(
        "(memory.fill (i32.const 100000) (i32.const 120) (i32.const 60000)) {}",
        set("large", "(i32.const 100000) (i32.const 60000)")
    );
    let small = "(i32.const 100000) (i32.add (i32.const 1) (i32.rem_u (global.get $calls) (i32.const 9)))";
    let guest = Guest::perception("hoarder", &["visual.x"])
        .call(on_call(
            1,
            format!("(if (block (result i32) {has_large}) (then {}) (else {fill}))", log("restored")),
        ))
        .call(set("small", small));
    let home = home!();
    home.add_local_module("hoarder", guest.build());
    let (home, mut owner) = in_training(home, 10);
    let history = history(&home);
    let rewrites = "CREATE TABLE written (bytes); CREATE TRIGGER counted AFTER UPDATE ON module_values
                    BEGIN INSERT INTO written VALUES (length(new.value)); END";
    history.execute_batch(rewrites).unwrap();
    eventually("some ticks", || (number(&history, "SELECT count(*) FROM written") > 20).then_some(()));
    assert!(number(&history, "SELECT max(bytes) FROM written") < 10);
    assert!(number(&history, "SELECT length(checkpoint) FROM progress") < 10_000);

    owner.kill();
    let _owner = home.spawn(&["join"]);
    eventually("the restored store", || {
        home.run(&["module", "logs", "local/hoarder"]).stdout.contains("restored").then_some(())
    });
}

/// The disk is a small one of the test's own, in a namespace, which needs no privileges.
#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_doctor_says_so_and_prune_makes_room() {
    let home = home!().with_arena(100, "seats = 6\ngame_secs = 60");
    for _ in 0..3 {
        assert_eq!(home.run(&["start", "match"]).status, Some(0));
    }
    let script = r#"
        set -e
        mkdir disk && mount -t tmpfs -o size=32m tmpfs disk && cp -a .clawclaw disk/workspace
        export CLAWCLAW_WORKSPACE_DIR=$PWD/disk/workspace
        head -c "$1" /dev/zero > disk/spare
        if [ "$1" = 0 ]; then
            export CLAWCLAW_CACHE_DIR=$PWD/disk/cache
            "$0" arena run --games 1 > /dev/null
        fi
        cat /dev/zero > disk/filler 2> /dev/null || rm disk/spare
        "$0" doctor --json || true
        "$0" data prune --keep 0
        umount disk && rmdir disk"#;
    // With nothing free at all, only the cache of compiled modules can make the first room.
    for free_bytes in ["458752", "0"] {
        let mut command =
            home.command_under(&["unshare", "--map-root-user", "--mount", "sh", "-c", script], &[free_bytes]);
        let ran = Ran::of(command.env("PATH", std::env::var_os("PATH").unwrap()));
        assert_eq!(ran.status, Some(0), "{ran:#?}");
        let lines = Vec::from_iter(ran.stdout.lines().map(ccl_test_support::owner::parse));
        assert!(lines[0]["ok"] == false && lines[0].to_string().contains("DISK_FULL"), "{}", lines[0]);
        assert_eq!((&lines[1]["deleted"]["games"], &lines[1]["kept_games"]), (&3.into(), &0.into()));
    }
}
