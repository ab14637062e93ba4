//! Frames, events and notes, against a scene.

use ccl_sdk::testing::Scene;
use ccl_sdk::{Faction, Phase, Point, Role, Sleep, SubPhase, json, notes};

#[test]
fn each_table_is_found_behind_the_ones_before_it() {
    let mut scene = Scene::new();
    scene.role(Role::Crab).player(2, 10.0, 20.0).player(3, 450.0, 30.0).body(4, 900.0, 40.0);
    let frame =
        scene.task("cut", 50.0, 60.0).event("kill", json!({"killer_seat": 3, "victim_seat": 4})).frame();
    assert_eq!((frame.phase(), frame.faction(), frame.can_kill()), (Phase::Wandering, Faction::Crab, true));
    let seen: Vec<_> = frame.players().chain(frame.bodies()).map(|it| (it.seat, it.room())).collect();
    assert_eq!(seen, [(2, "west"), (3, "middle"), (4, "east")]);
    assert_eq!(frame.tasks().map(|task| (task.name, task.at)).next(), Some(("cut", Point::new(50.0, 60.0))));
    assert_eq!(frame.event("kill").map(|kill| (kill.actor, kill.target)), Some((Some(3), Some(4))));
    assert_eq!(scene.frame().events().len(), 0);
}

#[test]
fn absent_values_are_none() {
    let frame = Scene::new().frame();
    assert_eq!((frame.emergency(), frame.meeting(), frame.kill_cooldown_secs()), (None, None, None));
    let meeting = Scene::new().meeting(SubPhase::Vote, None).frame().meeting().unwrap();
    assert_eq!((meeting.sub_phase, meeting.speaker), (SubPhase::Vote, None));
    assert_eq!(Role::from_id("shrimp_wizard"), Role::Unknown);
}

#[test]
fn a_payload_that_does_not_fit_is_logged() {
    let mut scene = Scene::new();
    let frame = scene.event("noise", json!({})).frame();
    assert_eq!(frame.event("noise").unwrap().payload::<u32>(), None);
    assert!(scene.log()[0].starts_with("warn: cannot read the payload of `noise`"));
}

#[test]
fn a_full_store_keeps_what_it_had() {
    let _scene = Scene::new();
    notes::save("suspects", [3, 4]).unwrap();
    assert!(notes::save("suspects", "x".repeat(70_000)).is_err());
    assert_eq!(notes::load("suspects"), Some([3, 4]));
    notes::forget("suspects");
    assert_eq!(notes::load::<Vec<u32>>("suspects"), None);
}

#[test]
fn two_sleeps_end_with_the_sooner() {
    let sleep = Sleep::until_ms(900).or(Sleep::until_event(&["kill"])).or(Sleep::until_ms(500));
    assert_eq!(sleep, Sleep::until_ms(500).or_event(&["kill", "kill"]));
}
