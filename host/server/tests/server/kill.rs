//! The server in a process of its own, which is killed.

use std::net::SocketAddr;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use ccl_client::{ActionResult, Order};
use ccl_game::Action;
use ccl_server::{Options, Server};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use crate::relay::Relay;
use crate::support::arena::{account, with_timeout};
use crate::support::bots::IdleBots;
use crate::support::player::{Player, assert_every_count_came_once, said_by};

/// Set for the child, which is this test run again.
const DATABASE: &str = "CCL_TEST_ARENA_DATABASE";
const KILLS: u64 = 20;

async fn serve_until_orphaned(database: &Path) {
    let options = Options { speed: 20.0, deal: Some(Default::default()), ..Options::embedded(database) };
    let server = Server::start(options, Arc::new(IdleBots::default())).await.unwrap();
    let mut stdout = tokio::io::stdout();
    stdout.write_all(format!("\n{}\n", server.address()).as_bytes()).await.unwrap();
    stdout.flush().await.unwrap();
    tokio::io::stdin().read_u8().await.unwrap_err();
}

async fn spawn(database: &Path) -> (Child, SocketAddr) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "kill::a_killed_server_contradicts_nobody_and_no_id_acts_twice"]);
    command.env(DATABASE, database).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    loop {
        if let Ok(address) = with_timeout(lines.next_line()).await.unwrap().unwrap().parse() {
            return (child, address);
        }
    }
}

#[tokio::test]
async fn a_killed_server_contradicts_nobody_and_no_id_acts_twice() {
    if let Some(database) = std::env::var_os(DATABASE) {
        return serve_until_orphaned(database.as_ref()).await;
    }
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("arena.db");
    let (mut child, address) = spawn(&database).await;
    let relay = Relay::to(address).await;
    let mut player = Player::in_match(&account(&relay.url, "a").await).await;
    let texts: Vec<_> = (0..KILLS).map(|nth| format!("speech {nth}")).collect();
    for (nth, text) in (0..KILLS).zip(&texts) {
        let speech = Order::new(Action::speech(text));
        player.send(&speech);
        // A tick is 5 ms, so the kills fall before, during and after the speech's commit.
        tokio::time::sleep(Duration::from_millis(nth % 8)).await;
        child.kill().await.unwrap();
        let (next, address) = spawn(&database).await;
        child = next;
        relay.redirect(address);
        assert!(matches!(player.outcome(&speech).await, ActionResult::Accepted(_)));
        player.until(|player| player.restorations as u64 > nth).await;
        player.play_ticks(2).await;
    }
    assert_eq!((said_by(1, &player.events), player.gaps), (texts.iter().map(String::as_str).collect(), 0));
    assert_every_count_came_once(&player.events);
}
