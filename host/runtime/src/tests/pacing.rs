//! A Trigger that fires without end.

use super::restarts::restarted;
use super::*;

struct Setup {
    rig: Rig,
    long: Fake,
    reflex: Fake,
    trigger: Fake,
}

/// The Trigger fires on every frame, and its reflex gives this answer.
fn always_firing(terms: &str, answer: Output) -> Setup {
    let (long, reflex) = (Fake::walker("long", 100.0), Fake::behavior("reflex", "").always(answer));
    let trigger = Fake::trigger("trigger", &reflex, terms);
    let rig = Rig::running(&[&long, &reflex, &trigger]);
    Setup { rig, long, reflex, trigger: trigger.always(fires("{}")) }
}

fn paused(reason: &str) -> serde_json::Value {
    json!({"trigger": "local/trigger", "reason": reason})
}

#[test]
fn a_cancel_holds_through_a_restart_until_the_trigger_has_been_quiet() {
    let Setup { mut rig, long, reflex, trigger } = always_firing("", Output::default());
    rig.tick();
    rig.cancel(None);
    rig.pass_ms(30_000);
    assert_eq!(rig.told_of("trigger_paused"), [paused("cancelled")]);
    let mut rig = restarted(&rig, &[&long, &reflex, &trigger]);
    rig.pass_ms(30_000);
    assert_eq!((reflex.starts(), rig.in_control()), (1, Some(Long)));

    let trigger = trigger.always(Output::default());
    for (quiet_ms, expected) in [(4_800, Long), (4_900, Reflex)] {
        rig.pass_ms(quiet_ms);
        rig.answer(&trigger, fires("{}"));
        assert_eq!(rig.in_control(), Some(expected));
    }
}

#[test]
fn a_reflex_that_repeats_itself_makes_way_for_a_short_and_leaves_it_alone() {
    for (terms, answer) in [
        ("timeout_ms = 1000", Output::default()),
        ("timeout_ms = 1000\ncooldown_ms = 1200", Output::default()),
        ("", completes()),
    ] {
        let Setup { mut rig, .. } = always_firing(terms, answer);
        let short = Fake::walker("short", 200.0);
        rig.runtime.install(short.loaded());
        rig.pass_ms(2500);
        assert_eq!(sent(&rig.start(&short, Short)), ["move 200"], "{terms}");
        rig.pass_ms(20_000);
        assert_eq!((short.starts(), short.calls()), (1, 201), "{terms}");
        assert_eq!(rig.told_of("trigger_paused"), [paused("kept_firing")]);
    }
}

#[test]
fn one_trigger_interrupts_a_short_three_times_at_most_and_a_timeout_names_it() {
    let Setup { mut rig, long, reflex, trigger } = always_firing("", completes());
    let trigger = trigger.always(Output::default());
    rig.start_with(&long, Short, |start| start.timeout_ms = Some(20_000));
    for _ in 0..10 {
        rig.answer(&trigger, fires("{}"));
        rig.pass_ms(1900);
    }
    assert_eq!((reflex.starts(), rig.told_of("trigger_paused")), (3, vec![paused("kept_firing")]));
    let ended = rig.told_of("behavior_ended").pop().unwrap();
    assert_eq!((&ended["status"], &ended["interrupted_by"]), (&json!("timed_out"), &json!("local/trigger")));
}

#[test]
fn a_trigger_with_no_cooldown_rests_longer_and_longer_until_it_stops_firing() {
    let Setup { mut rig, reflex, trigger, .. } = always_firing("", completes());
    rig.pass_ms(60_000);
    assert_eq!(reflex.starts(), 8);
    rig.pass_ms(600_000);
    assert_eq!((reflex.starts(), rig.told_of("trigger_paused")), (18, vec![paused("kept_firing")]));

    let trigger = trigger.always(Output::default());
    rig.pass_ms(61_000);
    let _trigger = trigger.always(fires("{}"));
    rig.pass_ms(300);
    assert_eq!(reflex.starts(), 21);
}

#[test]
fn a_trigger_with_a_cooldown_of_a_second_keeps_its_own_pace() {
    let Setup { mut rig, reflex, .. } = always_firing("cooldown_ms = 1000", completes());
    rig.pass_ms(60_000);
    assert_eq!((reflex.starts(), rig.told_of("trigger_paused").len()), (60, 0));
}
