use ccl_game::{Action, Role};

use crate::table::*;

#[test]
fn lobsters_win_at_the_task_goal_even_while_the_octopus_lives() {
    let mut table = Table::new();
    (0..7).for_each(|_| table.do_task(SHRIMP));
    assert_eq!(table.result(), None);
    table.do_task(SHRIMP);
    assert_eq!(table.result(), Some(("lobster", "tasks_completed")));
    assert_eq!(table.told(FISH, "game_over").list("roles")[0]["role"], "crab_generic");
    let winners = Role::ALL.map(|role| table.0.outcome().unwrap().is_won_by(role));
    assert_eq!(winners, [true, true, true, false, false, false]);
    assert_eq!(table.refusal(SHRIMP, Action::Stop), "game_over");
}

#[test]
fn lobsters_win_when_no_crab_lives() {
    let mut table = Table::with_only(&[CRAB, PISTOL, SHRIMP, FISH]);
    table.kill(PISTOL, CRAB);
    assert_eq!(table.result(), Some(("lobster", "crabs_eliminated")));
}

#[test]
fn crabs_win_when_they_match_the_lobsters_and_the_fish_does_not_count() {
    let mut table = Table::with_only(&[CRAB, PISTOL, SHRIMP, FISH]);
    table.kill(CRAB, SHRIMP);
    assert_eq!(table.result(), Some(("crab", "crabs_outnumber")));
}

#[test]
fn crabs_win_when_an_emergency_runs_out_even_while_the_octopus_lives() {
    let mut table = Table::new();
    table.raise_alarm();
    table.wait(29.9);
    assert_eq!(table.result(), None);
    table.wait(0.1);
    assert_eq!(table.result(), Some(("crab", "emergency_expired")));
}

#[test]
fn the_fish_wins_when_exiled_and_not_when_killed() {
    let mut table = Table::new();
    table.kill(CRAB, FISH);
    assert_eq!(table.result(), None);
    let mut table = Table::in_meeting();
    table.vote(&[Some(FISH)]);
    assert_eq!(table.result(), Some(("neutral_paradise_fish", "fish_exiled")));
    assert!(!table.0.outcome().unwrap().is_won_by(Role::NeutralOctopus));
}

#[test]
fn the_octopus_blocks_a_head_count_until_it_dies_and_that_is_said_once() {
    let mut table = Table::with_only(&[OCTOPUS, PISTOL, SHRIMP, 8]);
    table.wait(5.0);
    assert_eq!(table.kinds(8), ["win_blocked_by_octopus"]);
    table.kill(PISTOL, OCTOPUS);
    assert_eq!(table.result(), Some(("lobster", "crabs_eliminated")));
}

#[test]
fn the_octopus_wins_by_surviving_its_time_in_which_nobody_reports() {
    let mut table = Table::with_only(&[OCTOPUS, CRAB, SHRIMP, 8]);
    table.kill(OCTOPUS, 8);
    assert_eq!(table.told(SHRIMP, "octopus_time_start").number("remaining_secs"), Some(60.0));
    assert_eq!(table.refusal(SHRIMP, Action::Report), "meeting_disabled_during_octopus_time");
    table.wait(59.9);
    assert_eq!(table.result(), None);
    table.wait(0.1);
    assert_eq!(table.kinds(SHRIMP), ["octopus_time_win", "game_over"]);
}

#[test]
fn octopus_time_ends_with_the_octopus() {
    let mut table = Table::with_only(&[OCTOPUS, CRAB, SHRIMP]);
    table.kill(CRAB, OCTOPUS);
    assert_eq!(table.result(), Some(("crab", "crabs_outnumber")));
}

#[test]
fn octopus_time_waits_for_the_meeting_to_end() {
    let mut table = Table::in_meeting();
    [2, 3, 4, 5, 8, 9].into_iter().for_each(|seat| table.0.forfeit(seat));
    assert_eq!(table.0.overview().octopus_time_remaining_secs, None);
    table.vote(&[]);
    assert_eq!(table.0.overview().octopus_time_remaining_secs, Some(60.0));
}

#[test]
fn a_neutral_win_beats_a_faction_win_in_the_same_tick() {
    let mut table = Table::with_only(&[OCTOPUS, CRAB, SHRIMP]);
    table.do_task(CRAB);
    table.wait(30.0 - f64::from(table.0.tick()) / 10.0);
    table.act(CRAB, Action::TriggerAlarm);
    table.wait(29.9);
    assert_eq!(table.0.overview().emergency.unwrap().remaining_secs, 0.1);
    table.wait(0.1);
    assert_eq!(table.result(), Some(("neutral_octopus", "octopus_survived")));
}

#[test]
fn a_game_in_which_nothing_happens_is_a_draw() {
    let mut table = Table::new();
    table.wait(599.9);
    assert_eq!(table.result(), None);
    table.wait(0.1);
    assert_eq!(table.result(), Some(("draw", "time_limit")));
}
