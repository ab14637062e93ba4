//! An agent that hangs or dies costs one turn, and leaves no process behind.

use std::fs;

use ccl_test_support::owner::Running;
use ccl_test_support::{Home, eventually};
use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};

use crate::{KEY, assert_no_key_under, await_turns, home_with, in_repository, nudge};

const ENDLESS: &str = "seats = 6\ntask_goal = 100000\nkill_cooldown_secs = 80000\ngame_secs = 80000\n\
    emergency_secs = 80000";

fn train(kind: &str, timeout: u32) -> (Home, Running) {
    let home = home_with(&format!(
        "agent_workspace = '~'\n[agents.shaky]\ntype = '{kind}'\ncommand = '{}'\nargs = ['{kind}']\n\
         timeout = {timeout}\npause_secs = 0\nenv.SOME_KEY = '{KEY}'",
        in_repository("tests/driver/faulty.sh"),
    ));
    let home = home.with_arena(5, ENDLESS);
    let mut owner = home.spawn(&["start", "training", "dummy", "--agent", "default"]);
    owner.hear("game_started");
    eventually("the first turn", || home.path().join("turns").exists().then_some(()));
    (home, owner)
}

/// Of the agent's first `runs` runs, and their children.
fn living(home: &Home, runs: usize) -> usize {
    let pids = fs::read_to_string(home.path().join("pids")).expect("the agent has run");
    let pids = pids.lines().take(runs).flat_map(str::split_whitespace);
    let pids: Vec<Pid> = pids.map(|pid| pid.parse().expect("a PID")).collect();
    let mut system = System::new();
    system.refresh_processes(ProcessesToUpdate::Some(&pids), true);
    pids.iter()
        .filter(|&&pid| system.process(pid).is_some_and(|it| it.status() != ProcessStatus::Zombie))
        .count()
}

fn await_none_living(home: &Home, runs: usize) {
    eventually("the agent's processes to end", || (living(home, runs) == 0).then_some(()));
}

fn hangs_dies_and_recovers(kind: &str) {
    let (home, mut owner) = train(kind, 6);
    let place = || ["x", "y"].map(|axis| home.json(&["peek"])["you"][axis].take());
    let before = place();
    assert!(owner.hear("notice").contains("shaky lost a turn: it took over 6 s"));
    assert_ne!(place(), before, "the fallback did not play");
    nudge(&home);
    let died = owner.hear("notice");
    assert!(died.contains("(exit status: 3): out of luck with [hidden]"), "{died}");
    nudge(&home);
    let turns = await_turns(&home, "shaky", 3);
    assert_eq!(
        Vec::from_iter(turns[..3].iter().map(|it| &it["outcome"])),
        ["timed_out", "failed", "completed"]
    );
    await_none_living(&home, 2);

    home.json(&["game", "quit"]);
    assert_eq!(owner.exit(), Some(0));
    await_none_living(&home, usize::MAX);
    assert_no_key_under(&home.workspace().join("ccl"));
}

#[test]
fn an_acp_agent_that_hangs_or_dies_loses_one_turn() {
    hangs_dies_and_recovers("acp");
}

#[test]
fn a_command_that_hangs_or_dies_loses_one_turn() {
    hangs_dies_and_recovers("cli");
}

#[test]
fn a_killed_owner_takes_its_hanging_agent_with_it() {
    let (home, mut owner) = train("acp", 600);
    assert_eq!(living(&home, 1), 2);
    owner.kill();
    await_none_living(&home, 1);
}
