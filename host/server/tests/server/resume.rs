//! The client on bad links, with the `resume` extension and without.

use ccl_client::{ActionResult, Ending, Order};
use ccl_game::{Action, Phase, Role};

use crate::relay::{Fault, Relay};
use crate::support::arena::{Arena, account, add_body, code, rules, until};
use crate::support::player::{Player, assert_every_count_came_once, said_by, spoken_counts};

async fn survives(fault: Fault) {
    let arena = Arena::new(|_| {}).await;
    let relay = Relay::to(arena.server().address()).await;
    let mut player = Player::in_match(&account(&relay.url, "a").await).await;
    player.play_ticks(10).await;

    relay.inject(fault);
    player.must(Action::speech("once")).await;
    player.until(|player| player.restorations > 0).await;
    player.play_ticks(10).await;

    assert_eq!(said_by(1, &player.events), ["once"]);
    assert_every_count_came_once(&player.events);
    assert_eq!((player.gaps, player.losses[0].code()), (0, "SERVER_UNREACHABLE".into()));
}

#[tokio::test]
async fn a_dropped_link_loses_and_repeats_nothing() {
    survives(Fault::Drop).await;
}

#[tokio::test]
async fn a_stalled_link_loses_and_repeats_nothing() {
    survives(Fault::Stall).await;
}

#[tokio::test]
async fn an_action_whose_answer_is_lost_acts_once() {
    survives(Fault::LoseReplies).await;
}

#[tokio::test]
async fn an_action_that_is_lost_while_states_still_come_is_sent_again() {
    survives(Fault::LoseRequests).await;
}

#[tokio::test]
async fn a_client_that_was_away_catches_up_from_its_stored_position() {
    let arena = Arena::new(|options| options.speed = 50.0).await;
    let lobby = arena.account("a").await;
    let (position, mut events) = Player::in_match(&lobby).await.disconnect();
    // More events than one message holds.
    arena.let_ticks_pass(500).await;

    let mut player = Player::join(&lobby, Some(&position)).await;
    player.play_ticks(10).await;

    assert_eq!(player.game_id, position.game_id());
    assert!((249..player.events.len()).contains(&player.caught_up), "{}", player.caught_up);
    events.append(&mut player.events);
    assert_every_count_came_once(&events);
}

#[tokio::test]
async fn a_game_that_ended_meanwhile_is_read_to_its_end_once() {
    let arena =
        Arena::new(|options| (options.rules, options.embedded) = (rules("game_secs = 30"), true)).await;
    let lobby = arena.account("a").await;
    let (position, mut events) = Player::in_match(&lobby).await.disconnect();
    Player::join(&lobby, None).await.play_to_the_end().await;

    let mut player = Player::join(&lobby, Some(&position)).await;
    assert_eq!((player.play_to_the_end().await, player.state().phase), (Ending::GameOver, Phase::GameOver));
    let (position, mut rest) = player.disconnect();
    events.append(&mut rest);
    assert_every_count_came_once(&events);
    assert_eq!(events.last().unwrap().text("winner"), Some("draw"));
    assert_eq!(Player::join(&lobby, Some(&position)).await.ending, Some(Ending::NoGame));
    assert_eq!((lobby.balance().await, lobby.settlement().await.unwrap().elo_change), (Ok(1000), 0));
}

#[tokio::test]
async fn a_speech_for_one_meeting_is_refused_in_the_next() {
    for extensions in [true, false] {
        let arena = Arena::new(|options| {
            (options.extensions, options.rules) =
                (extensions, rules("kill_cooldown_secs = 0\nkill_range = 300"));
            options.deal.as_mut().unwrap().roles.insert(1, Role::CrabGeneric);
            add_body(options, 2);
        })
        .await;
        let mut player = Player::in_match(&arena.account("a").await).await;
        player.hold_meeting().await;
        player.must(Action::Kill { seat: 4 }).await;
        player.must(Action::Report).await;
        player.until(|player| player.state().is_your_turn()).await;
        assert_eq!(player.frame.as_ref().unwrap().meeting, 2);

        let speech = |meeting| Order::new(Action::speech("late")).in_meeting(meeting);
        for earlier in [1, ccl_wire::NO_MEETING] {
            assert_eq!(player.order(&speech(earlier)).await, ActionResult::Refused("wrong_meeting".into()));
        }
        assert!(matches!(player.order(&speech(2)).await, ActionResult::Accepted(_)));
    }
}

#[tokio::test]
async fn without_the_extension_an_unanswered_action_is_unknown_and_the_gap_is_told() {
    let arena = Arena::new(|options| options.extensions = false).await;
    let relay = Relay::to(arena.server().address()).await;
    let lobby = account(&relay.url, "a").await;
    let mut player = Player::in_match(&lobby).await;
    assert_eq!(code(lobby.forfeit().await), "UNSUPPORTED_BY_SERVER");
    assert_eq!(code(lobby.leave_game().await), "PLAYER_ALIVE");

    relay.inject(Fault::LoseReplies);
    assert_eq!(player.order(&Order::new(Action::speech("once"))).await, ActionResult::Unknown);
    player.until(|player| player.gaps > 0).await;
    player.play_ticks(10).await;

    let spoken = "SELECT count(*) FROM events WHERE seat = 1 AND json LIKE '%once%'";
    assert_eq!(arena.database().query_row(spoken, [], |row| row.get(0)), Ok(1));
    let (position, mut events) = player.disconnect();
    let mut player = Player::join(&lobby, Some(&position)).await;
    player.play_ticks(10).await;
    assert_eq!((player.game_id.as_str(), player.gaps > 0), (position.game_id(), true));
    events.append(&mut player.events);
    assert!(spoken_counts(&events).is_sorted_by(|earlier, later| earlier < later));
}

#[tokio::test]
async fn without_the_extension_each_game_has_its_own_id_and_an_end() {
    let arena = Arena::new(|options| {
        (options.extensions, options.embedded, options.rules) = (false, true, rules("game_secs = 3"));
    })
    .await;
    let lobby = arena.account("a").await;
    let mut first = Player::in_match(&lobby).await;
    assert_eq!(first.play_to_the_end().await, Ending::GameOver);
    assert_every_count_came_once(&first.events);
    let (position, _) = first.disconnect();
    lobby.join_queue(None).await.unwrap();
    until(async || lobby.queue_status().await.unwrap().game_server.is_some()).await;
    assert_ne!(Player::join(&lobby, Some(&position)).await.game_id, position.game_id());
}

#[tokio::test]
async fn stop_ends_a_walk_where_the_player_is() {
    let arena = Arena::new(|options| options.rules = rules("speed = 1")).await;
    let mut player = Player::in_match(&arena.account("a").await).await;
    player.must(Action::move_to(player.state().tasks[0].at)).await;
    player.until(|player| player.events.iter().any(|event| event.seat("spotted_seat").is_some())).await;
    assert_eq!(
        player.order(&Order::new(Action::Stop)).await,
        ActionResult::Accepted(ccl_wire::Done::default())
    );
    player.play_ticks(1).await;
    assert!(!player.state().you.moving);
}
