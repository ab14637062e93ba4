use std::fs;
use std::sync::Arc;

use ccl_server::{Listen, Options, Server};
use futures_util::future::join_all;

use crate::support::arena::{Arena, TIMEOUT, account};
use crate::support::bots::IdleBots;
use crate::support::raw::Raw;

async fn refusal(options: &Options) -> String {
    Server::start(options.clone(), Arc::new(IdleBots::default())).await.err().unwrap().code().to_string()
}

#[tokio::test]
async fn eight_first_opens_at_once_take_turns() {
    let folder = tempfile::tempdir().unwrap();
    let options =
        Options { lock_wait: TIMEOUT, paused: true, ..Options::embedded(folder.path().join("new/a.db")) };
    join_all((0..8).map(async |nth| {
        let server = Server::start(options.clone(), Arc::new(IdleBots::default())).await.unwrap();
        account(&server.url(), &format!("p{nth}")).await;
        server.stop().await;
    }))
    .await;
    let database = rusqlite::Connection::open(&options.database).unwrap();
    assert_eq!(database.query_row("SELECT count(*) FROM accounts", [], |row| row.get(0)), Ok(8));
}

#[tokio::test]
async fn a_database_and_a_port_have_one_server() {
    let arena = Arena::new(|_| {}).await;
    assert_eq!(refusal(&arena.options).await, "ARENA_IN_USE");
    let elsewhere =
        Options { database: arena.options.database.with_file_name("b.db"), ..arena.options.clone() };
    let taken = arena.server().address();
    assert_eq!(refusal(&Options { listen: Listen::At(taken), ..elsewhere.clone() }).await, "LISTEN_FAILED");
    assert_eq!(refusal(&Options { speed: f64::NAN, ..elsewhere.clone() }).await, "SPEED_INVALID");
    assert_ne!(Server::start(elsewhere, arena.bots.clone()).await.unwrap().address(), taken);
}

#[tokio::test]
async fn a_newer_or_damaged_database_is_refused_untouched() {
    let mut arena = Arena::new(|_| {}).await;
    arena.stop().await;
    arena.database().pragma_update(None, "user_version", 99).unwrap();
    let newer = fs::read(&arena.options.database).unwrap();
    for (bytes, code) in [(newer, "DATABASE_TOO_NEW"), (vec![b'x'; 5000], "DATABASE_DAMAGED")] {
        fs::write(&arena.options.database, &bytes).unwrap();
        assert_eq!(refusal(&arena.options).await, code);
        assert!(fs::read(&arena.options.database).unwrap() == bytes);
    }
}

#[tokio::test]
async fn a_key_outlives_a_restart_and_is_not_in_the_database() {
    let mut arena = Arena::new(|_| {}).await;
    let raw = Raw::register(&arena.url, "findable").await;
    arena.stop().await;
    let stored = String::from_utf8_lossy(&fs::read(&arena.options.database).unwrap()).into_owned();
    assert!(stored.contains("findable") && !stored.contains(raw.key.trim_start_matches("arena_")));
    arena.start().await;
    let again = Raw { key: raw.key, ..Raw::stranger(&arena.url) };
    assert_eq!(again.get("/agents/me").await["data"]["name"], "findable");
}
