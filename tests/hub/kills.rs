//! Installs that are killed, or run at once.

use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use ccl_test_support::PATIENCE;
use ccl_test_support::guest::Guest;

use crate::people::{Author, Player, SCOUT, release, scout};
use crate::servers::scripted;

const KILLS: u32 = 16;

#[test]
fn an_install_killed_at_any_moment_leaves_a_whole_loadout_and_a_rerun_needs_no_clean_up() {
    let author = Author::new();
    author.publish(scout("1.0.0", &[]));
    author.publish(scout("2.0.0", &[]));
    let player = author.player();
    player.json(&["hub", "install", "scout@1.0.0"]);
    let folder = player.account_folder();
    let old_loadout = fs::read(folder.join("loadout.json")).unwrap();
    for kill in 0..=KILLS {
        let began = Instant::now();
        let sha256 = player.json(&["hub", "install", SCOUT])["sha256"].take();
        let whole_time = began.elapsed();
        assert_eq!(player.json(&["hub", "installed"])["modules"][0]["rollback_version"], "1.0.0");
        fs::write(folder.join("loadout.json"), &old_loadout).unwrap();
        fs::remove_file(folder.join(format!("installed/{}.wasm", sha256.as_str().unwrap()))).unwrap();

        let install = player.spawn(&["hub", "install", SCOUT]);
        thread::sleep(whole_time * kill / KILLS);
        drop(install);
        assert!(["1.0.0", "2.0.0"].contains(&player.scout_version().as_str()));
    }
}

#[test]
fn an_install_that_hangs_in_its_download_holds_up_no_other_and_can_be_killed() {
    let author = Author::new();
    author.publish(scout("1.0.0", &[]));
    let (index, (reached, is_reached)) = (author.index(), mpsc::channel());
    let address = scripted(move |it| match it.path.starts_with("/modules/") {
        true => reached.send(()).map_or(Ok(()), |()| it.flow(1, Duration::from_millis(100))),
        false => it.send_file_from(&index),
    });
    let player = Player::new(&format!("http://{address}"));
    let mut install = player.spawn(&["hub", "install", SCOUT]);
    is_reached.recv_timeout(PATIENCE).unwrap();
    player.json(&["hub", "install", "ccl/body-seen"]);
    assert!(!install.has_exited());
    drop(install);

    assert_eq!(player.error(&["behavior", "info", SCOUT])["code"], "MODULE_NOT_FOUND");
    player.use_source(&author.index().to_string_lossy());
    player.json(&["hub", "install", SCOUT]);
    assert_eq!(player.scout_version(), "1.0.0");
}

#[test]
fn installs_at_once_all_count() {
    let author = Author::new();
    let others = ["alice/one", "alice/two", "alice/three"];
    for id in others {
        author.publish(release(&Guest::behavior("other"), id, "1.0.0", |_| ()));
    }
    author.publish(scout("1.0.0", &[]));
    author.publish(scout("2.0.0", &[]));
    let player = &author.player();
    thread::scope(|scope| {
        for target in others.into_iter().chain(["scout@1.0.0", "scout@2.0.0", "alice/one"]) {
            scope.spawn(move || player.json(&["hub", "install", target]));
        }
    });
    let installed = player.json(&["hub", "installed"])["modules"].take();
    let modules = installed.as_array().unwrap();
    assert!(modules.len() == 4 && modules.iter().all(|module| module["unusable"].is_null()), "{installed}");
    let last = player.scout_version();
    player.json(&["hub", "rollback", SCOUT]);
    assert_ne!(player.scout_version(), last);
}
