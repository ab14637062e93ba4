use super::*;

fn asleep(until_ms: Option<u32>, events: &[&str]) -> (Rig, Fake) {
    let sleeper = Fake::behavior("sleeper", "actions = ['vote']").always(sleeps(until_ms, events));
    (Rig::running(&[&sleeper]), sleeper)
}

#[test]
fn a_module_sleeps_until_its_time_and_then_gets_the_events_of_the_meantime() {
    let (mut rig, sleeper) = asleep(Some(1000), &[]);
    rig.send(event("speech"));
    rig.pass_ms(700);
    assert_eq!(sleeper.calls(), 1);
    rig.tick();
    assert!(sleeper.calls() == 2 && sleeper.saw("speech"));
}

#[test]
fn a_module_wakes_once_for_its_own_events_and_for_no_other() {
    let (mut rig, sleeper) = asleep(None, &["kill", "visual.seen"]);
    let watcher = Fake::perception("watcher");
    rig.runtime.install(watcher.loaded());
    rig.send(event("speech"));
    assert_eq!(sleeper.calls(), 1);
    rig.send(event("kill"));
    rig.pass_ms(500);
    assert_eq!(sleeper.calls(), 2);
    rig.answer(&watcher, emits(1, "visual.seen", "{}"));
    assert_eq!(sleeper.calls(), 3);
}

#[test]
fn a_refusal_of_the_action_sent_with_a_sleep_can_end_it() {
    let (mut rig, sleeper) = asleep(Some(0), &[]);
    rig.answer(&sleeper, Output { actions: vec![walk(5.0)], ..sleeps(None, &["action_refused"]) });
    rig.tick();
    assert!(sleeper.saw("action_refused"));
}

#[test]
fn a_sleeping_behavior_wakes_when_the_phase_changes_or_it_regains_control() {
    let (mut rig, sleeper) = asleep(None, &[]);
    rig.meet(SubPhase::Speech, Some(2));
    rig.pass_ms(500);
    rig.wander();
    rig.pass_ms(500);
    assert_eq!(sleeper.calls(), 3);

    let short = Fake::behavior("short", "").always(completes());
    rig.runtime.install(short.loaded());
    rig.start(&short, Short);
    rig.pass_ms(2000);
    assert!(sleeper.calls() == 4 && sleeper.last().resumed);
}

#[test]
fn a_sleeping_short_still_times_out() {
    let (mut rig, sleeper) = asleep(None, &[]);
    rig.start_with(&sleeper, Short, |start| start.timeout_ms = Some(500));
    rig.pass_ms(500);
    assert_eq!(rig.endings(), ["short timed_out timeout"]);
}

#[test]
fn changes_of_view_and_the_end_of_a_walk_wake_modules_and_are_not_for_the_agent() {
    let (mut rig, sleeper) = asleep(None, &["view_changed", "activity_ended"]);
    let told_before = rig.told.len();
    (rig.frame.state.players, rig.frame.state.you.moving) = (vec![sighting(2)], true);
    rig.tick();
    assert_eq!(sleeper.last().events, ["view_changed"]);
    rig.frame.state.players[0].at.x += 5.0;
    rig.tick();
    rig.frame.state.you.moving = false;
    rig.tick();
    assert_eq!(sleeper.last().events, ["activity_ended"]);
    assert_eq!((sleeper.calls(), rig.told.len()), (3, told_before));
}
