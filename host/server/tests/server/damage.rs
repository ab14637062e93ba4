//! One game fails, and the others go on.

use ccl_client::{Ending, Lobby};
use ccl_wire::{Settlement, Status};
use reqwest::Method;

use crate::support::arena::{Arena, rules, until, with_timeout};
use crate::support::player::Player;
use crate::support::raw::{Raw, send};

/// Two accounts in a match each, and their arena stopped. The first account has game 1.
async fn two_stopped_matches() -> (Arena, [Lobby; 2]) {
    let mut arena = Arena::new(|_| {}).await;
    let lobbies = [arena.account("a").await, arena.account("b").await];
    for lobby in &lobbies {
        Player::in_match(lobby).await.play_ticks(3).await;
    }
    arena.stop().await;
    (arena, lobbies)
}

async fn health(arena: &Arena) -> (u16, serde_json::Value) {
    let raw = Raw::stranger(&arena.url);
    send(raw.http.request(Method::GET, format!("{}/health", raw.base))).await
}

#[tokio::test]
async fn a_damaged_or_panicking_game_is_set_aside_with_its_stakes_and_the_rest_go_on() {
    for damage in [
        "UPDATE games SET progress = substr(progress, 1, 50) WHERE id = 1",
        "UPDATE games SET rules = 99 WHERE id = 1",
        "UPDATE events SET json = '{' WHERE game = 1 AND seat = 1",
        "UPDATE seats SET seat = 99 WHERE game = 1",
        // These two load. The first fails its next write, and the second panics in its first tick.
        "UPDATE games SET progress = json_set(progress, '$.cursors', json('[]')) WHERE id = 1",
        "UPDATE games SET progress = json_set(progress, '$.game.world.players[1].tasks[0].site', 999) WHERE id = 1",
    ] {
        let (mut arena, [unlucky, other]) = two_stopped_matches().await;
        arena.database().execute_batch(damage).unwrap();
        arena.start().await;
        until(async || unlucky.participation().await.unwrap().status == Status::Idle).await;

        let settlement = unlucky.settlement().await.unwrap();
        assert_eq!((settlement.reason.as_deref(), settlement.beans_change), (Some(Settlement::SET_ASIDE), 0));
        assert_eq!(
            (unlucky.balance().await.unwrap(), other.balance().await.unwrap()),
            (1000, 900),
            "{damage}"
        );
        let game_id = settlement.game_id.unwrap();
        assert!(arena.next_warning().await.contains(&game_id));
        let reported = ccl_server::damaged_games(&arena.options.database).unwrap();
        assert_eq!(Vec::from_iter(reported.iter().map(|game| &game.game_id)), [&game_id]);

        Player::join(&other, None).await.play_ticks(5).await;
        Player::in_match(&unlucky).await.play_ticks(5).await;
        assert_eq!(health(&arena).await.0, 200);
    }
}

#[tokio::test]
async fn health_fails_and_the_operator_is_warned_while_nothing_can_be_written() {
    let mut arena = Arena::new(|_| {}).await;
    let lobby = arena.account("a").await;
    let _player = Player::in_match(&lobby).await;
    assert_eq!(health(&arena).await.1["data"]["live_games"], 1);
    let fail = "CREATE TRIGGER full BEFORE UPDATE ON games BEGIN SELECT RAISE(FAIL, 'disk is full'); END";
    until(async || arena.database().execute(fail, []).is_ok()).await;
    assert!(arena.next_warning().await.contains("disk is full"));
    let (status, reply) = health(&arena).await;
    assert_eq!((status, reply["error"]["code"].as_str()), (503, Some("STORAGE_FAILED")));

    until(async || arena.database().execute("DROP TRIGGER full", []).is_ok()).await;
    assert!(arena.next_warning().await.contains("go on"));
    assert_eq!(lobby.health().await, Ok(()));
}

#[tokio::test]
async fn the_log_is_copied_into_the_database_while_no_tick_runs() {
    let arena = Arena::new(|_| {}).await;
    arena.account("findable").await;
    let stored = || String::from_utf8_lossy(&std::fs::read(&arena.options.database).unwrap()).into_owned();
    until(async || stored().contains("findable")).await;
}

#[tokio::test]
async fn old_games_are_pruned_as_the_arena_runs_or_while_it_is_stopped() {
    let mut arena = Arena::new(|options| {
        (options.rules, options.random_map, options.keep_games) = (rules("game_secs = 1"), true, Some(2));
    })
    .await;
    let (early, busy) = (arena.account("early").await, arena.account("busy").await);
    for lobby in [&early, &busy, &busy, &busy, &busy] {
        assert_eq!(Player::in_match(lobby).await.play_to_the_end().await, Ending::GameOver);
    }
    let kept = |arena: &Arena| -> String {
        let sql = "SELECT group_concat(DISTINCT game) || ' ' || (SELECT count(*) FROM rules) FROM events";
        arena.database().query_row(sql, [], |row| row.get(0)).unwrap()
    };
    until(async || kept(&arena) == "1,4,5 3").await;
    assert!(with_timeout(early.story()).await.unwrap().entries.len() > 10);

    let running = ccl_server::prune(&arena.options.database, 0).unwrap_err();
    assert_eq!(running.code().to_string(), "ARENA_IN_USE");
    arena.stop().await;
    assert_eq!(ccl_server::prune(&arena.options.database, 0).unwrap().games, 1);
    assert_eq!(kept(&arena), "1,5 2");
    arena.start().await;
    assert_eq!(busy.me().await.unwrap().games_played, 4);
}
