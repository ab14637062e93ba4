//! Bad requests are refused, and a player in a game meanwhile loses nothing.

use std::time::Duration;

use ccl_client::{ActionResult, Ending, Lobby, Order};
use ccl_game::{Action, Seat, Setup};
use ccl_server::{Bot, BotKind, Bots, Server};
use ccl_wire::Key;
use futures_util::SinkExt;
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::arena::{Arena, account, add_body, code, until, with_timeout};
use crate::support::player::{Player, assert_every_count_came_once};
use crate::support::raw::{Raw, send};

const MAX_JSON_BYTES: usize = 16 << 10;

/// Runs a client that sends bad requests beside a player, who must notice nothing.
async fn beside_a_player(
    adjust: impl FnOnce(&mut ccl_server::Options),
    bad_client: impl AsyncFnOnce(&Arena, Raw),
) {
    let arena = Arena::new(adjust).await;
    let mut player = Player::in_match(&arena.account("player").await).await;
    bad_client(&arena, Raw::register(&arena.url, "nuisance").await).await;
    player.must(Action::speech("still here")).await;
    player.play_ticks(2).await;
    assert_every_count_came_once(&player.events);
}

async fn answer_to(raw: &Raw, request: &str) -> String {
    let mut socket = raw.connect().await;
    socket.write_all(request.as_bytes()).await.unwrap();
    let mut answer = vec![0; 1024];
    let length = with_timeout(socket.read(&mut answer)).await.unwrap_or(0);
    String::from_utf8_lossy(&answer[..length]).into_owned()
}

fn head(raw: &Raw, framing: &str) -> String {
    format!(
        "POST /api/v1/queue/join HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {}\r\n{framing}\r\n\r\n",
        raw.key
    )
}

#[tokio::test]
async fn a_body_is_taken_up_to_the_limit_and_refused_unread_past_it() {
    beside_a_player(
        |_| {},
        async |_, raw| {
            let full = raw.request(Method::POST, "/queue/join").body(format!("{:MAX_JSON_BYTES$}", "{}"));
            assert_eq!(send(full).await.0, 200);
            let over = MAX_JSON_BYTES + 1;
            let declared = head(&raw, &format!("Content-Length: {over}"));
            let chunked =
                head(&raw, "Transfer-Encoding: chunked") + &format!("{over:x}\r\n{:over$}\r\n", "{}");
            for request in [declared, chunked] {
                assert!(answer_to(&raw, &request).await.starts_with("HTTP/1.1 413"));
            }
        },
    )
    .await;
}

#[tokio::test]
async fn a_slow_head_or_body_is_cut_off() {
    let arena = Arena::new(|options| options.request_timeout = Duration::from_secs(1)).await;
    let raw = Raw::register(&arena.url, "slow").await;
    let bodiless = head(&raw, "Content-Length: 2");
    let (head, body) = tokio::join!(answer_to(&raw, "GET /api/v1/ag"), answer_to(&raw, &bodiless));
    assert!(head.is_empty() && body.starts_with("HTTP/1.1 408"), "{head} {body}");
}

#[tokio::test]
async fn a_frame_is_taken_up_to_the_limit_and_closes_the_stream_past_it() {
    beside_a_player(
        |_| {},
        async |_, raw| {
            let mut stream = raw.enter_match().await.stream().await;
            stream.say(format!("{:MAX_JSON_BYTES$}", "ping")).await;
            stream.next_of("pong").await;
            stream.say(format!("{:MAX_JSON_BYTES$}!", "ping")).await;
            stream.read_until_closed().await;
        },
    )
    .await;
}

#[tokio::test]
async fn the_client_refuses_an_action_that_would_close_its_stream() {
    let arena = Arena::new(|_| {}).await;
    let mut player = Player::in_match(&arena.account("a").await).await;
    let speech = Order::new(Action::speech("a".repeat(MAX_JSON_BYTES)));
    assert_eq!(player.order(&speech).await, ActionResult::Refused("too_long".into()));
    assert_eq!(
        player.order(&Order::new(Action::Kill { seat: 99 })).await,
        ActionResult::Refused("unknown_target".into())
    );
}

