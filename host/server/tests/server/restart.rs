use ccl_client::{ActionResult, Lobby, Order, Registration};
use ccl_game::Action;
use ccl_wire::{Status, TrainingMode};

use crate::relay::Relay;
use crate::support::arena::{Arena, account, rules, until};
use crate::support::player::{Player, assert_every_count_came_once, said_by, spoken_counts};

async fn behind_relay(adjust: impl FnOnce(&mut ccl_server::Options)) -> (Arena, Relay, Player) {
    let arena = Arena::new(adjust).await;
    let relay = Relay::to(arena.server().address()).await;
    let player = Player::in_match(&account(&relay.url, "a").await).await;
    (arena, relay, player)
}

#[tokio::test]
async fn restarts_contradict_nobody_and_no_id_acts_twice() {
    let (mut arena, relay, mut player) = behind_relay(|_| {}).await;
    let speeches: Vec<_> = (0..8).map(|nth| Order::new(Action::speech(format!("speech {nth}")))).collect();
    // The game keeps the rules that it began with.
    arena.options.rules = rules("game_secs = 1");
    for speech in &speeches {
        player.play_ticks(5).await;
        player.send(speech);
        arena.restart().await;
        relay.redirect(arena.server().address());
        assert!(matches!(player.outcome(speech).await, ActionResult::Accepted(_)));
        assert!(matches!(player.order(&speeches[0]).await, ActionResult::Accepted(_)));
    }
    player.play_ticks(5).await;

    assert_eq!(said_by(1, &player.events), (0..8).map(|nth| format!("speech {nth}")).collect::<Vec<_>>());
    assert_every_count_came_once(&player.events);
    assert_eq!(player.gaps, 0);
    let first_calls = arena.bots.first_calls.lock().unwrap();
    let last = first_calls.last().unwrap();
    assert_eq!((last[0].as_str(), last.last().unwrap().as_str()), ("role_assigned", "wandering_speech"));
}

#[tokio::test]
async fn a_database_restored_from_an_older_copy_gives_a_gap_and_a_fresh_state() {
    let mut arena = Arena::new(|options| options.embedded = true).await;
    let relay = Relay::to(arena.server().address()).await;
    let lobby = account(&relay.url, "a").await;
    let mut player = Player::in_match(&lobby).await;
    let copy = arena.options.database.with_file_name("copy.db");
    arena.database().execute("VACUUM INTO ?", [copy.to_str()]).unwrap();
    arena.let_ticks_pass(2).await;
    let goal = arena.server().stats().ticks as u32 + 20;
    player.until(|player| player.state().tick > goal).await;
    let (position, _) = player.disconnect();

    arena.options.database = copy;
    arena.restart().await;
    relay.redirect(arena.server().address());
    let mut player = Player::join(&lobby, Some(&position)).await;
    player.until(|player| spoken_counts(&player.events).len() > 1).await;
    assert_eq!(player.gaps, 1);
}

#[tokio::test]
async fn nothing_is_sent_or_acknowledged_until_it_can_be_committed() {
    let (arena, _relay, mut player) = behind_relay(|_| {}).await;
    let database = arena.database();
    let fail = "CREATE TRIGGER full BEFORE UPDATE ON games BEGIN SELECT RAISE(FAIL, 'disk is full'); END";
    until(async || database.execute(fail, []).is_ok()).await;
    let committed = || -> i64 {
        database.query_row("SELECT count(*) FROM events WHERE seat = 1", [], |row| row.get(0)).unwrap()
    };
    let (speech, before) = (Order::new(Action::speech("held")), committed());
    player.send(&speech);
    let waited = std::time::Duration::from_millis(300);
    let told_more = player.until(|player| player.events.len() as i64 > before || !player.outcomes.is_empty());
    assert!(tokio::time::timeout(waited, told_more).await.is_err());
    assert_eq!(committed(), before);

    until(async || database.execute("DROP TRIGGER full", []).is_ok()).await;
    assert!(matches!(player.outcome(&speech).await, ActionResult::Accepted(_)));
    player.play_ticks(10).await;
    assert_eq!(said_by(1, &player.events), ["held"]);
    assert_every_count_came_once(&player.events);
}

#[tokio::test]
async fn an_embedded_game_waits_for_its_player() {
    let arena = Arena::new(|options| options.embedded = true).await;
    let lobby = arena.account("a").await;
    lobby.join_queue(None).await.unwrap();
    arena.let_ticks_pass(20).await;
    let saved = || -> String {
        arena.database().query_row("SELECT progress FROM games", [], |row| row.get(0)).unwrap()
    };
    assert!(arena.bots.first_calls.lock().unwrap().is_empty());

    let mut player = Player::join(&lobby, None).await;
    player.play_ticks(5).await;
    drop(player);
    until(async || {
        let before = saved();
        arena.let_ticks_pass(20).await;
        saved() == before
    })
    .await;
}

#[tokio::test]
async fn a_paused_arena_serves_the_lobby_and_a_later_one_finishes_what_was_left() {
    let mut arena =
        Arena::new(|options| (options.paused, options.rules) = (true, rules("game_secs = 60"))).await;
    let registration = Registration { name: "a".into(), ..Registration::default() };
    let key = Lobby::new(&arena.url).unwrap().register(&registration).await.unwrap().key;
    let lobby = |arena: &Arena| Lobby::new(&arena.url).unwrap().with_key(key.clone());
    let room = lobby(&arena).create_room(Some(TrainingMode::Dummy)).await.unwrap();
    lobby(&arena).start_room().await.unwrap();
    arena.restart().await;
    assert_eq!(lobby(&arena).participation().await.unwrap().status, Status::InGame);
    lobby(&arena).forfeit().await.unwrap();
    assert_eq!(lobby(&arena).settlement().await.unwrap_err().code().to_string(), "SETTLEMENT_PENDING");
    assert_eq!((arena.server().stats().ticks, arena.bots.first_calls.lock().unwrap().len()), (0, 0));

    // At this speed the minute that is left would outlast the test, were it not hurried.
    (arena.options.paused, arena.options.speed) = (false, 0.5);
    arena.restart().await;
    let lobby = lobby(&arena);
    until(async || lobby.settlement().await.is_ok()).await;
    let participation = lobby.participation().await.unwrap();
    assert_eq!((participation.status, participation.room.unwrap().code), (Status::Room, room.code));
}

#[tokio::test]
async fn each_game_has_its_own_random_map_and_keeps_it_through_a_restart() {
    let mut arena = Arena::new(|options| options.random_map = true).await;
    let relay = Relay::to(arena.server().address()).await;
    let lobbies = [account(&relay.url, "a").await, account(&relay.url, "b").await];
    let mut maps = Vec::new();
    for lobby in &lobbies {
        maps.push(Player::in_match(lobby).await.map.unwrap());
    }
    assert!(maps[0] != maps[1] && !maps.contains(arena.options.rules.map().plan()));

    arena.options.random_map = false;
    arena.restart().await;
    relay.redirect(arena.server().address());
    for (lobby, map) in lobbies.iter().zip(maps) {
        let mut player = Player::join(lobby, None).await;
        player.play_ticks(3).await;
        assert_eq!(player.map, Some(map));
    }
}
