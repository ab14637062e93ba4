//! One room Owner, game after game. It reads `/proc`, so it is for Linux.

#![cfg(target_os = "linux")]

use std::fs;

use ccl_test_support::{eventually, home};

const GAMES: usize = 100;
/// Caches, and the allocator's pools, fill during these.
const WARM_UP_GAMES: usize = 20;
/// A leak of 50 KB a game would pass this.
const MAX_GROWTH_KIB: usize = 4000;
const SHORT_GAMES: &str =
    "seats = 6\ngame_secs = 30\nkill_cooldown_secs = 3\nspeech_turn_secs = 1\nvote_secs = 1";

/// Resident KiB, threads and file descriptors.
fn holdings(pid: u32) -> [usize; 3] {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let field =
        |name| status.split_whitespace().skip_while(|word| *word != name).nth(1).unwrap().parse().unwrap();
    [field("RssAnon:"), field("Threads:"), fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count()]
}

#[test]
#[expect(clippy::print_stdout, reason = "it shows the figures")]
fn a_hundred_games_leave_memory_threads_and_descriptors_flat() {
    let home = home!().with_arena(100, SHORT_GAMES);
    home.json(&["behavior", "fallback", "set", "autoplay"]);
    let mut owner = home.spawn(&["start", "room"]);
    owner.hear("room_joined");
    let play = |_| {
        let before = home.stored("room_joined")["seq"].take();
        home.json(&["game", "start-room"]);
        eventually("the game's end", || (home.stored("room_joined")["seq"] != before).then_some(()));
        holdings(owner.pid())
    };
    let held: Vec<_> = (0..GAMES).map(play).collect();
    assert_eq!(home.all_events().iter().filter(|event| event["type"] == "game_settled").count(), GAMES);

    // The least of ten, since a connection or a thread of the last game may not have closed yet.
    let least = |games: &[[usize; 3]]| [0, 1, 2].map(|index| games.iter().map(|it| it[index]).min().unwrap());
    let (early, late) = (least(&held[WARM_UP_GAMES..][..10]), least(&held[GAMES - 10..]));
    println!("KiB, threads and descriptors: {early:?} early, and {late:?} late");
    assert!(
        late[0] <= early[0] + MAX_GROWTH_KIB && late[1] <= early[1] + 2 && late[2] <= early[2] + 2,
        "{held:?}"
    );
}
