use super::*;

fn watching() -> (Rig, Fake) {
    let watcher = Fake::perception("watcher");
    (Rig::new(&[&watcher]), watcher)
}

#[test]
fn a_perceptions_event_reaches_the_behavior_in_the_same_epoch_and_no_other_watcher() {
    let (long, watcher, other) =
        (Fake::behavior("long", ""), Fake::perception("watcher"), Fake::perception("other"));
    let trigger = Fake::trigger("trigger", &long, "");
    let mut rig = Rig::running(&[&long, &watcher, &other, &trigger]);
    rig.answer(&watcher, emits(1, "visual.seen", r#"{"seat":2}"#));
    assert!(long.saw("visual.seen"));
    for module in [&trigger, &other] {
        let readable =
            rig.ask(module, |api| (0..99).filter_map(|id| api.event_payload(id)).collect::<String>());
        assert!(readable.contains("first_frame") && !readable.contains("local/watcher"));
        assert!(
            module.mind().frames.iter().flat_map(|frame| &frame.events).all(|kind| kind != "visual.seen")
        );
    }
}

#[test]
fn neither_a_perception_nor_the_server_can_pose_as_another() {
    let (mut rig, watcher) = watching();
    assert_eq!(reasons(&rig.answer(&watcher, emits(1, "kill", "{}"))), ["undeclared"]);
    assert!(rig.send(event("visual.seen")).events.is_empty());
    assert_eq!(watcher.last().events, ["event_refused"]);
    rig.answer(&watcher, emits(1, "visual.seen", r#"{"module":"ccl/sightings"}"#));
    let stamped = json!({"module": "local/watcher", "payload": {"module": "ccl/sightings"}});
    assert_eq!(rig.told_of("visual.seen"), [stamped]);
}

#[test]
fn a_payload_must_be_a_small_object_that_fits_its_schema() {
    let (mut rig, watcher) = watching();
    let nested = |depth: usize| format!(r#"{{"a":{}{}}}"#, "[".repeat(depth), "]".repeat(depth));
    let padded = |bytes: usize| format!("{{{}}}", " ".repeat(bytes - 2));
    for (payload, reason) in [
        (r#"{"seat":"two"}"#.into(), Some("invalid_payload")),
        ("[]".into(), Some("invalid_payload")),
        ("[".repeat(10_000), Some("invalid_payload")),
        (r#"{"$serde_json::private::RawValue":"x"}"#.into(), Some("invalid_payload")),
        (nested(32), None),
        (nested(33), Some("invalid_payload")),
        (padded(16 << 10), None),
        (padded((16 << 10) + 1), Some("payload_too_large")),
    ] {
        let epoch = rig.answer(&watcher, emits(1, "visual.seen", &payload));
        assert_eq!((reasons(&epoch).first().copied(), epoch.events.is_empty()), (reason, reason.is_some()));
    }
}

#[test]
fn a_perception_gets_six_hundred_events_a_minute() {
    let (mut rig, watcher) = watching();
    let watcher = watcher.always(emits(2, "visual.seen", "{}"));
    rig.pass_ms(60_000);
    let stats = rig.stats(&watcher);
    assert_eq!(
        (stats.events["visual.seen"], stats.refusals["rate_limited"], stats.faults.len()),
        (600, 600, 0)
    );
    assert_eq!(rig.tick().events.len(), 2);
}

#[test]
fn watchers_share_one_budget_and_those_left_over_go_first_next_time() {
    let by_fuel = Cost { fuel: WATCHER_FUEL / 2, ..Cost::default() };
    let by_time = Cost { wall_micros: WATCHER_MICROS / 2, ..Cost::default() };
    for cost in [by_fuel, by_time] {
        let watchers = ["a", "b", "c"].map(Fake::perception);
        watchers.iter().for_each(|watcher| watcher.mind().cost = cost);
        let mut rig = Rig::new(&watchers.each_ref());
        assert_eq!(watchers.each_ref().map(Fake::calls), [1, 1, 0]);
        assert_eq!(rig.tick().ran_late, cost == by_time);
        assert_eq!(watchers.each_ref().map(Fake::calls), [2, 1, 1]);
        assert!(watchers[2].saw("game_started"));
        rig.tick();
        assert_eq!(watchers.each_ref().map(|it| (it.calls(), rig.stats(it).skipped)), [(2, 1); 3]);
    }
}

#[test]
fn start_ups_count_against_the_watchers_budget() {
    let watchers = ["a", "b"].map(Fake::perception);
    watchers[0].mind().start_cost.fuel = WATCHER_FUEL;
    watchers[0].mind().start_fault = Some(trap());
    Rig::new(&watchers.each_ref());
    assert_eq!(watchers.each_ref().map(Fake::starts), [1, 0]);
}

#[test]
fn a_command_calls_no_watcher() {
    let (long, watcher) = (Fake::behavior("long", ""), Fake::perception("watcher"));
    Rig::running(&[&long, &watcher]);
    assert_eq!((long.calls(), watcher.calls()), (1, 1));
}
