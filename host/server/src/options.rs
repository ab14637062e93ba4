use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ccl_arena::{Deal, Rules};
use url::Url;

use crate::Error;

pub(crate) const SPEEDS: RangeInclusive<f64> = 0.1..=100.0;

#[derive(Clone, Copy, Debug)]
pub enum Listen {
    At(SocketAddr),
    /// Any free port, if this one is taken.
    Prefer(SocketAddr),
}

#[derive(Clone)]
pub struct Options {
    /// The database's path. Its lock file and its folder of audio lie beside it.
    pub database: PathBuf,
    /// How long to wait for another server to let go of the database.
    pub lock_wait: Duration,
    pub listen: Listen,
    /// Where players reach the server, if that is not what their `Host` header says.
    pub public_url: Option<Url>,
    /// The reverse proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpAddr>,
    /// Game seconds in a real second, from 0.1 to 100.
    pub speed: f64,
    /// How long, in real time, the first in the queue waits before bots fill the match.
    pub fill_after: Duration,
    pub invite_code: Option<String>,
    /// The rules for new games. A game keeps the rules that it began with.
    pub rules: Arc<Rules>,
    /// Each new game gets the map that its seed makes, in place of that of the rules.
    pub random_map: bool,
    /// For one player's own arena: a game waits while its player is not connected, and an account
    /// that is short of beans is given the stake.
    pub embedded: bool,
    /// The clock stops while a meeting waits for a player, and a game whose players are dead runs ahead.
    pub patient: bool,
    /// The lobby works, but no match is made and no game ticks.
    pub paused: bool,
    /// Whether ccl's extensions are served beside the published protocol.
    pub extensions: bool,
    /// Prunes finished games, other than the newest so many and each account's latest.
    pub keep_games: Option<usize>,
    /// The time limit for a request's head, for its body, and for a reader to take one message of the
    /// stream.
    pub request_timeout: Duration,
    /// Makes the nth game's deal and bots the same in every run.
    pub seed: Option<u64>,
    /// Fixes the deal of every game. Accounts then sit in their order from seat 1.
    pub deal: Option<Deal>,
}

impl Options {
    /// An arena for several players, on a free port of loopback.
    pub fn new(database: impl Into<PathBuf>) -> Self {
        Self {
            database: database.into(),
            lock_wait: Duration::ZERO,
            listen: Listen::At((Ipv4Addr::LOCALHOST, 0).into()),
            public_url: None,
            trusted_proxies: Vec::new(),
            speed: 1.0,
            fill_after: Duration::from_secs(30),
            invite_code: None,
            rules: Arc::default(),
            random_map: false,
            embedded: false,
            patient: false,
            paused: false,
            extensions: true,
            keep_games: None,
            request_timeout: Duration::from_secs(10),
            seed: None,
            deal: None,
        }
    }

    /// One player's own arena, whose matches begin at once.
    pub fn embedded(database: impl Into<PathBuf>) -> Self {
        Self { embedded: true, fill_after: Duration::ZERO, ..Self::new(database) }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if SPEEDS.contains(&self.speed) { Ok(()) } else { Err(Error::Speed(self.speed)) }
    }

    pub(crate) fn tick_period(&self) -> Duration {
        Duration::from_millis(self.rules.ranges().tick_ms.into()).div_f64(self.speed)
    }
}
