use super::*;

fn walkers() -> (Fake, Fake) {
    (Fake::walker("long", 100.0), Fake::walker("short", 200.0))
}

#[test]
fn a_behavior_acts_in_the_epoch_of_its_command_with_its_defaults() {
    let long = Fake::behavior("long", "actions = ['move']\ninputs.properties.pace.default = 2");
    long.will(acts([walk(100.0)]));
    let epoch = Rig::new(&[&long]).start(&long, Long);
    assert_eq!(sent(&epoch), ["move 100"]);
    assert_eq!((&epoch.answer, &epoch.actions[0].from), (&Some(Ok(1)), &Some((Long, long.id()))));
    assert_eq!(long.mind().starts, [(r#"{"pace":2}"#.into(), "long".into())]);
}

#[test]
fn a_behavior_started_before_the_game_waits_for_the_first_frame() {
    let (long, _) = walkers();
    let mut rig = Rig::before_the_game(&[&long]);
    assert_eq!((rig.start(&long, Long).answer, long.starts()), (Some(Ok(1)), 0));
    assert_eq!(sent(&rig.tick()), ["move 100"]);
    assert!(long.saw("game_started"));
}

#[test]
fn a_short_takes_over_and_long_resumes_after_the_idle_time_with_what_it_missed() {
    let (long, short) = walkers();
    let mut rig = Rig::running(&[&long, &short]);
    assert_eq!(sent(&rig.start(&short, Short)), ["move 200"]);
    rig.send(event("speech"));
    rig.answer(&short, ends("completed", r#"{"steps":3}"#));
    assert_eq!(rig.endings(), ["short completed why"]);
    assert_eq!(rig.told_of("behavior_ended")[0]["result"], json!({"steps": 3}));

    assert_eq!(sent(&rig.tick()), ["stop"]);
    rig.pass_ms(300);
    assert_eq!((rig.why_none().as_str(), long.calls()), ("idle", 1));
    assert_eq!(sent(&rig.tick()), ["move 100"]);
    assert!(long.last().resumed && long.saw("speech"));
    assert_eq!((long.starts(), rig.told_of("behavior_resumed").len()), (1, 1));
    rig.tick();
    assert!(!long.last().resumed && !long.saw("speech"));
}

#[test]
fn a_hold_replaces_the_idle_time_and_the_next_command_ends_it() {
    let (long, short) = walkers();
    let mut rig = Rig::running(&[&long, &short]);
    for is_interrupted in [false, true] {
        rig.start_with(&short, Short, |start| start.hold_ms = Some(3000));
        rig.answer(&short, ends("failed", "null"));
        rig.pass_ms(2900);
        assert_eq!(rig.in_control(), None);
        let epoch = if is_interrupted { rig.start(&long, Long) } else { rig.tick() };
        assert_eq!(sent(&epoch), ["move 100"]);
    }
}

#[test]
fn a_short_times_out_at_its_own_limit_or_after_a_minute() {
    for (timeout_ms, expected_ms) in [(Some(1000), 1000), (None, 60_000)] {
        let (_, short) = walkers();
        let mut rig = Rig::new(&[&short]);
        rig.start_with(&short, Short, |start| start.timeout_ms = timeout_ms);
        rig.pass_ms(expected_ms - TICK_MS);
        assert_eq!(rig.runtime.stack().layers[0].remaining_secs, Some(0.1));
        assert_eq!(sent(&rig.tick()), ["stop"]);
        assert_eq!(rig.endings(), ["short timed_out timeout"]);
    }
}

#[test]
fn a_long_has_no_timeout() {
    let (long, _) = walkers();
    let mut rig = Rig::new(&[&long]);
    rig.start_with(&long, Long, |start| start.timeout_ms = Some(100));
    rig.pass_ms(61_000);
    assert_eq!(rig.in_control(), Some(Long));
}

#[test]
fn starting_a_behavior_replaces_the_one_in_its_layer() {
    for layer in [Short, Long] {
        let (first, second) = walkers();
        let mut rig = Rig::new(&[&first, &second]);
        rig.start(&first, layer);
        assert_eq!(sent(&rig.start(&second, layer)), ["move 200"]);
        assert_eq!(rig.endings(), [format!("{} cancelled replaced", layer.id())]);
    }
}

#[test]
fn one_behavior_runs_in_two_layers_as_two_instances() {
    let (both, _) = walkers();
    Rig::running(&[&both]).start(&both, Short);
    let mind = both.mind();
    assert_eq!([&mind.starts[0].1, &mind.starts[1].1], ["long", "short"]);
    assert_ne!(mind.seeds[0], mind.seeds[1]);
}

#[test]
fn cancelling_ends_the_top_layer_or_the_named_one_and_the_character_stops() {
    let (long, short) = walkers();
    let mut rig = Rig::running(&[&long, &short]);
    rig.start(&short, Short);
    let epoch = rig.cancel(None);
    assert_eq!(sent(&epoch), ["stop"]);
    assert_eq!((epoch.answer, &epoch.actions[0].from), (Some(Ok(2)), &None));

    rig.start(&short, Short);
    assert_eq!(rig.cancel(Some(Long)).answer, Some(Ok(1)));
    assert_eq!(rig.in_control(), Some(Short));
    assert_eq!(rig.cancel(Some(Long)).answer, Some(Err(CommandError::NothingToCancel)));
    assert_eq!(rig.endings(), ["short cancelled by_command", "long cancelled by_command"]);
}

#[test]
fn the_last_action_of_a_behavior_runs_its_course() {
    let (_, short) = walkers();
    let mut rig = Rig::new(&[&short]);
    short.will(Output { actions: vec![walk(300.0)], ..completes() });
    assert_eq!(sent(&rig.start(&short, Short)), ["move 300"]);
    rig.pass_ms(1000);
    assert!(rig.frame.state.you.moving);
}

#[test]
fn a_command_that_cannot_be_obeyed_changes_nothing() {
    let ((long, stranger), watcher) = (walkers(), Fake::perception("watcher"));
    let mut rig = Rig::running(&[&long, &watcher]);
    let misspelt = rig.start_with(&long, Long, |start| drop(start.inputs.insert("pase".into(), 1.into())));
    assert!(matches!(misspelt.answer, Some(Err(CommandError::InvalidInputs { .. }))));
    for module in [&stranger, &watcher] {
        assert_eq!(rig.start(module, Long).answer, Some(Err(CommandError::NotLoaded(module.id()))));
    }
    for layer in [Reflex, Fallback] {
        assert_eq!(rig.start(&long, layer).answer, Some(Err(CommandError::ReservedLayer)));
    }
    assert_eq!((rig.endings().len(), long.starts(), long.calls()), (0, 1, 1));
}

#[test]
fn the_fallback_runs_only_while_there_is_no_long() {
    let (long, fallback) = walkers();
    let mut rig = Rig::new(&[&long, &fallback]);
    assert_eq!(rig.why_none(), "nothing_to_run");
    rig.fall_back_on(&fallback);
    assert_eq!(rig.tick().actions[0].from, Some((Fallback, fallback.id())));
    assert_eq!(rig.cancel(None).answer, Some(Err(CommandError::NothingToCancel)));
    assert_eq!(sent(&rig.start(&long, Long)), ["move 100"]);
    assert_eq!(sent(&rig.cancel(None)), ["move 200"]);
    assert_eq!(rig.endings(), ["fallback cancelled replaced", "long cancelled by_command"]);
}

#[test]
fn a_role_has_its_own_fallback_or_none() {
    let (usual, crabs) = walkers();
    let mut rig = Rig::new(&[&usual, &crabs]);
    for (role, choice, expected) in [
        ("shrimp_generic", None, "move 100"),
        ("crab_generic", Some(crabs.id()), "move 200"),
        ("crab_generic", None, "stop"),
    ] {
        let fallback_by_role = [(role.into(), choice)].into();
        rig.runtime.set_policy(Policy {
            idle_ms: 0,
            fallback: Some(usual.id()),
            fallback_by_role,
            ..Policy::default()
        });
        assert_eq!(sent(&rig.tick()), [expected]);
    }
}

#[test]
fn a_fallback_with_nothing_to_do_rests_between_tries() {
    let fallback = Fake::behavior("done", "").always(completes());
    let mut rig = Rig::new(&[&fallback]);
    rig.fall_back_on(&fallback);
    rig.pass_ms(6000);
    assert_eq!(fallback.starts(), 2);
}

#[test]
fn death_or_the_end_of_the_game_ends_every_layer() {
    for (alive, phase, reason) in [(false, Phase::Wandering, "dead"), (true, Phase::GameOver, "game_over")] {
        let (long, short) = walkers();
        let trigger = Fake::trigger("trigger", &short, "").always(fires("{}"));
        let mut rig = Rig::running(&[&long, &short, &trigger]);
        rig.fall_back_on(&long);
        rig.start(&short, Short);
        (rig.frame.state.you.alive, rig.frame.state.phase) = (alive, phase);
        assert!(rig.tick().actions.is_empty());
        assert_eq!(
            rig.endings(),
            ["reflex", "short", "long"].map(|layer| format!("{layer} cancelled {reason}"))
        );
        assert_eq!(rig.start(&long, Long).answer, Some(Err(CommandError::NotInPlay)));
        assert_eq!((rig.why_none().as_str(), trigger.calls()), ("not_in_play", 1));
    }
}
