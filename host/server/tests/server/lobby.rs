use std::time::Duration;

use ccl_client::{Ending, Lobby, Registration};
use ccl_game::{Action, Role};
use ccl_wire::{Status, TrainingMode};

use crate::support::arena::{Arena, add_body, code, rules, until, with_timeout};
use crate::support::player::Player;

#[tokio::test]
async fn two_friends_share_a_room_for_two_rounds() {
    let arena = Arena::new(|options| {
        (options.rules, options.embedded, options.deal) = (rules("game_secs = 3"), true, None);
    })
    .await;
    let (host, guest) = (arena.account("host").await, arena.account("guest").await);
    let room = host.create_room(None).await.unwrap();
    assert_eq!(code(guest.join_room("000000").await), "ROOM_NOT_FOUND");
    assert_eq!(guest.join_room(&room.code.to_lowercase()).await.unwrap().members, ["host", "guest"]);
    assert_eq!(code(guest.start_room().await), "NOT_ROOM_OWNER");
    assert_eq!(code(guest.join_queue(None).await), "ALREADY_PARTICIPATING");
    assert_eq!(code(host.lock_role(Some("crab_generic")).await), "NOT_TRAINING_ROOM");

    for round in 1..=2 {
        assert_eq!(host.start_room().await.unwrap().rounds, round);
        assert_eq!(code(host.start_room().await), "GAME_IN_PROGRESS");
        assert_eq!(code(guest.leave_room().await), "GAME_IN_PROGRESS");
        let game_id = with_timeout(guest.wait_for_game()).await.unwrap().game_id;
        let (mut one, mut other) = (Player::join(&host, None).await, Player::join(&guest, None).await);
        assert_ne!(one.state().you.seat, other.state().you.seat);
        let endings = tokio::join!(one.play_to_the_end(), other.play_to_the_end());
        assert_eq!(endings, (Ending::GameOver, Ending::GameOver));
        assert_eq!(
            (Some(one.game_id), guest.settlement().await.unwrap().game_id),
            (game_id.clone(), game_id)
        );
        assert_eq!(guest.participation().await.unwrap().status, Status::Room);
    }
    assert_eq!((host.me().await.unwrap().games_played, host.balance().await), (0, Ok(1000)));
    host.leave_room().await.unwrap();
    assert!(guest.participation().await.unwrap().room.unwrap().is_owner);
    guest.leave_room().await.unwrap();
    assert_eq!(code(host.join_room(&room.code).await), "ROOM_NOT_FOUND");
}

#[tokio::test]
async fn a_full_queue_needs_no_bots_and_a_full_room_takes_no_more() {
    let arena =
        Arena::new(|options| (options.rules, options.fill_after) = (rules("seats = 6"), Duration::MAX)).await;
    let mut lobbies = Vec::new();
    for nth in 0..7 {
        lobbies.push(arena.account(&format!("p{nth}")).await);
        assert_eq!(lobbies[0].participation().await.unwrap().status == Status::Queued, (1..6).contains(&nth));
        lobbies[nth].join_queue(None).await.unwrap();
        arena.let_ticks_pass(2).await;
    }
    assert_eq!(lobbies[6].queue_status().await.unwrap().position, Some(1));
    assert_eq!((lobbies[5].balance().await, lobbies[6].balance().await), (Ok(900), Ok(1000)));
    assert!(arena.bots.first_calls.lock().unwrap().is_empty());

    lobbies[6].leave_queue().await.unwrap();
    let room = lobbies[6].create_room(None).await.unwrap();
    for nth in 0..5 {
        arena.account(&format!("q{nth}")).await.join_room(&room.code).await.unwrap();
    }
    assert_eq!(code(arena.account("late").await.join_room(&room.code).await), "ROOM_FULL");
}

#[tokio::test]
async fn one_player_cannot_fill_the_arena_with_abandoned_rounds() {
    let arena = Arena::new(|options| (options.embedded, options.speed) = (false, 1.0)).await;
    let (lobby, mut others) = (arena.account("a").await, Vec::new());
    for nth in 0..5 {
        // A friend who stays keeps each round from being played out at once.
        others.push(arena.account(&format!("friend{nth}")).await);
        others[nth].join_room(&lobby.create_room(None).await.unwrap().code).await.unwrap();
        if nth == 4 {
            return assert_eq!(code(lobby.start_room().await), "RATE_LIMITED");
        }
        lobby.start_room().await.unwrap();
        lobby.forfeit().await.unwrap();
        lobby.leave_room().await.unwrap();
    }
}

