//! The client against servers that are not ccl's own. Its tests against the arena are the server's.

#![allow(clippy::unwrap_used, reason = "the tests' own helpers fail as the tests do")]

mod foreign;
mod keys;

use axum::Router;
use tokio::net::TcpListener;

const KEY: &str = "arena_s3cret";

/// Serves on loopback, and gives the port.
async fn serve(router: Router) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async { axum::serve(listener, router).await });
    port
}

fn lobby(port: u16, path: &str) -> ccl_client::Lobby {
    ccl_client::Lobby::new(&format!("http://127.0.0.1:{port}{path}"))
        .unwrap()
        .with_key(ccl_wire::Key::new(KEY))
}
