//! What earlier games leave behind.

use std::fs;
use std::path::PathBuf;

use ccl_test_support::{Home, eventually, home};

const SHORT: &str = "seats = 6\ngame_secs = 20";

fn play(home: &Home) {
    assert_eq!(home.spawn(&["start", "match"]).exit(), Some(0));
}

fn place(home: &Home, name: &str) -> PathBuf {
    home.json(&["data", "path"])[name].as_str().unwrap().into()
}

#[test]
fn the_end_of_a_game_that_no_owner_saw_is_not_taken_for_the_next_ones() {
    let operator = home!();
    let arena = operator.serve(SHORT, &["--speed", "10"]);
    let home = home!().playing_at(&arena.url, "away");
    let mut owner = home.spawn(&["start", "match"]);
    owner.hear("game_started");
    owner.kill();
    eventually("the game's end", || {
        (home.json(&["load"])["participation"]["status"] == "idle").then_some(())
    });
    play(&home);
    let events = home.all_events();
    let told = events.iter().filter(|it| it["type"] == "game_over" || it["code"] == "EARLIER_GAME_ENDED");
    assert_eq!(
        Vec::from_iter(told.map(|it| it["type"].as_str().unwrap())),
        ["game_over", "notice", "game_over"]
    );
}

#[test]
fn a_new_database_replaces_no_recording() {
    let home = home!().with_arena(100, SHORT);
    play(&home);
    fs::rename(place(&home, "database"), home.path().join("aside.db")).unwrap();
    play(&home);
    assert_eq!(fs::read_dir(place(&home, "recordings")).unwrap().count(), 2);
    assert_eq!(fs::read_dir(place(&home, "path").join("stories")).unwrap().count(), 2);
}

#[test]
fn pruning_empties_the_embedded_arena_too_and_keeps_the_rating() {
    let home = home!().with_arena(100, SHORT);
    (0..3).for_each(|_| play(&home));
    let account = home.json(&["account", "info"]);
    home.json(&["data", "prune", "--keep", "1"]);
    let arena = rusqlite::Connection::open(place(&home, "path").join("arena.db")).unwrap();
    let games = "SELECT count(*) FROM (SELECT game FROM events UNION SELECT game FROM reels)";
    assert_eq!(arena.query_row(games, [], |row| row.get(0)), Ok(1));
    assert_eq!(home.json(&["account", "info"]), account);
    assert_eq!(fs::read_dir(place(&home, "path").join("stories")).unwrap().count(), 1);
}
