use ccl_game::{Action, Point, Request};

use crate::table::*;

#[test]
fn a_walk_goes_round_the_wall_and_takes_the_time_it_said() {
    let mut table = Table::placed(&[(SHRIMP, [500.0, 500.0])]);
    let accepted = table.act(SHRIMP, walk(800.0, 500.0));
    assert_eq!((accepted.distance, accepted.duration_secs), (Some(925.1), Some(9.3)));
    table.wait(4.6);
    assert_eq!(table.0.view(SHRIMP).you.room, "hallway");
    table.wait(4.6);
    assert_eq!(table.0.view(SHRIMP).you.remaining_secs, Some(0.1));
    table.wait(0.1);
    let you = table.0.view(SHRIMP).you;
    assert_eq!((you.at, you.room.as_str(), you.moving), (Point::new(800.0, 500.0), "east", false));
}

#[test]
fn a_move_into_a_wall_or_to_sealed_floor_is_refused() {
    let mut table = Table::new();
    assert_eq!(table.refusal(SHRIMP, walk(650.0, 300.0)), "invalid_position_blocked");
    assert_eq!(table.refusal(SHRIMP, walk(f64::NAN, 300.0)), "invalid_position_blocked");
    assert_eq!(table.refusal(SHRIMP, walk(50.0, 750.0)), "path_not_found");
}

#[test]
fn stop_and_a_move_to_ones_own_place_both_end_a_walk() {
    let mut table = Table::new();
    for stop in [Action::Stop, Action::move_to(table.0.view(SHRIMP).you.at)] {
        table.act(SHRIMP, walk(50.0, 50.0));
        table.act(SHRIMP, stop);
        assert!(!table.0.view(SHRIMP).you.moving);
    }
}

#[test]
fn stop_on_player_ignores_those_in_view_and_stops_at_a_newcomer() {
    let mut table =
        Table::placed(&[(SHRIMP, [750.0, 500.0]), (FISH, [750.0, 450.0]), (CRAB, [1250.0, 500.0])]);
    table.finish(SHRIMP, Action::Move { to: Point::new(1200.0, 500.0), stop_on_player: true });
    assert_eq!(table.0.view(SHRIMP).you.at, Point::new(950.0, 500.0));
}

#[test]
fn sight_ends_at_its_radius_and_at_walls() {
    let east = [(SHRIMP, [750.0, 500.0]), (8, [1050.0, 500.0]), (9, [1051.0, 500.0]), (10, [550.0, 500.0])];
    let table = Table::placed(&east);
    assert_eq!([8, 9, 10].map(|other| table.sees(SHRIMP, other)), [true, false, false]);
}

#[test]
fn speech_passes_walls_within_earshot_and_interrupts_nothing() {
    let mut table = Table::placed(&[(SHRIMP, [1000.0, 500.0]), (8, [550.0, 500.0]), (9, [549.0, 500.0])]);
    table.act(SHRIMP, walk(1200.0, 500.0));
    table.act(SHRIMP, Action::speech("虾".repeat(100)));
    assert_eq!(table.told(8, "wandering_speech").seat("speaker_seat"), Some(SHRIMP));
    assert!(table.kinds(9).is_empty());
    assert!(table.0.view(SHRIMP).you.moving);
    assert_eq!(table.refusal(SHRIMP, Action::speech("虾".repeat(101))), "speech_too_long");
    assert_eq!(table.refusal(SHRIMP, Action::speech(" ")), "empty_speech");
}

#[test]
fn a_kill_is_seen_in_view_heard_in_earshot_and_unknown_beyond() {
    let places = [(CRAB, [860.0, 500.0]), (SHRIMP, [750.0, 500.0]), (8, [750.0, 250.0]), (9, [550.0, 500.0])];
    let mut table = Table::placed(&[&places[..], &[(10, [1250.0, 500.0])]].concat());
    table.act(CRAB, Action::Kill { seat: SHRIMP });
    let kill = table.told(8, "kill");
    assert_eq!((kill.parties(), kill.text("room")), ((Some(CRAB), Some(SHRIMP)), Some("east")));
    assert_eq!(table.kinds(CRAB), ["kill"]);
    assert_eq!(table.kinds(9), ["noise"]);
    assert!(table.kinds(10).is_empty());
    assert_eq!(table.told(SHRIMP, "you_died").text("killer"), Some("p1"));
    assert_eq!(table.0.view(8).bodies[0].seat, SHRIMP);
    assert!(table.0.view(SHRIMP).players.is_empty());
    assert_eq!(table.refusal(SHRIMP, Action::Stop), "not_alive");
}

#[test]
fn a_kill_needs_a_role_a_living_target_in_reach_and_no_cooldown() {
    let mut table = Table::placed(&[(CRAB, [702.0, 500.0]), (8, [813.0, 500.0]), (9, [598.0, 500.0])]);
    assert_eq!(table.refusal(FISH, Action::Kill { seat: OCTOPUS }), "role_cannot_kill");
    for seat in [8, 9, CRAB, 0, 11, u32::MAX] {
        assert_eq!(table.refusal(CRAB, Action::Kill { seat }), "target_unreachable_or_too_far");
    }
    table.kill(CRAB, 8);
    table.wait(19.9);
    assert_eq!(table.refusal(CRAB, Action::Kill { seat: 8 }), "on_cooldown");
    table.wait(0.1);
    assert_eq!(table.refusal(CRAB, Action::Kill { seat: 8 }), "target_unreachable_or_too_far");
}

