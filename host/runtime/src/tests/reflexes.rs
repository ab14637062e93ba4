use super::*;

/// A long that is running, a reflex, and its Trigger.
fn armed(terms: &str) -> (Rig, Fake, Fake, Fake) {
    let long = Fake::walker("long", 100.0);
    let reflex =
        Fake::behavior("reflex", "actions = ['move', 'report']\ninputs.properties.seat.type = 'integer'");
    let reflex = reflex.always(acts([walk(300.0)]));
    let trigger = Fake::trigger("trigger", &reflex, terms);
    (Rig::running(&[&long, &reflex, &trigger]), long, reflex, trigger)
}

#[test]
fn a_reflex_acts_on_the_frame_that_fired_it_and_long_then_carries_on() {
    let (mut rig, long, reflex, trigger) = armed("");
    rig.frame.events.push(event("kill"));
    let epoch = rig.answer(&trigger, fires(r#"{"seat":4}"#));
    assert_eq!(epoch.actions[0].from, Some((Reflex, reflex.id())));
    assert_eq!(reflex.mind().starts, [(r#"{"seat":4}"#.into(), "reflex".into())]);
    assert!(reflex.saw("kill"));
    assert_eq!(rig.told_of("behavior_started")[1]["trigger"], "local/trigger");

    rig.answer(&reflex, completes());
    assert_eq!(sent(&rig.tick()), ["move 100"]);
    assert!(long.last().resumed && long.saw("kill"));
    assert_eq!((long.starts(), long.calls(), rig.stats(&trigger).reflexes), (1, 2, 1));
}

#[test]
fn a_short_restarts_afresh_after_a_reflex_unless_its_time_is_up() {
    for (timeout_ms, starts) in [(5000, 2), (500, 1)] {
        let (mut rig, _, _, trigger) = armed("timeout_ms = 1000");
        let short = Fake::walker("short", 200.0);
        rig.runtime.install(short.loaded());
        rig.start_with(&short, Short, |start| start.timeout_ms = Some(timeout_ms));
        rig.answer(&trigger, fires("{}"));
        rig.send(event("speech"));
        rig.pass_ms(900);
        assert_eq!((short.starts(), short.calls()), (starts, starts));
        assert!(!short.last().resumed && !short.saw("speech"));
    }
}

#[test]
fn a_reflex_ends_at_its_time_limit_and_the_cooldown_runs_from_then() {
    let (mut rig, _, reflex, trigger) = armed("timeout_ms = 1000\ncooldown_ms = 2000");
    let _trigger = trigger.always(fires("{}"));
    rig.pass_ms(1000);
    assert_eq!((rig.in_control(), reflex.starts()), (Some(Reflex), 1));
    rig.tick();
    assert_eq!(rig.endings(), ["reflex timed_out timeout"]);
    rig.pass_ms(1900);
    assert_eq!(rig.in_control(), Some(Long));
    rig.tick();
    assert_eq!((rig.in_control(), reflex.starts()), (Some(Reflex), 2));
}

#[test]
fn only_a_higher_priority_replaces_a_reflex() {
    for (priority, winner) in [(4, "local/trigger"), (5, "local/trigger"), (6, "local/rival")] {
        for is_same_frame in [false, true] {
            let (mut rig, _, reflex, trigger) = armed("priority = 5");
            let rival = Fake::trigger("rival", &reflex, &format!("priority = {priority}"));
            rig.runtime.install(rival.loaded());
            trigger.will(fires("{}"));
            if !is_same_frame {
                rig.tick();
            }
            rig.answer(&rival, fires("{}"));
            assert_eq!(rig.runtime.stack().layers[0].trigger.as_deref(), Some(winner));
            assert_eq!(rig.endings().len(), usize::from(priority == 6 && !is_same_frame));
        }
    }
}

#[test]
fn a_command_does_not_take_control_from_a_reflex_but_can_cancel_it() {
    let (mut rig, long, _, trigger) = armed("");
    rig.answer(&trigger, fires("{}"));
    assert!(rig.start(&long, Short).actions.is_empty());
    assert_eq!(rig.cancel(None).actions[0].from, Some((Short, long.id())));
}

#[test]
fn a_reflex_may_do_only_what_its_trigger_was_granted() {
    let (mut rig, _, reflex, trigger) = armed("");
    reflex.will(acts([action("report", 0, ""), walk(300.0)]));
    let epoch = rig.answer(&trigger, fires("{}"));
    assert_eq!(sent(&epoch), ["move 300"]);
    assert_eq!(reasons(&epoch), ["not_granted"]);
}

#[test]
fn a_trigger_is_told_when_its_reflex_cannot_start() {
    let (mut rig, _, reflex, trigger) = armed("");
    for inputs in [r#"{"seat":"four"}"#, "[]", "{"] {
        assert_eq!(reasons(&rig.answer(&trigger, fires(inputs)))[0], "invalid_inputs");
    }
    rig.runtime.remove(&reflex.id());
    assert_eq!(reasons(&rig.answer(&trigger, fires("{}")))[0], "behavior_unavailable");
    assert!(trigger.saw("reflex_refused"));
    assert_eq!(reflex.starts(), 0);
}

#[test]
fn disabling_a_trigger_ends_its_reflex() {
    let (mut rig, _, _, trigger) = armed("");
    rig.answer(&trigger, fires("{}"));
    rig.runtime.remove(&trigger.id());
    assert_eq!(sent(&rig.answer(&trigger, fires("{}"))), ["move 100"]);
    assert_eq!(rig.endings(), ["reflex cancelled disabled"]);
}

#[test]
fn what_happened_while_the_player_was_away_fires_no_trigger() {
    let (mut rig, long, _, trigger) = armed("");
    rig.frame.catch_up = true;
    rig.send(event("kill"));
    assert!(long.saw("kill"));
    rig.tick();
    assert_eq!((trigger.calls(), trigger.saw("kill")), (2, false));
}
