//! What the bot does between meetings.

use ccl_sdk::{Action, Role, TaskKind};

use super::Table;

fn kills(actions: &[Action]) -> bool {
    actions.iter().any(|action| action.kind() == "kill")
}

#[test]
fn an_armed_lobster_kills_a_killer_and_nobody_else() {
    for role in [Role::Warrior, Role::Pistol] {
        let mut table = Table::new(role);
        table.scene.player(3, 250.0, 200.0);
        assert!(!kills(&table.play()));
        assert_eq!(table.see_kill(3), [Action::kill(3)]);
    }
}

#[test]
fn the_pistol_kills_a_proven_liar_whom_it_would_not_exile() {
    let mut table = Table::new(Role::Pistol);
    table.scene.at(1150.0, 200.0);
    assert_eq!(table.watch(6).meet(&[(2, "I saw seat 1 kill seat 5!")]).vote(), None);
    table.next_round().scene.player(2, 1100.0, 200.0);
    assert_eq!(table.play(), [Action::kill(2)]);
}

#[test]
fn a_killer_strikes_only_unwatched_and_leaves_the_body() {
    for role in [Role::Crab, Role::Octopus] {
        let mut table = Table::new(role);
        table.scene.task_site("sweep", TaskKind::Task, 1100.0, 200.0);
        for victim in 6..=8 {
            table.meet_over(victim, &[]).next_round();
        }
        for _ in 0..10 {
            table.scene.player(5, 220.0, 200.0).player(4, 460.0, 200.0);
            assert!(!kills(&table.play()));
            table.scene.hide(4);
            assert!(!kills(&table.play()), "the witness was there a tick ago");
        }
        table.scene.pass_secs(5.0);
        assert_eq!(table.play()[0].seat(), Some(5));
        table.scene.kill_cooldown(20.0);
        assert_eq!(table.see_kill(1)[0].goal().map(|goal| goal.x), Some(1100.0));
    }
}

#[test]
fn a_crab_sabotages_while_it_cannot_kill() {
    let mut table = Table::new(Role::Crab);
    table.scene.kill_cooldown(20.0).task("cut_wires", 200.0, 200.0);
    assert_eq!(table.play(), [Action::task("cut_wires")]);
}

#[test]
fn a_crab_begins_no_sabotage_while_it_is_watched() {
    let mut table = Table::new(Role::Crab);
    table.scene.kill_cooldown(20.0).task("cut_wires", 200.0, 200.0).player(4, 400.0, 200.0);
    assert!(!table.play().contains(&Action::task("cut_wires")));
    table.scene.hide(4);
    assert_eq!(table.play(), [Action::task("cut_wires")]);
}

#[test]
fn a_crab_does_not_go_back_to_its_sabotage_beside_a_body() {
    let mut table = Table::new(Role::Crab);
    table.scene.kill_cooldown(20.0).task("cut_wires", 200.0, 200.0);
    table.scene.task_site("sweep", TaskKind::Task, 1100.0, 200.0);
    assert_eq!(table.play(), [Action::task("cut_wires")]);
    assert_eq!(table.see_kill(1)[0].goal().map(|goal| goal.x), Some(1100.0));
}

#[test]
fn the_fish_runs_from_one_player_and_not_from_two() {
    for (seats, runs) in [(&[3][..], true), (&[3, 4], false)] {
        let mut table = Table::new(Role::ParadiseFish);
        table.scene.at(500.0, 200.0).task_site("sweep", TaskKind::Task, 300.0, 200.0);
        for &seat in seats {
            table.scene.player(seat, 260.0, 200.0);
        }
        assert_eq!(table.play()[0].goal().is_some_and(|goal| goal.x > 500.0), runs);
    }
}

#[test]
fn it_runs_from_one_who_comes_straight_at_it_and_not_from_one_who_passes() {
    for (y, runs) in [(200.0, true), (290.0, false)] {
        let mut table = Table::new(Role::Shrimp);
        table.scene.at(400.0, 200.0).task("sweep", 400.0, 200.0).player(3, 240.0, y);
        assert_eq!(table.play(), [Action::task("sweep")]);
        table.scene.player(3, 252.0, y);
        assert_eq!(table.play().iter().any(|action| action.goal().is_some_and(|goal| goal.x > 400.0)), runs);
    }
}

#[test]
fn it_leaves_a_far_emergency_to_those_who_are_nearer_for_a_while() {
    let mut table = Table::new(Role::Shrimp);
    table.scene.task("sweep", 20.0, 200.0).emergency("repair", 1150.0, 200.0);
    assert_eq!(table.play()[0].goal().map(|goal| goal.x), Some(20.0));
    table.scene.pass_secs(12.0);
    assert_eq!(table.play()[0].goal().map(|goal| goal.x), Some(1150.0));
}

#[test]
fn a_social_bot_works_near_company_and_a_bold_one_away_from_it() {
    for (style, company_x, goal_x) in [
        ("steady", 850.0, 250.0),
        ("social", 850.0, 1000.0),
        ("steady", 350.0, 250.0),
        ("bold", 350.0, 1000.0),
    ] {
        let mut table = Table::of(Role::Shrimp, style, "normal");
        table.scene.at(600.0, 200.0).task("near", 250.0, 200.0).task("far", 1000.0, 200.0);
        table.scene.player(3, company_x, 200.0);
        assert_eq!(table.play()[0].goal().map(|goal| goal.x), Some(goal_x), "{style}");
    }
}
