//! The steps, against a scene.

use ccl_sdk::steps::*;
use ccl_sdk::testing::Scene;
use ccl_sdk::{Action, Decision, Point, Role, Status, json};

const EAST: Point = Point::new(1000.0, 200.0);

#[test]
fn a_walk_is_sent_once_and_again_only_after_an_interruption() {
    let mut scene = Scene::new();
    let mut walk = walk_to_room("east");
    assert_eq!(scene.step(&mut walk).actions, [Action::move_to(EAST)]);
    let waiting = scene.pass_secs(3.0).step(&mut walk);
    assert!(waiting.actions.is_empty() && waiting.sleep.unwrap().wakes_on("activity_ended"));
    assert_eq!(scene.resume().step(&mut walk).actions, [Action::move_to(EAST)]);
    assert_eq!(scene.finish().step(&mut walk), Decision::completed());
}

#[test]
fn a_refusal_fails_a_step_unless_it_is_a_passing_one() {
    for (reason, status) in [("path_not_found", Status::Failed), ("rate_limited", Status::Running)] {
        let mut scene = Scene::new();
        assert!(scene.step(&mut walk_to(EAST)).is_running());
        let decision = scene.refuse(reason).step(&mut walk_to(EAST));
        assert_eq!(
            (decision.status, decision.actions.len()),
            (status, usize::from(status == Status::Running))
        );
    }
}

#[test]
fn tasks_are_done_nearest_first_and_an_emergency_interrupts_them() {
    let mut scene = Scene::new();
    scene.task("far", EAST.x, EAST.y).task("near", 200.0, 200.0);
    let mut tasks = do_tasks();
    assert_eq!(scene.step(&mut tasks).actions, [Action::task("near")]);
    assert_eq!(scene.pass_secs(2.0).step(&mut tasks).actions, []);
    assert_eq!(scene.emergency("repair", 205.0, 200.0).step(&mut tasks).actions, [Action::stop()]);
    assert_eq!(scene.step(&mut tasks).actions, [Action::task("repair")]);
    assert_eq!(scene.finish().step(&mut tasks).actions, [Action::task("near")]);
    assert_eq!(scene.finish().step(&mut tasks).actions, [Action::move_to(EAST)]);
}

#[test]
fn a_sequence_goes_on_within_a_frame_and_stops_at_a_failure() {
    let mut scene = Scene::new();
    let mut plan = sequence((walk_to_room("west"), walk_to(EAST), do_task("juggle"), wait(1.0)));
    assert_eq!(scene.step(&mut plan).actions, [Action::move_to(EAST)]);
    assert_eq!(scene.finish().step(&mut plan).reason.as_deref(), Some("task_not_assigned_to_you"));
}

#[test]
fn a_selector_wakes_for_an_earlier_step_and_returns_to_the_later_one() {
    let mut scene = Scene::new();
    let mut plan = selector((report_body(), walk_to(EAST)));
    assert!(scene.step(&mut plan).sleep.unwrap().wakes_on("view_changed"));
    assert_eq!(scene.body(3, 300.0, 200.0).step(&mut plan).actions, [Action::report()]);
    assert_eq!(scene.hide(3).step(&mut plan).actions, [Action::move_to(EAST)]);
}

#[test]
fn a_follower_goes_to_the_last_sighting_before_it_gives_up() {
    let mut scene = Scene::new();
    let mut shadow = follow(3, 100.0);
    assert_eq!(scene.player(3, 450.0, 200.0).step(&mut shadow).actions.len(), 1);
    assert_eq!(scene.player(3, 460.0, 200.0).step(&mut shadow).actions, []);
    assert!(scene.hide(3).step(&mut shadow).is_running());
    assert_eq!(scene.finish().step(&mut shadow).reason.as_deref(), Some("target_lost"));
}

#[test]
fn a_flight_turns_when_cut_off_and_ends_out_of_view() {
    let mut scene = Scene::new();
    let mut flight = flee(Some(3));
    assert_eq!(
        scene.at(600.0, 200.0).player(3, 500.0, 200.0).step(&mut flight).actions,
        [Action::move_to(EAST)]
    );
    assert_eq!(
        scene.player(3, 700.0, 200.0).step(&mut flight).actions[0].goal(),
        Some(Point::new(200.0, 200.0))
    );
    assert!(scene.hide(3).step(&mut flight).is_running());
    assert_eq!(scene.pass_secs(2.0).step(&mut flight), Decision::completed().with_action(Action::stop()));
}

#[test]
fn a_kill_waits_for_range_and_completes_on_its_event() {
    let mut scene = Scene::new();
    assert_eq!(scene.player(3, 400.0, 200.0).step(&mut kill(3)).reason.as_deref(), Some("cannot_kill"));
    assert_eq!(scene.role(Role::Crab).step(&mut kill(3)).actions[0].kind(), "move");
    assert_eq!(scene.at(350.0, 200.0).step(&mut kill(3)).actions, [Action::kill(3)]);
    scene.event("kill", json!({"killer_seat": 1, "victim_seat": 3}));
    assert_eq!(scene.step(&mut kill(3)), Decision::completed());
}

#[test]
fn a_real_and_a_fake_task_both_start_at_the_edge_of_the_range() {
    for (mut step, start) in
        [(do_tasks().boxed(), Action::task("sweep")), (fake_task().boxed(), Action::stop())]
    {
        let mut scene = Scene::new();
        let walk = scene.task("sweep", 550.0, 200.0).step(&mut step);
        assert_eq!(walk.sleep.unwrap().deadline_ms(), Some(100 + 2000), "240 units, at 120 a second");
        assert_eq!(scene.at(439.0, 200.0).step(&mut step).actions, []);
        assert_eq!(scene.at(440.0, 200.0).step(&mut step).actions, [start]);
    }
}

#[test]
fn fake_tasks_stand_for_the_six_seconds_of_a_real_one_to_the_tick() {
    let mut scene = Scene::new();
    scene.task("sweep", 550.0, 200.0);
    let mut pretence = fake_tasks();
    assert_eq!(scene.step(&mut pretence).actions[0].kind(), "move");
    scene.task("mop", EAST.x, EAST.y);
    assert_eq!(scene.at(440.0, 200.0).step(&mut pretence).actions, [Action::stop()]);
    let ticks = (1..100).find(|_| scene.step(&mut pretence).actions == [Action::move_to(EAST)]);
    assert_eq!(ticks, Some(60));
}

#[test]
fn it_walks_on_when_a_server_finds_a_task_out_of_range() {
    let mut scene = Scene::new();
    let mut step = do_task("sweep");
    assert_eq!(scene.task("sweep", 300.0, 200.0).step(&mut step).actions, [Action::task("sweep")]);
    assert_eq!(scene.refuse("not_at_task_location").step(&mut step).actions[0].kind(), "move");
}
