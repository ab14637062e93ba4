//! The key goes to its server, and nowhere else.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use axum::http::{StatusCode, Uri};
use axum::response::Redirect;
use axum::routing::get;
use axum::{Json, Router};
use ccl_client::{Ending, Lobby, Timing, Update};
use serde_json::json;

use crate::{KEY, lobby, serve};

/// A server that counts its visits.
async fn counting_server() -> (u16, Arc<AtomicUsize>) {
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = visits.clone();
    (
        serve(Router::new().fallback(move || async move { counter.fetch_add(1, SeqCst).to_string() })).await,
        visits,
    )
}

/// Has a game, and leaves its stream to the caller.
fn with_game(router: Router) -> Router {
    let data =
        json!({ "data": { "status": "allocated", "rooms": [{ "polygon": [[0, 0], [9, 0], [9, 9]] }] } });
    let answer = get(move || async move { Json(data) });
    router.route("/api/v1/queue/status", answer.clone()).route("/api/v1/game/map", answer)
}

async fn first_error(lobby: &Lobby) -> ccl_client::Error {
    match lobby.connect(None, Timing::default()).updates.recv().await {
        Some(Update::LinkLost(error) | Update::Ended(Ending::Failed(error))) => error,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_server_that_quotes_the_stream_url_does_not_put_the_key_in_an_error() {
    let quote = async |uri: Uri| {
        (StatusCode::FORBIDDEN, Json(json!({ "error": { "code": KEY, "message": format!("no\n{uri}") } })))
    };
    let lobby = lobby(serve(with_game(Router::new().fallback(quote))).await, "");
    let error = first_error(&lobby).await;
    assert_eq!(error.to_string(), "no /api/v1/game/stream?api_key=[key hidden]");
    assert!(!format!("{error:?} {lobby:?} {}", ccl_wire::Key::new(KEY)).contains(KEY));
}

#[tokio::test]
async fn a_stream_that_breaks_in_its_handshake_does_not_put_the_key_in_an_error() {
    let hang_up = get(async || -> () { std::panic::resume_unwind(Box::new(())) });
    let error =
        first_error(&lobby(serve(with_game(Router::new().route("/api/v1/game/stream", hang_up))).await, ""))
            .await;
    assert_eq!(error.code().to_string(), "SERVER_UNREACHABLE");
    assert!(!format!("{error:?}").contains(KEY));
}

#[tokio::test]
async fn no_redirect_is_followed() {
    let (elsewhere, visits) = counting_server().await;
    let redirect =
        move |uri: Uri| async move { Redirect::temporary(&format!("http://127.0.0.1:{elsewhere}{uri}")) };
    let lobby = lobby(serve(with_game(Router::new().fallback(redirect))).await, "");
    assert_eq!(lobby.me().await.unwrap_err().code().to_string(), "BAD_SERVER_REPLY");
    assert_eq!(first_error(&lobby).await.code().to_string(), "BAD_SERVER_REPLY");
    assert_eq!(visits.load(SeqCst), 0);
}

/// Proxies come from the environment, so the test runs itself again in a process that has one.
#[tokio::test]
async fn loopback_is_never_reached_through_a_proxy() {
    const IS_CHILD: &str = "CCL_TEST_BEHIND_PROXY";
    let (port, visits) = counting_server().await;
    if std::env::var_os(IS_CHILD).is_some() {
        lobby(port, "").me().await.unwrap_err();
        return assert_eq!(visits.load(SeqCst), 1);
    }
    let mut child = tokio::process::Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", "keys::loopback_is_never_reached_through_a_proxy"]).env(IS_CHILD, "1");
    child.env("HTTP_PROXY", format!("http://127.0.0.1:{port}")).env_remove("NO_PROXY").env_remove("no_proxy");
    let output = String::from_utf8(child.output().await.unwrap().stdout).unwrap();
    assert!(output.contains("1 passed") && visits.load(SeqCst) == 0, "{output}");
}

#[tokio::test]
async fn an_endless_reply_and_a_bad_address_are_clear_errors() {
    let lobby = lobby(serve(Router::new().fallback(async || " ".repeat((4 << 20) + 1))).await, "");
    assert!(lobby.me().await.unwrap_err().to_string().contains("its reply is over"));
    for address in ["localhost:7654", "ftp://localhost", ""] {
        assert_eq!(Lobby::new(address).unwrap_err().code().to_string(), "SERVER_URL_INVALID");
    }
}
