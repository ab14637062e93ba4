use std::sync::Arc;
use std::time::Duration;

use ccl_arena::{Deal, Rules};
use ccl_client::{Lobby, Registration};
use ccl_game::{Role, Seat};
use ccl_server::{Listen, Options, Server};
use tempfile::TempDir;

use super::bots::IdleBots;

/// Only a failing test ever waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Arena {
    server: Option<Server>,
    pub options: Options,
    pub bots: Arc<IdleBots>,
    pub url: String,
    _folder: TempDir,
}

impl Arena {
    /// Fast, with matches that begin at once, and the first account a plain shrimp in seat 1.
    pub async fn new(adjust: impl FnOnce(&mut Options)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut options = Options::new(folder.path().join("arena.db"));
        (options.speed, options.fill_after, options.seed) = (20.0, Duration::ZERO, Some(7));
        options.rules = rules("");
        options.deal = Some(Deal { roles: [(1, Role::ShrimpGeneric)].into(), ..Deal::default() });
        adjust(&mut options);
        let mut arena =
            Self { server: None, options, bots: Arc::default(), url: String::new(), _folder: folder };
        arena.start().await;
        arena
    }

    pub async fn start(&mut self) {
        let server = Server::start(self.options.clone(), self.bots.clone()).await.unwrap();
        (self.options.listen, self.url) = (Listen::Prefer(server.address()), server.url());
        self.server = Some(server);
    }

    pub async fn stop(&mut self) {
        self.server.take().unwrap().stop().await;
    }

    pub async fn restart(&mut self) {
        self.stop().await;
        self.start().await;
    }

    pub fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    pub async fn next_warning(&mut self) -> String {
        with_timeout(self.server.as_mut().unwrap().next_warning()).await.unwrap()
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(&self.options.database).unwrap()
    }

    pub async fn account(&self, name: &str) -> Lobby {
        account(&self.url, name).await
    }

    pub async fn let_ticks_pass(&self, ticks: u64) {
        let goal = self.server().stats().ticks + ticks;
        until(async || self.server().stats().ticks >= goal).await;
    }
}

/// Nothing runs out by itself in these rules, unless the test's own lines say so.
pub fn rules(own: &str) -> Arc<Rules> {
    let long = ["game_secs", "speech_turn_secs", "vote_secs"].into_iter().filter(|key| !own.contains(key));
    let text: String = long.map(|key| format!("{key} = 3600\n")).collect();
    Arc::new(Rules::parse(&(text + own)).unwrap())
}

/// Puts a body in everyone's view.
pub fn add_body(options: &mut Options, seat: Seat) {
    let at = options.rules.map().room(&options.rules.settings().start_room).unwrap().centre;
    options.deal.as_mut().unwrap().bodies.insert(seat, at);
}

pub async fn account(url: &str, name: &str) -> Lobby {
    let lobby = Lobby::new(url).unwrap();
    let registered = lobby.register(&Registration { name: name.into(), ..Registration::default() }).await;
    lobby.with_key(registered.unwrap().key)
}

pub async fn with_timeout<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(TIMEOUT, work).await.expect("it never happened")
}

pub async fn until(mut holds: impl AsyncFnMut() -> bool) {
    with_timeout(async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
}

pub fn code<T: std::fmt::Debug>(result: Result<T, ccl_client::Error>) -> String {
    result.unwrap_err().code().to_string()
}
