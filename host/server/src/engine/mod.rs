//! The one thread that owns the database and the games. Requests reach it as calls between ticks.

mod clock;
mod feed;
mod games;
mod queue;
mod robot;
mod rooms;
mod settle;
mod table;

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
use self::table::Table;
pub(crate) use self::table::Verdict;
use crate::api_error::ApiError;
use crate::store::{AccountId, GameKey, Store};
use crate::{Bots, Error, Options};

const MAX_WORKERS: usize = 8;
/// Bots may be WebAssembly guests, which run on the caller's stack.
const STACK_BYTES: usize = 8 << 20;
/// A game that every player has left runs ahead for this part of each tick, so that it soon settles.
const HURRY_SHARE: f64 = 0.25;

pub(crate) struct Engine {
    options: Arc<Options>,
    bots: Arc<dyn Bots>,
    tables: BTreeMap<GameKey, Table>,
    seated: HashMap<AccountId, (GameKey, Seat)>,
    rules_id: i64,
    /// False only when the queue is known to be empty.
    has_queue: bool,
    /// While a commit has failed, no game moves on.
    is_stuck: bool,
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
            rules_id: store.keep_rules(&options.rules).map_err(failed)?,
            options: options.clone(),
            bots,
            tables: BTreeMap::new(),
            seated: HashMap::new(),
            has_queue: true,
            is_stuck: false,
            workers,
            store,
        };
        for key in engine.store.live_games().map_err(failed)? {
            let table = engine.load(key).map_err(failed)?;
            engine.open(table);
        }
        Ok(engine)
    }

    fn is_idle(&self) -> bool {
        self.options.paused || (self.tables.is_empty() && !self.has_queue)
    }

    fn tick(&mut self) {
        if !self.is_stuck {
            if let Err(failure) = self.make_matches() {
                tracing::debug!(%failure.message, "a match has to wait");
            }
            let hurry_until = Instant::now() + self.options.tick_period().mul_f64(HURRY_SHARE);
            let (bots, waits) = (&*self.bots, self.options.embedded);
            let step = |(_, table): (&GameKey, &mut Table)| table.step(bots, waits, hurry_until);
            match self.tables.len() {
                0 | 1 => self.tables.iter_mut().for_each(step),
                _ => self.workers.install(|| self.tables.par_iter_mut().for_each(step)),
            }
        }
        let was_stuck = self.is_stuck;
        if let Err(error) = self.commit()
            && !was_stuck
        {
            tracing::error!(%error, "the games wait until the database can be written");
        }
    }

    /// Writes every changed game in one transaction, and only then tells the players.
    fn commit(&mut self) -> rusqlite::Result<()> {
        if !self.tables.values().any(|table| table.has_changed) {
            return Ok(());
        }
        self.is_stuck = true;
        let changed = self.tables.values_mut().filter(|table| table.has_changed);
        self.store.atomically(|db| changed.into_iter().try_for_each(|table| table.write(db)))?;
        self.is_stuck = false;
        self.tables.values_mut().filter(|table| table.has_changed).for_each(Table::publish);
        self.tables.retain(|_, table| !table.is_over());
        self.seated
            .retain(|_, (key, seat)| self.tables.get(key).is_some_and(|table| table.feed(*seat).is_some()));
        Ok(())
    }

    fn open(&mut self, table: Table) {
        let key = table.row.key;
        let present = table.accounts.iter().filter(|seat| !seat.has_left);
        self.seated.extend(present.map(|seat| (seat.account, (key, seat.seat))));
        self.tables.insert(key, table);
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
