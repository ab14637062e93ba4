use super::*;

const EVERYTHING: &str =
    "actions = ['move', 'task', 'kill', 'report', 'trigger_alarm', 'speech', 'vote', 'think']";

/// Seats 2 and 3 are in view, and 3 is a teammate.
fn crab() -> (Rig, Fake) {
    let bot = Fake::behavior("bot", EVERYTHING);
    let mut rig = Rig::running(&[&bot]);
    rig.frame.state.players = vec![sighting(2), sighting(3)];
    rig.send(event("crab_teammates").with("teammates_seats", vec![1, 3]));
    (rig, bot)
}

/// `sent`, or the reason for the refusal.
fn verdict(rig: &mut Rig, bot: &Fake, action: RawAction) -> String {
    let epoch = rig.answer(bot, acts([action]));
    assert_eq!(epoch.actions.len() + epoch.refusals.len(), 1);
    reasons(&epoch).first().copied().unwrap_or("sent").into()
}

#[track_caller]
fn assert_verdicts<const N: usize>(arrange: fn(&mut Rig), cases: [(RawAction, &str); N]) {
    for (action, expected) in cases {
        let (mut rig, bot) = crab();
        arrange(&mut rig);
        assert_eq!(verdict(&mut rig, &bot, action.clone()), expected, "{action:?}");
    }
}

