use std::process::Command;

use ccl_test_support::home;

use crate::{ENDLESS, in_training, layers, training};

#[test]
fn a_second_owner_is_refused_and_kills_nothing() {
    let (home, mut owner) = training();
    for second in [&["start", "match"][..], &["join"]] {
        let error = home.error(second);
        assert_eq!(error["code"], "OWNER_ALREADY_RUNNING");
        assert!(error["message"].as_str().unwrap().ends_with(&owner.pid().to_string()));
    }
    assert!(!owner.has_exited());
}

#[test]
fn force_has_the_old_owner_stop_and_takes_its_stack() {
    let (home, mut old) = training();
    home.json(&["behavior", "start", "patrol", "--layer", "long"]);
    let mut new = home.spawn(&["join", "--force"]);
    assert_eq!(old.exit(), Some(0));
    new.hear("owner_rejoined");
    assert_eq!(layers(&home), ["long ccl/patrol"]);
}

#[cfg(unix)]
#[test]
fn force_ends_an_owner_that_does_not_answer() {
    let (home, mut old) = training();
    assert!(Command::new("kill").args(["-STOP", &old.pid().to_string()]).status().unwrap().success());
    let mut new = home.spawn(&["join", "--force"]);
    assert_eq!(old.exit(), None);
    new.hear("owner_rejoined");
}

#[test]
fn force_spares_a_process_that_has_a_dead_owners_pid() {
    let (home, mut old) = training();
    let (_other_home, mut bystander) = training();
    old.kill();
    let holder = format!("{}/owner.json", home.json(&["data", "path"])["path"].as_str().unwrap());
    let stale = std::fs::read_to_string(&holder).unwrap();
    std::fs::write(&holder, stale.replacen(&old.pid().to_string(), &bystander.pid().to_string(), 1)).unwrap();
    home.spawn(&["join", "--force"]).hear("owner_rejoined");
    assert!(!bystander.has_exited());
}

#[test]
fn the_game_waits_for_a_killed_owner_and_only_quit_leaves_it() {
    let home = home!().with_arena(20, ENDLESS);
    let mut owner = home.spawn(&["start", "match"]);
    owner.hear("game_started");
    owner.kill();
    for command in [&["behavior", "status"][..], &["speak", "hello"], &["vote", "skip"]] {
        assert_eq!(home.error(command)["code"], "OWNER_NOT_RUNNING");
    }
    assert_eq!(home.json(&["load"])["participation"]["status"], "in_game");
    assert_eq!(home.error(&["start", "match"])["code"], "ALREADY_PARTICIPATING");

    assert_eq!(home.json(&["game", "quit"])["left"], "game");
    assert_eq!(home.json(&["load"])["participation"]["status"], "idle");
    assert_eq!(home.json(&["brief"])["game_ended"], true);
    assert_eq!(home.json(&["game", "quit"])["left"], "nothing");
}

#[test]
fn a_new_game_can_start_as_soon_as_quit_returns() {
    let (home, mut owner) = training();
    assert_eq!(home.json(&["game", "quit"])["left"], "game");
    home.spawn(&["start", "match"]).hear("game_started");
    assert_eq!(owner.exit(), Some(0));
    assert!(!owner.lines().concat().contains("connection_lost"));
}

#[test]
fn the_socket_works_from_a_workspace_too_deep_for_one() {
    let home = home!();
    let deep = home.path().join("很深的 文件夹".repeat(10));
    let home = home.with("CLAWCLAW_WORKSPACE_DIR", deep.to_str().unwrap());
    home.write(deep.join("rules.toml"), ENDLESS);
    let (home, mut owner) = in_training(home, 5);
    assert_eq!(home.json(&["aside", "deep"])["status"], "accepted");
    home.json(&["game", "quit"]);
    assert_eq!(owner.exit(), Some(0));
}

#[test]
fn a_caller_without_the_token_is_denied() {
    let (home, _owner) = training();
    let holder = format!("{}/owner.json", home.json(&["data", "path"])["path"].as_str().unwrap());
    let real = std::fs::read_to_string(&holder).unwrap();
    std::fs::write(&holder, real.replace(r#""token":""#, r#""token":"0"#)).unwrap();
    assert_eq!(home.error(&["behavior", "status"])["code"], "IPC_DENIED");
}