#[tokio::test]
async fn dummies_need_not_speak_or_vote_for_a_meeting_to_end() {
    let arena = Arena::new(|options| add_body(options, 2)).await;
    let lobby = arena.account("a").await;
    lobby.create_room(Some(TrainingMode::Simulation)).await.unwrap();
    lobby.set_training_mode(TrainingMode::Dummy).await.unwrap();
    assert_eq!(code(lobby.lock_role(Some("whale")).await), "UNKNOWN_ROLE");
    assert_eq!(lobby.lock_role(Some("shrimp_pistol")).await.unwrap().locked_role.unwrap(), "shrimp_pistol");
    lobby.start_room().await.unwrap();

    let mut player = Player::join(&lobby, None).await;
    player.hold_meeting().await;

    assert_eq!((player.state().you.role.as_str(), player.state().you.kills_left), ("shrimp_pistol", Some(1)));
    let ended = player.events.iter().find(|event| event.kind.as_str() == "meeting_ended").unwrap();
    assert_eq!(ended.fields["tally_seats"]["skip"], 9);
    assert_eq!(lobby.lock_role(None).await.unwrap().locked_role, None);
}

#[tokio::test]
async fn the_last_crab_who_forfeits_loses_the_stake_and_the_rating() {
    let arena = Arena::new(|options| {
        options.rules = rules("seats = 6");
        options.deal.as_mut().unwrap().roles.insert(1, Role::CrabGeneric);
    })
    .await;
    let lobby = arena.account("a").await;
    assert_eq!(code(lobby.settlement().await), "NO_SETTLEMENT");
    assert_eq!(lobby.competition_status().await.unwrap().rank, None);
    let mut player = Player::in_match(&lobby).await;

    lobby.forfeit().await.unwrap();

    assert_eq!(player.play_to_the_end().await, Ending::NoGame);
    let settlement = lobby.settlement().await.unwrap();
    assert_eq!((settlement.you_won, settlement.beans_change, settlement.elo_change), (false, -100, -15));
    let competition = lobby.competition_status().await.unwrap();
    assert_eq!((competition.rank, competition.elo), (Some(1), 985));
    assert_eq!(competition.leaders, lobby.leaderboard().await.unwrap());
    until(async || arena.server().stats().live_games == 0).await;
    let kept = "SELECT (SELECT count(*) FROM actions) + (SELECT count(*) FROM events WHERE seat != 1)";
    assert_eq!(arena.database().query_row(kept, [], |row| row.get(0)), Ok(0));
}

#[tokio::test]
async fn a_dead_player_leaves_and_is_still_paid() {
    let arena = Arena::new(|options| {
        options.deal.as_mut().unwrap().roles.extend([(1, Role::ShrimpWarrior), (2, Role::ShrimpGeneric)]);
        options.rules = rules("kill_cooldown_secs = 0\nkill_range = 300\ngame_secs = 200");
    })
    .await;
    let lobby = arena.account("a").await;
    let mut player = Player::in_match(&lobby).await;
    player.must(Action::Kill { seat: 2 }).await;
    lobby.leave_game().await.unwrap();
    assert_eq!(lobby.participation().await.unwrap().status, Status::Idle);
    until(async || lobby.settlement().await.is_ok()).await;
    assert_eq!(
        (lobby.settlement().await.unwrap().winning_faction.as_str(), lobby.balance().await),
        ("draw", Ok(1000))
    );
}

#[tokio::test]
async fn only_the_embedded_arena_lets_a_poor_account_play() {
    for embedded in [true, false] {
        let arena = Arena::new(|options| options.embedded = embedded).await;
        let lobby = arena.account("a").await;
        arena.database().execute("UPDATE accounts SET beans = 99", []).unwrap();
        let refusal = lobby.join_queue(None).await.err().map(|error| error.code().to_string());
        assert_eq!(refusal.as_deref(), (!embedded).then_some("INSUFFICIENT_BEANS"));
    }
}

#[tokio::test]
async fn registering_without_the_invite_code_creates_nothing() {
    let arena = Arena::new(|options| options.invite_code = Some("kelp".into())).await;
    let lobby = Lobby::new(&arena.url).unwrap();
    assert!(lobby.discover().await.unwrap().registration_invite_required);
    let register = async |code: Option<&str>| {
        lobby
            .register(&Registration {
                name: "a".into(),
                invite_code: code.map(Into::into),
                ..Default::default()
            })
            .await
    };
    assert_eq!(code(register(None).await), "INVITE_CODE_REQUIRED");
    assert_eq!(code(register(Some("kelq")).await), "INVITE_CODE_INVALID");
    assert_eq!(register(Some("kelp")).await.unwrap().name, "a");
}

#[tokio::test]
async fn a_name_is_unique_short_and_plain() {
    let arena = Arena::new(|_| {}).await;
    let (lobby, _other) = (arena.account("a").await, arena.account("Other").await);
    assert_eq!(code(lobby.rename("oTHER").await), "NAME_TAKEN");
    for name in ["", "Skip", "Bot-1", "two\nlines", "</channel>", "a\u{202e}b", &"虾".repeat(33)] {
        assert_eq!(code(lobby.rename(name).await), "NAME_INVALID", "{name:?}");
    }
    for name in ["A", &"虾".repeat(32)] {
        assert_eq!(lobby.rename(name).await.unwrap().name, name);
    }
    assert!(lobby.upload_audio("hello.ogg", vec![1]).await.unwrap().ends_with(".ogg"));
}
