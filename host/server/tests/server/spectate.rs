//! What a spectator's token shows, and all that it cannot do.

use ccl_client::{Lobby, Order};
use ccl_game::{Action, Point, Request, Role};
use ccl_wire::{Key, SpectatorEntries, TrainingMode};
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::arena::{Arena, code, rules, until};
use crate::support::player::Player;
use crate::support::raw::{Raw, send};

async fn spectator_of(lobby: &Lobby) -> Lobby {
    lobby.clone().with_key(Key::new(&lobby.spectator_token().await.unwrap().token))
}

async fn watch(spectator: &Lobby) -> SpectatorEntries {
    let mut whole = spectator.reel(None, 0).await.unwrap();
    while whole.more {
        let next = spectator.reel(whole.reel.as_deref(), whole.after).await.unwrap();
        whole = SpectatorEntries { entries: [whole.entries, next.entries].concat(), ..next };
    }
    whole
}

/// The tick, seat and value of each entry on a topic, less those that say that there is nothing.
fn on<'a>(seen: &'a SpectatorEntries, topic: &str) -> Vec<(u64, u64, &'a Value)> {
    let said = seen.entries.iter().filter(|entry| !entry[2][topic].is_null());
    said.map(|entry| (entry[0].as_u64().unwrap(), entry[1].as_u64().unwrap(), &entry[2][topic])).collect()
}

async fn think(player: &mut Player, text: &str) {
    player.order(&Order::new(Request { action: Action::Think, thinking: Some(text.into()) })).await;
}

#[tokio::test]
async fn a_token_opens_no_route_but_its_own() {
    let arena = Arena::new(|_| {}).await;
    let owner = Raw::register(&arena.url, "a").await.enter_match().await;
    let token = owner.post("/spectate/token", json!({})).await["data"]["token"].as_str().unwrap().to_owned();
    let spectator = Raw { key: token.clone(), ..owner.clone() };
    let stream = format!("/game/stream?api_key={token}");
    let reads = "/agents/me /economy/balance /leaderboard /queue/status /game/map /game/current \
                 /game/settlement /game/story /participation /competition/status";
    let writes = "/agents/upload_audio /agents/rename /queue/join /game/action /game/leave /game/forfeit \
                  /rooms/create /rooms/join /rooms/leave /rooms/start /rooms/training/mode \
                  /rooms/training/role /spectate/token";
    for (method, routes) in [(Method::GET, reads), (Method::POST, writes), (Method::DELETE, "/queue/leave")] {
        for route in routes.split_whitespace() {
            assert_eq!(send(spectator.request(method.clone(), route)).await.0, 401, "{route}");
        }
    }
    let url = format!("{}/api/v1{stream}", arena.url.replace("http", "ws"));
    let refusal = tokio_tungstenite::client_async(url, spectator.connect().await).await.unwrap_err();
    assert!(refusal.to_string().contains("401"), "{refusal}");
    assert_eq!(spectator.get("/spectate/reel").await["success"], true);
    assert_eq!(Raw::stranger(&arena.url).get("/spectate/reel").await["error"]["code"], "UNAUTHORIZED");
}

#[tokio::test]
async fn a_token_outlives_a_restart_and_ends_after_a_day_or_sixteen_newer_ones() {
    let mut arena = Arena::new(|_| {}).await;
    let lobby = arena.account("a").await;
    let (first, second) = (spectator_of(&lobby).await, spectator_of(&lobby).await);
    for _ in 0..15 {
        spectator_of(&lobby).await;
    }
    assert_eq!(code(first.reel(None, 0).await), "UNAUTHORIZED");
    let token = lobby.spectator_token().await.unwrap().token;
    assert_eq!(code(second.reel(None, 0).await), "UNAUTHORIZED");

    arena.restart().await;
    let spectator = Lobby::new(&arena.url).unwrap().with_key(Key::new(&token));
    assert_eq!(watch(&spectator).await.game_id, None);
    arena.database().execute("UPDATE spectators SET issued_secs = issued_secs - 86400", []).unwrap();
    assert_eq!(code(spectator.reel(None, 0).await), "UNAUTHORIZED");
}