#[test]
fn the_warrior_dies_with_a_lobster_and_survives_anyone_else() {
    for (victim, survives) in [(SHRIMP, false), (CRAB, true), (FISH, true)] {
        let mut table = Table::new();
        table.kill(WARRIOR, victim);
        assert_eq!(table.0.is_alive(WARRIOR), survives);
        assert_eq!(table.0.take_story().iter().any(|event| event.kind.as_str() == "backfired"), !survives);
    }
}

#[test]
fn the_pistol_kills_once() {
    let mut table = Table::new();
    table.kill(PISTOL, SHRIMP);
    table.wait(20.0);
    assert_eq!(table.0.view(PISTOL).you.kills_left, Some(0));
    assert_eq!(table.refusal(PISTOL, Action::Kill { seat: 8 }), "role_cannot_kill");
}

#[test]
fn a_finished_task_stays_listed_brings_a_new_one_and_is_secret() {
    let mut table = Table::new();
    let first = table.go_to_task(SHRIMP);
    table.finish(SHRIMP, first.clone());
    let view = table.0.view(SHRIMP);
    assert_eq!(view.tasks.iter().map(|task| task.completed).collect::<Vec<_>>(), [true, false, false]);
    assert_eq!((view.task_progress.completed, table.0.overview().task_progress.completed), (0, 1));
    assert_eq!(table.kinds(SHRIMP), ["task_completed", "task_assigned"]);
    assert!(table.kinds(8).is_empty());
    assert_eq!(table.refusal(SHRIMP, first), "task_already_completed");
}

#[test]
fn each_wrong_task_has_its_own_refusal() {
    let mut table = Table::new();
    let own = table.0.view(SHRIMP).tasks[0].name.clone();
    assert_eq!(table.refusal(SHRIMP, task(&own)), "not_at_task_location");
    for name in ["snip", "pump", "dance"] {
        assert_eq!(table.refusal(SHRIMP, task(name)), "task_not_assigned_to_you");
    }
    for seat in [CRAB, FISH] {
        assert_eq!(table.refusal(seat, task("sweep")), "role_cannot_do_shrimp_tasks");
    }
    table.go_to_task(SHRIMP);
    table.act(SHRIMP, task(&own));
    assert_eq!(table.refusal(SHRIMP, task(&own)), "task_already_in_progress");
    assert_eq!(table.refusal(SHRIMP, task("pump")), "doing_task");
}

#[test]
fn a_move_interrupts_a_task_and_its_progress_is_lost() {
    let mut table = Table::new();
    let task = table.go_to_task(SHRIMP);
    table.act(SHRIMP, task);
    table.wait(3.9);
    table.finish(SHRIMP, walk(300.0, 300.0));
    assert_eq!(table.0.overview().task_progress.completed, 0);
}

#[test]
fn an_alarm_needs_a_fresh_sabotage_and_no_other_emergency() {
    let mut table = Table::new();
    assert_eq!(table.refusal(CRAB, Action::TriggerAlarm), "no_sabotage_completed");
    table.raise_alarm();
    let started = table.told(SHRIMP, "emergency_started");
    assert_eq!((started.text("task_name"), started.parties()), (Some("pump"), (None, None)));
    assert_eq!(table.refusal(CRAB, Action::TriggerAlarm), "no_sabotage_completed");
    table.do_task(CRAB);
    assert_eq!(table.refusal(CRAB, Action::TriggerAlarm), "emergency_already_active");
}

#[test]
fn a_neutral_repairs_an_emergency_for_everyone_and_a_crab_cannot() {
    let mut table = Table::placed(&[FISH, SHRIMP, OTHER_CRAB].map(|seat| (seat, [550.0, 550.0])));
    table.raise_alarm();
    assert_eq!(table.refusal(OTHER_CRAB, task("pump")), "role_cannot_do_shrimp_tasks");
    table.act(FISH, task("pump"));
    table.wait(1.0);
    table.act(SHRIMP, task("pump"));
    table.wait(1.0);
    let view = table.0.view(SHRIMP);
    assert_eq!((view.emergency, view.you.doing_task), (None, false));
    assert_eq!(table.kinds(8), ["emergency_started", "emergency_resolved"]);
}

#[test]
fn a_seat_gets_twenty_actions_a_second() {
    let mut table = Table::new();
    for _ in 0..20 {
        table.act(SHRIMP, Action::Think);
    }
    table.wait(0.9);
    assert_eq!(table.refusal(SHRIMP, Action::Think), "rate_limited");
    table.act(CRAB, Action::Think);
    table.wait(0.1);
    table.act(SHRIMP, Action::Think);
}

#[test]
fn a_thought_reaches_the_story_alone() {
    let mut table = Table::new();
    table.0.act(CRAB, &Request { action: Action::Stop, thinking: Some("lie low".into()) }).unwrap();
    assert_eq!(table.0.take_story()[0].text("text"), Some("lie low"));
    assert!((1..=10).all(|seat| table.kinds(seat).is_empty()));
}
