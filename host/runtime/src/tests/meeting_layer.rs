use super::restarts::restarted;
use super::*;
use crate::Layer::Meeting;

fn talker(name: &str) -> Fake {
    Fake::behavior(name, "actions = ['speech', 'vote', 'think']")
}

fn says(text: &str) -> Output {
    acts([action("speech", 0, text)])
}

/// A long that walks and could speak, and a Behavior in the meeting layer.
fn both_running() -> (Rig, Fake, Fake) {
    let long = Fake::behavior("long", "actions = ['move', 'speech']").always(acts([walk(100.0)]));
    let talker = talker("talker");
    let mut rig = Rig::running(&[&long, &talker]);
    rig.start(&talker, Meeting);
    (rig, long, talker)
}

#[test]
fn it_gets_every_frame_whichever_layer_has_control() {
    let (mut rig, long, talker) = both_running();
    let trigger = Fake::trigger("trigger", &long, "timeout_ms = 200");
    rig.runtime.install(trigger.loaded());
    assert_eq!(talker.mind().starts, [("{}".into(), "meeting".into())]);
    rig.start(&long, Short);
    rig.answer(&trigger, fires("{}"));
    rig.send(event("kill"));
    assert!(talker.saw("kill"));
    rig.pass_ms(800);
    assert_eq!((talker.calls(), rig.in_control()), (11, Some(Short)));
    assert!(talker.mind().frames.iter().all(|frame| !frame.resumed));
}

#[test]
fn it_has_the_floor_in_place_of_long_which_then_resumes() {
    let (mut rig, long, talker) = both_running();
    let (long_calls, talker_calls) = (long.calls(), talker.calls());
    rig.meet(SubPhase::Speech, Some(1));
    rig.frame.events.push(event("meeting_start"));
    let epoch = rig.answer(&talker, says("It was 2."));
    assert_eq!(
        (sent(&epoch), &epoch.actions[0].from),
        (vec!["speech".into()], &Some((Meeting, talker.id())))
    );
    assert_eq!(
        (rig.in_control(), long.calls(), talker.calls()),
        (Some(Meeting), long_calls, talker_calls + 1)
    );

    rig.pass_ms(1000);
    rig.wander();
    assert_eq!(sent(&rig.tick()), ["move 100"]);
    assert!(long.last().resumed && long.saw("meeting_start") && !talker.last().resumed);
    assert_eq!(rig.told_of("behavior_resumed").len(), 1);
}

#[test]
fn its_actions_outside_a_meeting_are_counted_and_never_reach_the_server_or_a_module() {
    let both = Fake::behavior("both", "actions = ['move', 'speech']");
    let mut rig = Rig::running(&[&both]);
    both.will(acts([walk(300.0), action("speech", 0, "Hello.")]));
    let epoch = rig.start(&both, Meeting);
    assert_eq!((sent(&epoch).len(), reasons(&epoch)), (0, vec!["wrong_phase"; 2]));
    rig.tick();
    assert_eq!(rig.stats(&both).refusals["wrong_phase"], 2);
    assert!(both.mind().frames.iter().all(|frame| !frame.events.contains(&"action_refused".into())));
}

#[test]
fn it_sleeps_until_its_event_or_a_change_of_phase_and_then_gets_what_it_missed() {
    let (mut rig, _, talker) = both_running();
    let talker = talker.always(sleeps(None, &["kill"]));
    rig.tick();
    let calls = talker.calls();
    rig.send(event("noise"));
    rig.pass_ms(500);
    rig.send(event("kill"));
    assert!(talker.calls() == calls + 1 && talker.saw("noise"));
    rig.meet(SubPhase::Speech, Some(2));
    rig.pass_ms(500);
    rig.wander();
    rig.pass_ms(500);
    assert_eq!(talker.calls(), calls + 3);
}

#[test]
fn the_fallback_and_a_hold_go_on_beside_it() {
    let (fallback, talker) = (Fake::walker("fallback", 100.0), talker("talker"));
    let mut rig = Rig::new(&[&fallback, &talker]);
    rig.start(&talker, Meeting);
    assert_eq!(rig.why_none(), "nothing_to_run");
    rig.fall_back_on(&fallback);
    assert_eq!(sent(&rig.tick()), ["move 100"]);

    rig.start_with(&fallback, Short, |start| start.hold_ms = Some(3000));
    rig.answer(&fallback, completes());
    rig.start(&talker, Meeting);
    assert_eq!(rig.why_none(), "idle");
}

#[test]
fn one_that_may_neither_speak_nor_vote_leaves_the_floor_to_long() {
    let (mut rig, long, _) = both_running();
    let thinker = Fake::behavior("thinker", "actions = ['think']");
    rig.runtime.install(thinker.loaded());
    rig.start(&thinker, Meeting);
    rig.meet(SubPhase::Speech, Some(1));
    assert_eq!(rig.answer(&long, says("Hm.")).actions[0].from, Some((Long, long.id())));
    assert_eq!(thinker.calls(), 2);
}

#[test]
fn after_its_fault_long_takes_the_turn() {
    for faults_in_the_meeting in [false, true] {
        let (mut rig, long, talker) = both_running();
        if faults_in_the_meeting {
            rig.meet(SubPhase::Speech, Some(1));
        }
        talker.will_trap();
        rig.tick();
        assert_eq!(rig.endings(), ["meeting faulted trap"]);
        rig.meet(SubPhase::Speech, Some(1));
        assert_eq!(sent(&rig.answer(&long, says("Hm."))), ["speech"]);
        assert!(long.saw("speech_your_turn"));
    }
}

#[test]
fn a_cancel_ends_it_by_name_or_while_a_meeting_is_on() {
    let (mut rig, long, talker) = both_running();
    rig.cancel(None);
    assert_eq!(rig.cancel(None).answer, Some(Err(CommandError::NothingToCancel)));
    rig.cancel(Some(Meeting));
    rig.start(&long, Long);
    rig.meet(SubPhase::Speech, Some(1));
    rig.tick();
    talker.will(says("Just in time."));
    assert_eq!(sent(&rig.start(&talker, Meeting)), ["speech"]);
    rig.cancel(None);
    assert_eq!(rig.endings(), ["long", "meeting", "meeting"].map(|it| format!("{it} cancelled by_command")));
    assert_eq!(rig.in_control(), Some(Long));
}

#[test]
fn it_survives_a_new_build_a_missed_meeting_and_a_restart_and_ends_with_the_player() {
    let (mut old, long, _) = both_running();
    let rebuilt = talker("talker");
    old.runtime.install(rebuilt.loaded());
    old.frame.events.push(event("meeting_start"));
    old.send(event("meeting_ended"));
    assert_eq!((rebuilt.starts(), old.endings().len()), (1, 0));

    let mut rig = restarted(&old, &[&long, &rebuilt]);
    rig.tick();
    let layers = Vec::from_iter(rig.runtime.stack().layers.iter().map(|job| job.layer));
    assert_eq!((layers, rebuilt.starts()), (vec![Meeting, Long], 2));
    rig.frame.state.you.alive = false;
    let calls = rebuilt.calls();
    rig.pass_ms(300);
    assert_eq!(rig.endings(), ["meeting cancelled dead", "long cancelled dead"]);
    assert_eq!(rebuilt.calls(), calls);
}