#[tokio::test]
async fn floods_are_refused() {
    beside_a_player(
        |options| options.speed = 1.0,
        async |_, raw| {
            let mut stream = raw.enter_match().await.stream().await;
            let think = json!({ "type": "action", "data": { "action": "think" } }).to_string();
            for _ in 0..2000 {
                // The server may close the stream before the flood ends.
                stream.0.feed(think.as_str().into()).await.ok();
            }
            stream.0.flush().await.ok();
            stream.read_until_closed().await;

            let is_refused =
                async |route| raw.post(route, json!({})).await["error"]["code"] == "RATE_LIMITED";
            for route in ["/rooms/start", "/agents/register"] {
                with_timeout(async {
                    while !join_all([route; 20].map(&is_refused)).await.contains(&true) {}
                })
                .await;
            }
        },
    )
    .await;
}

#[tokio::test]
async fn wrong_keys_are_refused_and_never_repeated() {
    beside_a_player(
        |_| {},
        async |arena, _| {
            let stranger = Raw::stranger(&arena.url);
            for route in ["/agents/me", "/game/current", "/game/stream?api_key=arena_wrong"].repeat(100) {
                let (status, reply) = send(stranger.request(Method::GET, route)).await;
                assert!(status == 401 && !reply.to_string().contains("arena_wrong"), "{reply}");
            }
            let lobby = Lobby::new(&arena.url).unwrap().with_key(Key::new("arena_wrong"));
            assert_eq!(code(lobby.me().await), "UNAUTHORIZED");
            let ending = Player::join(&lobby, None).await.ending;
            assert!(
                matches!(&ending, Some(Ending::Failed(error)) if error.code().to_string() == "UNAUTHORIZED"),
                "{ending:?}"
            );
        },
    )
    .await;
}

#[tokio::test]
async fn a_reader_that_stops_reading_is_dropped_and_stalls_nobody() {
    let short_timeout = |options: &mut ccl_server::Options| {
        (options.speed, options.embedded, options.request_timeout) = (100.0, true, Duration::from_secs(1));
    };
    beside_a_player(short_timeout, async |arena, raw| {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.set_recv_buffer_size(1024).unwrap();
        let game = raw.enter_match().await;
        let _unread = game.stream_over(socket.connect(arena.server().address()).await.unwrap()).await;
        // An embedded game stands still once its stream has been dropped.
        let sql = "SELECT count(*) FROM events WHERE game = 2";
        let events = || arena.database().query_row(sql, [], |row| row.get::<_, i64>(0)).unwrap();
        let at_start = events();
        until(async || {
            let before = events();
            arena.let_ticks_pass(50).await;
            before > at_start && events() == before
        })
        .await;
        assert_eq!(arena.server().stats().live_games, 2);
    })
    .await;
}

#[tokio::test]
async fn a_second_stream_replaces_the_first() {
    let arena = Arena::new(|_| {}).await;
    let game = Raw::register(&arena.url, "a").await.enter_match().await;
    let mut first = game.stream().await;
    first.next_of("state").await;
    let mut second = game.stream().await;
    first.read_until_closed().await;
    second.next_of("state").await;
}

#[tokio::test]
async fn a_bot_that_panics_holds_up_no_meeting() {
    struct Broken;
    impl Bots for Broken {
        fn seat(&self, _: BotKind, _: &Setup, _: Seat, _: u64) -> Box<dyn Bot> {
            std::panic::resume_unwind(Box::new(()))
        }
    }
    let mut arena = Arena::new(|options| add_body(options, 2)).await;
    arena.stop().await;
    let server = Server::start(arena.options.clone(), std::sync::Arc::new(Broken)).await.unwrap();
    let mut player = Player::in_match(&account(&server.url(), "a").await).await;
    player.hold_meeting().await;
    assert_eq!(player.events.iter().filter(|event| event.kind.as_str() == "vote_cast").count(), 9);
}