#[test]
fn each_action_is_checked_while_wandering() {
    let with_options = |options: &str| RawAction { options: Some(options.into()), ..walk(5.0) };
    assert_verdicts(
        |_| (),
        [
            (walk(1000.0), "sent"),
            (walk(1001.0), "off_map"),
            (RawAction { at: None, ..walk(0.0) }, "not_finite"),
            (with_options(r#"{"stop_on_player":true,"from_the_future":1}"#), "sent"),
            (with_options(r#"{"stop_on_player":"yes"}"#), "invalid_options"),
            (action("fly", 0, ""), "unknown_action"),
            (action("task", 0, "wires"), "sent"),
            (action("task", 0, " "), "text_missing"),
            (action("kill", 2, ""), "sent"),
            (action("kill", 3, ""), "target_is_teammate"),
            (action("kill", 4, ""), "target_not_in_view"),
            (action("report", 0, ""), "sent"),
            (action("trigger_alarm", 0, ""), "sent"),
            (action("speech", 0, &"虾".repeat(100)), "sent"),
            (action("speech", 0, &"虾".repeat(101)), "speech_too_long"),
            (action("think", 0, "Hm."), "sent"),
            (action("vote", 2, ""), "wrong_phase"),
            (action("skip", 0, ""), "wrong_phase"),
            (action("stop", 0, ""), "repeat"),
        ],
    );
}

#[test]
fn the_role_and_its_cooldown_must_allow_an_action() {
    let kill = || action("kill", 2, "");
    assert_verdicts(|rig| rig.frame.state.you.kill_cooldown_secs = Some(0.1), [(kill(), "on_cooldown")]);
    assert_verdicts(|rig| rig.frame.state.you.kill_cooldown_secs = None, [(kill(), "role_cannot_kill")]);
    assert_verdicts(|rig| rig.frame.state.you.kills_left = Some(0), [(kill(), "no_kills_left")]);
    let alarm = action("trigger_alarm", 0, "");
    assert_verdicts(|rig| rig.frame.state.you.faction = "lobster".into(), [(alarm, "role_cannot_sabotage")]);
}

#[test]
fn each_action_is_checked_in_a_meeting() {
    assert_verdicts(
        |rig| rig.meet(SubPhase::Speech, Some(1)),
        [
            (action("speech", 0, &"虾".repeat(300)), "sent"),
            (action("speech", 0, &"虾".repeat(301)), "speech_too_long"),
            (action("skip", 0, ""), "sent"),
            (action("vote", 2, ""), "wrong_phase"),
            (action("kill", 2, ""), "wrong_phase"),
            (walk(5.0), "wrong_phase"),
        ],
    );
    assert_verdicts(
        |rig| rig.meet(SubPhase::Vote, None),
        [
            (action("vote", 2, ""), "sent"),
            (action("vote", 0, ""), "sent"),
            (action("vote", 6, ""), "invalid_vote_target"),
            (action("vote", 7, ""), "invalid_vote_target"),
            (action("speech", 0, "Wait!"), "not_your_turn"),
        ],
    );
}

#[test]
fn the_grant_decides_whatever_the_manifest_asks_for() {
    let (mut rig, bot) = crab();
    rig.runtime.install(Loaded { grant: [ccl_game::Permission::Move].into(), ..bot.loaded() });
    assert_eq!(verdict(&mut rig, &bot, action("kill", 2, "")), "not_granted");
    let told = rig.ask(&bot, |api| api.event_payload(api.recent_events().next().unwrap().id));
    assert_eq!(told.unwrap(), r#"{"action":"kill","reason":"not_granted"}"#);
    assert_eq!((rig.stats(&bot).denied["kill"], rig.stats(&bot).refusals["not_granted"]), (1, 1));
}

#[test]
fn a_move_is_a_repeat_only_while_it_is_under_way() {
    let (mut rig, bot) = crab();
    assert_eq!(verdict(&mut rig, &bot, walk(100.0)), "sent");
    rig.pass_ms(6000);
    assert_eq!(verdict(&mut rig, &bot, walk(100.5)), "repeat");
    assert_eq!(verdict(&mut rig, &bot, walk(102.0)), "sent");
    rig.tick();
    rig.frame.state.you.moving = false;
    assert_eq!(verdict(&mut rig, &bot, walk(102.0)), "sent");
}

#[test]
fn an_action_that_no_frame_has_shown_is_a_repeat_for_a_moment() {
    for again in [action("task", 0, "wires"), action("report", 0, "")] {
        let (mut rig, bot) = crab();
        let verdicts = [(); 4].map(|()| verdict(&mut rig, &bot, again.clone()));
        assert_eq!(verdicts, ["sent", "repeat", "repeat", "sent"]);
    }
}

#[test]
fn the_servers_refusal_reaches_the_module_which_may_then_try_again() {
    let (mut rig, bot) = crab();
    rig.meet(SubPhase::Vote, None);
    let id = rig.answer(&bot, acts([action("vote", 2, "")])).actions[0].id;
    assert_eq!(verdict(&mut rig, &bot, action("vote", 3, "")), "repeat");
    rig.frame.refusals.push(Refused { id, reason: "busy".into() });
    let epoch = rig.answer(&bot, acts([action("vote", 3, "")]));
    assert_eq!((reasons(&epoch), epoch.actions.len()), (vec!["busy"], 1));
    assert_eq!(rig.stats(&bot).refusals["busy"], 1);
}

#[test]
fn twenty_actions_pass_in_a_second_and_no_more() {
    let (mut rig, bot) = crab();
    let _bot = bot.always(acts(vec![action("think", 0, "Hm."); 8]));
    let passed = [(); 11].map(|()| rig.tick().actions.len());
    assert_eq!(passed, [8, 8, 4, 0, 0, 0, 0, 0, 0, 0, 8]);
}

#[test]
fn made_up_action_types_cannot_grow_the_counts_or_flood_the_journal() {
    let (mut rig, bot) = crab();
    let mut told = 0;
    for call in 0..100 {
        let junk = (0..8).map(|index| action(&format!("{call}-{index}-{}", "x".repeat(999)), 0, ""));
        told += rig.answer(&bot, acts(junk)).refusals.len();
    }
    let stats = rig.stats(&bot);
    assert_eq!((told, stats.refusals["unknown_action"], stats.denied.len()), (600, 800, 65));
    assert!(stats.denied.keys().all(|kind| kind.chars().count() <= 65));
}
