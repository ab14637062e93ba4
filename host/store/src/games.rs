use std::sync::Arc;

use ccl_game::map::Plan;
use ccl_game::{Map, Ranges, Seat, Setup};
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::json::Json;
use crate::open::execute;
use crate::{Cause, GameId, Result, Store};

/// With pages of 4 KiB, a step writes well under 1 MiB.
const PAGES_PER_SHRINK_STEP: usize = 64;
const SELECT_GAMES: &str = "SELECT id, server_id, seat, started_ms, ended_ms FROM games";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Game {
    pub id: GameId,
    /// What the server calls the game.
    pub server_id: String,
    pub seat: Seat,
    /// Milliseconds since the Unix epoch.
    pub started_ms: i64,
    pub ended_ms: Option<i64>,
}

/// What a prune deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Pruned {
    pub games: usize,
    pub events: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSetup {
    plan: Plan,
    ranges: Ranges,
    names: Vec<String>,
}

impl Store {
    /// Always adds a game. To resume, first see whether [`Self::latest_game`] is the one in play.
    pub fn begin_game(&self, server_id: &str, seat: Seat, setup: &Setup) -> Result<GameId> {
        let setup =
            StoredSetup { plan: setup.map.plan().clone(), ranges: setup.ranges, names: setup.names.clone() };
        self.transact(|db| {
            let sql = "INSERT INTO games (server_id, seat, setup) VALUES (?, ?, ?)";
            execute(db, sql, params![server_id, seat, Json(setup)])?;
            let game = db.last_insert_rowid();
            execute(db, "INSERT INTO progress (game) VALUES (?)", [game])?;
            Ok(game)
        })
    }

    /// The game begun last, whether or not it has ended.
    pub fn latest_game(&self) -> Result<Option<Game>> {
        self.row(&format!("{SELECT_GAMES} ORDER BY id DESC LIMIT 1"), [], read_game)
    }

    pub fn game(&self, game: GameId) -> Result<Game> {
        let found = self.row(&format!("{SELECT_GAMES} WHERE id = ?"), [game], read_game)?;
        found.ok_or_else(|| self.error(Cause::NoSuchGame(game)))
    }

    /// Every stored game, oldest first.
    pub fn games(&self) -> Result<Vec<Game>> {
        self.rows(&format!("{SELECT_GAMES} ORDER BY id"), [], read_game)
    }

    /// Builds the game's map again, which takes a few milliseconds.
    pub fn setup(&self, game: GameId) -> Result<Setup> {
        let StoredSetup { plan, ranges, names } = self.stored_setup(game)?;
        let map = Map::new(plan).map_err(|error| self.error(Cause::Damaged(error.to_string())))?;
        Ok(Setup { map: Arc::new(map), ranges, names })
    }

    /// The names by seat and the ranges: a setup without the cost of its map.
    pub fn names_and_ranges(&self, game: GameId) -> Result<(Vec<String>, Ranges)> {
        self.stored_setup(game).map(|setup| (setup.names, setup.ranges))
    }

    pub(crate) fn stored_setup(&self, game: GameId) -> Result<StoredSetup> {
        let sql = "SELECT setup FROM games WHERE id = ?";
        let found = self.row(sql, [game], |row| row.get(0).map(|Json(setup)| setup))?;
        found.ok_or_else(|| self.error(Cause::NoSuchGame(game)))
    }

    /// All but the newest `keep_games` games. The game in play is never one of them.
    pub fn old_games(&self, keep_games: usize) -> Result<Vec<Game>> {
        let mut games = self.games()?;
        let in_play = games.last().is_some_and(|game| game.ended_ms.is_none());
        games.truncate(games.len().saturating_sub(keep_games.max(in_play.into())));
        Ok(games)
    }

    /// Deletes the [`Self::old_games`], with the lobby events that came before their ends, and gives the space
    /// back.
    pub fn prune(&self, keep_games: usize) -> Result<Pruned> {
        let mut pruned = Pruned { games: 0, events: 0 };
        // A game at a time, so that a running Owner never waits long, and the WAL stays small on a full disk.
        for game in self.old_games(keep_games)? {
            self.checkpoint_wal()?;
            self.transact(|db| {
                let sql = "DELETE FROM events WHERE game = ?1
                           OR (game IS NULL AND seq < (SELECT max(seq) FROM events WHERE game = ?1))";
                pruned.events += execute(db, sql, [game.id])?;
                pruned.games += execute(db, "DELETE FROM games WHERE id = ?", [game.id])?;
                Ok(())
            })?;
        }
        self.shrink().map(|()| pruned)
    }

    /// Each page that moves goes through the WAL, so a step needs room for only a few.
    fn shrink(&self) -> Result<()> {
        let free_pages = self.count("SELECT freelist_count FROM pragma_freelist_count", [])?;
        for _ in 0..free_pages.div_ceil(PAGES_PER_SHRINK_STEP) {
            self.checkpoint_wal()?;
            let pages = PAGES_PER_SHRINK_STEP as u32;
            self.transact(|db| Ok(db.pragma(None, "incremental_vacuum", pages, |_| Ok(()))?))?;
        }
        self.checkpoint_wal()
    }

    /// After it, the next write starts at the WAL's beginning, and so needs no new space.
    fn checkpoint_wal(&self) -> Result<()> {
        self.with_db(|db| Ok(db.pragma_query(None, "wal_checkpoint", |_| Ok(()))?))
    }
}

fn read_game(row: &Row<'_>) -> rusqlite::Result<Game> {
    let (id, server_id, seat, started_ms, ended_ms) = row.try_into()?;
    Ok(Game { id, server_id, seat, started_ms, ended_ms })
}
