use super::*;

#[test]
fn a_meeting_cancels_reflex_and_short_and_suspends_long() {
    let (long, job) = (Fake::walker("long", 100.0), Fake::walker("job", 200.0));
    let trigger = Fake::trigger("trigger", &job, "");
    let mut rig = Rig::running(&[&long, &job, &trigger]);
    rig.start(&job, Short);
    rig.answer(&trigger, fires("{}"));
    rig.meet(SubPhase::Speech, Some(2));
    assert!(rig.send(event("meeting_start")).actions.is_empty());
    assert_eq!(rig.endings(), ["reflex cancelled meeting", "short cancelled meeting"]);

    rig.answer(&trigger, fires("{}"));
    rig.pass_ms(1000);
    assert_eq!((rig.why_none().as_str(), long.calls(), job.starts()), ("meeting", 1, 2));
    rig.wander();
    assert_eq!(sent(&rig.tick()), ["move 100"]);
    assert!(long.last().resumed && long.saw("meeting_start"));
}

#[test]
fn a_long_that_may_speak_or_vote_takes_part() {
    for (permission, sub_phase, speaker) in
        [("speech", SubPhase::Speech, Some(1)), ("vote", SubPhase::Vote, None)]
    {
        let bot = Fake::behavior("bot", &format!("actions = ['{permission}']"));
        let mut rig = Rig::running(&[&bot]);
        rig.meet(sub_phase, speaker);
        assert_eq!(sent(&rig.answer(&bot, acts([action(permission, 2, "It was 2.")]))), [permission]);
        rig.wander();
        rig.tick();
        assert!(!bot.last().resumed);
    }
}

#[test]
fn a_short_started_in_a_meeting_waits_and_so_does_its_timeout() {
    let short = Fake::behavior("short", "actions = ['speech']");
    let mut rig = Rig::new(&[&short]);
    rig.meet(SubPhase::Speech, Some(1));
    rig.tick();
    rig.start_with(&short, Short, |start| start.timeout_ms = Some(1000));
    rig.pass_ms(5000);
    assert_eq!(short.starts(), 0);
    rig.wander();
    rig.pass_ms(1100);
    assert_eq!((short.calls(), rig.endings()), (10, vec!["short timed_out timeout".into()]));
}

#[test]
fn a_meeting_that_came_and_went_between_frames_still_counts() {
    let (long, short) = (Fake::walker("long", 100.0), Fake::walker("short", 200.0));
    let mut rig = Rig::running(&[&long, &short]);
    rig.start(&short, Short);
    rig.frame.events.push(event("meeting_start"));
    rig.send(event("meeting_ended"));
    assert_eq!(rig.endings(), ["short cancelled meeting"]);
    for missed in ["speech_your_turn", "vote_phase_start"] {
        assert_eq!(rig.told_of(missed), [json!({"remaining_secs": null, "expired": true})]);
    }
}

#[test]
fn the_turn_and_the_vote_are_told_once_a_meeting_whether_or_not_the_server_tells_them() {
    let mut rig = Rig::new(&[]);
    for (meetings, server_tells) in [(1, false), (2, true)] {
        rig.meet(SubPhase::Speech, Some(2));
        rig.tick();
        for (kind, sub_phase, speaker) in
            [("speech_your_turn", SubPhase::Speech, Some(1)), ("vote_phase_start", SubPhase::Vote, None)]
        {
            assert_eq!(rig.told_of(kind).len(), meetings - 1);
            rig.meet(sub_phase, speaker);
            rig.frame.events.extend(server_tells.then(|| event(kind)));
            rig.pass_ms(300);
            assert_eq!(rig.told_of(kind).len(), meetings);
        }
        rig.wander();
        rig.tick();
    }
    assert!(rig.told.iter().all(|event| !event.fields.contains_key("expired")));
}
