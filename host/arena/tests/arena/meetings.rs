use ccl_game::{Action, Phase};
use serde_json::json;

use crate::table::*;

#[test]
fn a_report_needs_a_body_in_view() {
    let mut table = Table::placed(&[(8, [1000.0, 500.0])]);
    table.kill(CRAB, 10);
    assert_eq!(table.refusal(8, Action::Report), "no_body_in_view");
}

#[test]
fn the_reporter_speaks_first_then_the_living_by_seat() {
    let mut table = Table::in_meeting();
    let start = table.told(10, "meeting_start");
    assert_eq!(start.seats("speaking_order_seats").collect::<Vec<_>>(), [7, 1, 2, 3, 4, 5, 6, 8, 9]);
    assert_eq!((start.list("dead"), start.parties()), (&[json!("p10")][..], (Some(SHRIMP), Some(10))));
    assert_eq!(table.refusal(CRAB, Action::speech("me first")), "not_your_turn");
    assert_eq!(table.refusal(SHRIMP, Action::speech("x".repeat(301))), "speech_too_long");
    table.act(SHRIMP, Action::speech("x".repeat(300)));
    assert_eq!(table.kinds(10), ["meeting_speech"]);
    table.wait(44.9);
    assert!(table.0.view(CRAB).is_your_turn());
    table.wait(0.1);
    assert!(table.0.view(OTHER_CRAB).is_your_turn());
}

#[test]
fn each_action_belongs_to_its_phase() {
    let vote = Action::Vote { seat: None };
    for action in [Action::Skip, vote.clone()] {
        assert_eq!(Table::new().refusal(SHRIMP, action), "wrong_phase");
    }
    let mut table = Table::in_meeting();
    for action in [vote, walk(50.0, 50.0), Action::Think, Action::Report, Action::Kill { seat: 8 }] {
        assert_eq!(table.refusal(SHRIMP, action), "wrong_phase");
    }
    table.skip_speeches();
    assert_eq!(table.refusal(SHRIMP, Action::speech("wait")), "wrong_phase");
}

#[test]
fn a_vote_is_cast_once_for_the_living_and_hides_its_target() {
    let mut table = Table::in_meeting();
    table.skip_speeches();
    for seat in [Some(10), Some(0), Some(99)] {
        assert_eq!(table.refusal(SHRIMP, Action::Vote { seat }), "invalid_vote_target");
    }
    table.act(SHRIMP, Action::Vote { seat: Some(CRAB) });
    assert_eq!(table.refusal(SHRIMP, Action::Vote { seat: None }), "already_voted");
    assert_eq!(json!(table.told(CRAB, "vote_cast").fields), json!({"voter": "p7", "voter_seat": 7}));
}

#[test]
fn the_most_votes_exile_and_the_role_stays_hidden() {
    let mut table = Table::in_meeting();
    table.vote(&[Some(8), Some(8), None]);
    let expected = json!({
        "exiled": "p8", "exiled_seat": 8, "tally": {"skip": 1, "p8": 2}, "tally_seats": {"skip": 1, "8": 2},
    });
    assert_eq!(json!(table.told(CRAB, "meeting_ended").fields), expected);
    assert_eq!(table.told(8, "you_died").text("cause"), Some("exiled"));
    assert!(table.0.overview().bodies.is_empty());
}

#[test]
fn a_tie_most_skips_or_silence_exiles_nobody() {
    for votes in [&[Some(8), Some(9)][..], &[Some(8), None], &[Some(8), None, None], &[]] {
        let mut table = Table::in_meeting();
        table.vote(votes);
        assert_eq!(table.told(CRAB, "meeting_ended").seat("exiled_seat"), None, "{votes:?}");
    }
}

#[test]
fn a_meeting_resets_the_ship_and_shows_task_progress() {
    let mut table = Table::new();
    let start = table.0.view(8).you.at;
    table.do_task(8);
    table.raise_alarm();
    table.kill(OTHER_CRAB, 10);
    table.act(SHRIMP, Action::Report);
    table.wait(40.0);
    assert_eq!(table.0.view(8).task_progress.completed, 0);
    table.vote(&[None; 9]);
    let view = table.0.view(8);
    assert_eq!((view.phase, view.you.at, view.task_progress.completed), (Phase::Wandering, start, 1));
    assert_eq!((view.emergency, view.bodies.len(), view.players.len()), (None, 0, 8));
    assert_eq!(table.0.view(CRAB).you.kill_cooldown_secs, Some(20.0));
}

#[test]
fn a_meeting_does_not_wait_for_a_player_who_forfeits() {
    let mut table = Table::in_meeting();
    table.0.forfeit(CRAB);
    table.0.forfeit(SHRIMP);
    assert!(table.0.view(OTHER_CRAB).is_your_turn());
    table.skip_speeches();
    for voter in [2, 3, 4, 5, 6, 8] {
        table.act(voter, Action::Vote { seat: Some(9) });
    }
    table.0.forfeit(9);
    assert_eq!(table.told(8, "meeting_ended").fields["tally"], json!({}));
}