#[tokio::test]
async fn a_game_shows_only_what_its_player_knows_until_it_ends() {
    let arena = Arena::new(|options| {
        options.rules = rules("seats = 6");
        let deal = options.deal.as_mut().unwrap();
        deal.roles.insert(2, Role::CrabGeneric);
        deal.cooldown_secs = Some(0.0);
        let hall = Point::new(1200.0, 750.0);
        deal.positions.extend([(1, Point::new(200.0, 200.0)), (2, hall), (3, hall)]);
    })
    .await;
    let (alone, other) = (arena.account("alone").await, arena.account("other").await);
    other.join_room(&alone.create_room(None).await.unwrap().code).await.unwrap();
    alone.start_room().await.unwrap();
    let mut crab = Player::join(&other, None).await;
    let mut player = Player::join(&alone, None).await;

    think(&mut player, "mine").await;
    think(&mut crab, "theirs").await;
    crab.must(Action::Kill { seat: 3 }).await;
    player.play_ticks(10).await;

    let spectator = spectator_of(&alone).await;
    let seen = watch(&spectator).await;
    for topic in ["role", "at", "sees", "tasks", "progress", "working", "aside"] {
        let entries = on(&seen, topic);
        assert!(!entries.is_empty() && entries.iter().all(|(_, seat, _)| *seat == 1), "{topic}: {entries:?}");
    }
    let text = json!(seen.entries).to_string();
    assert!(["theirs", "crab", "killer", "\"body\":["].iter().all(|secret| !text.contains(secret)), "{text}");
    let game_id = seen.game_id.clone().unwrap();
    for guess in [format!("{game_id}-0"), format!("{game_id}-2")] {
        assert_eq!(spectator.reel(Some(&guess), 0).await.unwrap().reel, seen.reel);
    }

    assert_eq!(code(alone.story().await), "GAME_IN_PROGRESS");
    alone.forfeit().await.unwrap();
    assert_eq!(watch(&spectator).await.reel, seen.reel);
    assert_eq!(code(alone.story().await), "GAME_IN_PROGRESS");
    other.forfeit().await.unwrap();
    until(async || spectator.reel(None, 0).await.unwrap().is_over).await;
    let whole = watch(&spectator).await;
    assert_eq!(on(&whole, "role").len(), 6);
    assert_eq!(alone.story().await.unwrap().entries, whole.entries);
    assert_eq!(Vec::from_iter(on(&whole, "aside").iter().map(|it| it.2)), ["mine", "theirs"]);
    assert!(on(&whole, "event").iter().any(|(.., event)| event["killer_seat"] == 2));
}

#[tokio::test]
async fn training_shows_everything_at_once_and_only_the_latest_game_is_kept() {
    let arena = Arena::new(|options| (options.rules, options.speed) = (rules("game_secs = 120"), 2.0)).await;
    let lobby = arena.account("a").await;
    let spectator = spectator_of(&lobby).await;
    lobby.create_room(Some(TrainingMode::Dummy)).await.unwrap();
    for _ in 0..2 {
        lobby.start_room().await.unwrap();
        let player = Player::join(&lobby, None).await;
        let seen = watch(&spectator).await;
        assert_eq!((seen.game_id.as_ref(), seen.is_over), (Some(&player.game_id), false));
        assert_eq!(on(&seen, "role").len(), 10);
        lobby.forfeit().await.unwrap();
    }
    until(async || arena.server().stats().live_games == 0).await;
    let kept =
        arena.database().query_row("SELECT group_concat(DISTINCT game) FROM reels", [], |row| row.get(0));
    assert_eq!(kept, Ok("2".to_owned()));
}
