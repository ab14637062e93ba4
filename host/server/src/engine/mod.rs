//! The one thread that owns the database and the games. Requests reach it as calls between ticks.

mod clock;
mod feed;
mod games;
mod hosted;
mod queue;
mod rooms;
mod seated_bot;
mod settle;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Instant;

use ccl_error::Code;
use ccl_game::Seat;
use rayon::prelude::*;

pub(crate) use self::clock::Handle;
pub use self::clock::Stats;
pub(crate) use self::feed::{Feed, Snapshot};
pub(crate) use self::games::BOT_PREFIX;
pub(crate) use self::hosted::ActionResult;
use self::hosted::HostedGame;
use crate::api_error::ApiError;
use crate::store::{AccountId, GameKey, Store};
use crate::{Bots, Error, Options};

const MAX_WORKERS: usize = 8;
/// Bots may be WebAssembly guests, which run on the caller's stack.
const STACK_BYTES: usize = 8 << 20;
/// A game that every player has left is fast-forwarded for this share of each tick, so that it soon
/// settles.
const FAST_FORWARD_SHARE: f64 = 0.25;

pub(crate) struct Engine {
    options: Arc<Options>,
    bots: Arc<dyn Bots>,
    games: BTreeMap<GameKey, HostedGame>,
    seated: HashMap<AccountId, (GameKey, Seat)>,
    rules_id: i64,
    /// False only when the queue is known to be empty.
    has_queue: bool,
    /// While a commit has failed, no game moves on.
    has_failed_commit: bool,
    workers: rayon::ThreadPool,
    pub store: Store,
}

impl Engine {
    pub fn new(store: Store, options: Arc<Options>, bots: Arc<dyn Bots>) -> Result<Self, Error> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers = rayon::ThreadPoolBuilder::new()
            .num_threads(if options.embedded || options.paused { 1 } else { cores.min(MAX_WORKERS) })
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| Error::Thread(std::io::Error::other(error)))?;
        let failed = |error| Error::database(&options.database, error);
        let mut engine = Self {
            rules_id: store.save_rules(&options.rules).map_err(failed)?,
            options: options.clone(),
            bots,
            games: BTreeMap::new(),
            seated: HashMap::new(),
            has_queue: true,
            has_failed_commit: false,
            workers,
            store,
        };
        for key in engine.store.live_games().map_err(failed)? {
            let hosted = engine.load(key).map_err(failed)?;
            engine.open(hosted);
        }
        Ok(engine)
    }

    fn is_idle(&self) -> bool {
        self.options.paused || (self.games.is_empty() && !self.has_queue)
    }

    fn tick(&mut self) {
        if !self.has_failed_commit {
            if let Err(failure) = self.make_matches() {
                tracing::debug!(%failure.message, "a match has to wait");
            }
            let fast_forward_until = Instant::now() + self.options.tick_period().mul_f64(FAST_FORWARD_SHARE);
            let (bots, options) = (&*self.bots, &*self.options);
            let step =
                |(_, hosted): (&GameKey, &mut HostedGame)| hosted.step(bots, options, fast_forward_until);
            match self.games.len() {
                0 | 1 => self.games.iter_mut().for_each(step),
                _ => self.workers.install(|| self.games.par_iter_mut().for_each(step)),
            }
        }
        let had_failed_commit = self.has_failed_commit;
        if let Err(error) = self.commit()
            && !had_failed_commit
        {
            tracing::error!(%error, "the games wait until the database can be written");
        }
    }

    /// Writes every changed game in one transaction, and only then tells the players.
    fn commit(&mut self) -> rusqlite::Result<()> {
        if !self.games.values().any(|hosted| hosted.has_changed) {
            return Ok(());
        }
        self.has_failed_commit = true;
        let changed = self.games.values_mut().filter(|hosted| hosted.has_changed);
        self.store.atomically(|db| changed.into_iter().try_for_each(|hosted| hosted.write(db)))?;
        self.has_failed_commit = false;
        self.games.values_mut().filter(|hosted| hosted.has_changed).for_each(HostedGame::publish);
        self.games.retain(|_, hosted| !hosted.is_over());
        self.seated
            .retain(|_, (key, seat)| self.games.get(key).is_some_and(|hosted| hosted.feed(*seat).is_some()));
        Ok(())
    }

    fn open(&mut self, hosted: HostedGame) {
        let key = hosted.row.key;
        let present = hosted.accounts.iter().filter(|seat| !seat.has_left);
        self.seated.extend(present.map(|seat| (seat.account, (key, seat.seat))));
        self.games.insert(key, hosted);
    }

    fn require_idle(&self, account: AccountId) -> Result<(), ApiError> {
        let message = match self.participation(account)?.status {
            ccl_wire::Status::Idle => return Ok(()),
            ccl_wire::Status::Queued => "you are already in the queue",
            ccl_wire::Status::Room => "you are already in a room",
            ccl_wire::Status::InGame => "you are already in a game",
        };
        Err(ApiError::conflict(Code::AlreadyParticipating, message))
    }
}
