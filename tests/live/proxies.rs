//! Playing from behind a proxy. `tests/page/nginx.test.ts` has the arena behind one.

use ccl_test_support::owner::Arena;
use ccl_test_support::proxies::{Proxy, behind_proxy};
use ccl_test_support::{Home, home};

fn serve(operator: &Home) -> Arena {
    operator.serve("seats = 6\ngame_secs = 60", &["--speed", "20"])
}

fn play_a_match(player: &Home) {
    let mut owner = player.spawn(&["start", "match"]);
    owner.hear("role_assigned");
    assert_eq!(owner.exit(), Some(0));
    assert_eq!(player.json(&["review", "--all"])["games"], 1);
}

#[test]
fn a_plain_http_arena_plays_through_squid_in_a_tunnel() {
    let (operator, squid) = (home!(), Proxy::squid(""));
    let arena = serve(&operator);
    let url = behind_proxy(&arena.url);
    play_a_match(&home!().with("HTTP_PROXY", &squid.url).playing_at(&url, "squid"));
    squid.wait_for_log(&format!("POST {url}/api/v1/queue/join"));
    squid.wait_for_log(&format!("CONNECT {}", url.trim_start_matches("http://")));
    assert!(!squid.log().contains("/game/stream"));
}

#[test]
fn a_proxy_that_allows_no_tunnel_is_named_and_the_game_can_be_joined_through_another() {
    let (operator, squid) = (home!(), Proxy::squid("http_access deny CONNECT"));
    let arena = operator.serve(crate::ENDLESS, &[]);
    let player = home!().with("HTTP_PROXY", &squid.url).playing_at(&behind_proxy(&arena.url), "refused");
    let mut owner = player.spawn(&["start", "match"]);
    assert_eq!(owner.exit(), Some(1));
    let told = owner.lines().concat();
    assert!(told.contains("passes no WebSocket") && told.contains("NO_PROXY"), "{told}");

    let open = Proxy::squid("");
    let player = player.with("HTTP_PROXY", &open.url);
    player.spawn(&["join"]).hear("role_assigned");
}

#[test]
fn an_arena_plays_through_socks_and_loopback_goes_around_it() {
    let (operator, socks) = (home!(), Proxy::socks());
    let arena = serve(&operator);
    play_a_match(&home!().with("ALL_PROXY", &socks.url).playing_at(&arena.url, "near"));
    assert!(!socks.log().contains("connected to"), "{}", socks.log());

    let url = behind_proxy(&arena.url);
    play_a_match(&home!().with("ALL_PROXY", &socks.url).playing_at(&url, "far"));
    socks.wait_for_log(&format!("connected to {}", url.trim_start_matches("http://")));
}
