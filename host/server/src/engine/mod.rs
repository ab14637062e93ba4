//! The one thread that owns the database and the games. Requests reach it as calls between ticks.

mod clock;
mod damage;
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

use axum::http::StatusCode;
use ccl_error::Code;
use ccl_game::Seat;
use rayon::prelude::*;
use tokio::sync::mpsc;

pub(crate) use self::clock::Handle;
pub use self::clock::Stats;
pub use self::damage::{DamagedGame, damaged_games};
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
    /// False only when the queue is known to be empty.
    has_queue: bool,
    /// Why the last commit failed. Meanwhile no game moves on.
    commit_failure: Option<String>,
    /// Finished games that are yet to be pruned, one in each tick.
    to_prune: Vec<GameKey>,
    warnings: mpsc::Sender<String>,
    workers: rayon::ThreadPool,
    pub store: Store,
}

impl Engine {
    pub fn new(
        store: Store,
        options: Arc<Options>,
        bots: Arc<dyn Bots>,
        warnings: mpsc::Sender<String>,
    ) -> Result<Self, Error> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers = rayon::ThreadPoolBuilder::new()
            .num_threads(if options.embedded || options.paused { 1 } else { cores.min(MAX_WORKERS) })
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| Error::Thread(std::io::Error::other(error)))?;
        let failed = |error| Error::database(&options.database, error);
        let mut engine = Self {
            options: options.clone(),
            bots,
            games: BTreeMap::new(),
            seated: HashMap::new(),
            has_queue: true,
            commit_failure: None,
            to_prune: Vec::new(),
            warnings,
            workers,
            store,
        };
        for key in engine.store.live_games().map_err(failed)? {
            match engine.load(key).map_err(failed)? {
                Ok(hosted) => engine.open(hosted),
                Err(cause) => {
                    let warning = engine.store.atomically(|db| damage::set_aside(db, key, &cause));
                    engine.warn(warning.map_err(failed)?);
                }
            }
        }
        engine.find_games_to_prune();
        Ok(engine)
    }

    fn is_idle(&self) -> bool {
        self.options.paused || (self.games.is_empty() && !self.has_queue && self.to_prune.is_empty())
    }

    /// Whether the games can go on.
    pub fn health(&self) -> Result<(), ApiError> {
        let Some(cause) = &self.commit_failure else { return Ok(()) };
        let message = format!("the arena cannot write to its disk, so its games wait: {cause}").into();
        Err(ApiError { status: StatusCode::SERVICE_UNAVAILABLE, code: Code::StorageFailed, message })
    }

    fn tick(&mut self) {
        if self.commit_failure.is_none() {
            match damage::contain(|| self.make_matches()) {
                Ok(Ok(())) => {}
                Ok(Err(failure)) => tracing::debug!(%failure.message, "a match has to wait"),
                Err(cause) => tracing::error!(cause, "a match could not be made"),
            }
            let fast_forward_until = Instant::now() + self.options.tick_period().mul_f64(FAST_FORWARD_SHARE);
            let (bots, options) = (&*self.bots, &*self.options);
            let step = |(_, hosted): (&GameKey, &mut HostedGame)| {
                hosted.guarded(|hosted| hosted.step(bots, options, fast_forward_until));
            };
            match self.games.len() {
                0 | 1 => self.games.iter_mut().for_each(step),
                _ => self.workers.install(|| self.games.par_iter_mut().for_each(step)),
            }
        }
        // A commit that fails has told the operator.
        self.commit().ok();
        if let Some(game) = self.to_prune.pop()
            && let Err(error) = self.store.atomically(|db| db.prune_game(game))
        {
            tracing::warn!(%error, "an old game could not be pruned");
        }
    }

    /// Writes every changed game in one transaction, and only then tells the players.
    fn commit(&mut self) -> rusqlite::Result<()> {
        if !self.games.values().any(|hosted| hosted.has_changed) {
            return Ok(());
        }
        let written = self.write_games();
        let earlier_failure =
            std::mem::replace(&mut self.commit_failure, written.as_ref().err().map(ToString::to_string));
        match (&written, earlier_failure) {
            (Err(error), None) => self.warn(format!(
                "The games wait until {} can be written: {error}. Free some space on its disk.",
                self.options.database.display()
            )),
            (Ok(_), Some(_)) => self.warn("The database can be written again, and the games go on.".into()),
            _ => {}
        }
        written?.into_iter().for_each(|warning| self.warn(warning));

        let live_games = self.games.len();
        self.games.retain(|_, hosted| hosted.failure.is_none());
        for hosted in self.games.values_mut().filter(|hosted| hosted.has_changed) {
            hosted.guarded(HostedGame::publish);
        }
        self.games.retain(|_, hosted| !hosted.is_over());
        self.seated
            .retain(|_, (key, seat)| self.games.get(key).is_some_and(|hosted| hosted.feed(*seat).is_some()));
        if self.games.len() < live_games {
            self.find_games_to_prune();
        }
        Ok(())
    }

    /// Gives a warning for each game that it has set aside. A game that fails here undoes the transaction, and
    /// the next one sets it aside.
    fn write_games(&mut self) -> rusqlite::Result<Vec<String>> {
        loop {
            let written = self.store.atomically(|db| -> Result<_, Option<rusqlite::Error>> {
                let mut warnings = Vec::new();
                for (key, hosted) in self.games.iter_mut().filter(|(_, hosted)| hosted.has_changed) {
                    if let Some(cause) = &hosted.failure {
                        warnings.push(damage::set_aside(db, *key, cause)?);
                    } else if let Err(error) = hosted.guarded(|hosted| hosted.write(db)).ok_or(None)? {
                        hosted.failure = Some(damage::cause_in_game(error)?);
                        return Err(None);
                    }
                }
                Ok(warnings)
            });
            match written {
                Ok(warnings) => return Ok(warnings),
                Err(Some(error)) => return Err(error),
                Err(None) => {}
            }
        }
    }

    fn find_games_to_prune(&mut self) {
        let Some(keep_games) = self.options.keep_games else { return };
        match self.store.games_to_prune(keep_games) {
            Ok(games) => self.to_prune = games,
            Err(error) => tracing::warn!(%error, "the old games could not be listed"),
        }
    }

    fn warn(&self, warning: String) {
        tracing::warn!("{warning}");
        // Nobody reads those of an embedded arena, and the log has them all.
        self.warnings.try_send(warning).ok();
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
