use std::sync::Arc;

use ccl_game::map::Plan;
use ccl_game::{Map, Ranges, Seat, Setup};
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::json::Json;
use crate::open::execute;
use crate::{Cause, GameId, Result, Store};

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

    /// Deletes all but the newest `keep_games` games, with the lobby events that came before the end
    /// of those deleted, and gives the space back. The game in play is always kept.
    pub fn prune(&self, keep_games: usize) -> Result<Pruned> {
        let games = self.games()?;
        let in_play = games.last().is_some_and(|game| game.ended_ms.is_none());
        let kept = keep_games.max(in_play.into());
        let to_delete = &games[..games.len().saturating_sub(kept)];
        let mut pruned = Pruned { games: 0, events: 0 };
        // A game at a time, so that a running Owner never waits long, and the WAL stays small on a full disk.
        for game in to_delete {
            self.transact(|db| {
                let sql = "DELETE FROM events WHERE game = ?1
                           OR (game IS NULL AND seq < (SELECT max(seq) FROM events WHERE game = ?1))";
                pruned.events += execute(db, sql, [game.id])?;
                pruned.games += execute(db, "DELETE FROM games WHERE id = ?", [game.id])?;
                Ok(db.pragma_query(None, "incremental_vacuum", |_| Ok(()))?)
            })?;
        }
        self.with_db(|db| Ok(db.pragma_query(None, "wal_checkpoint", |_| Ok(()))?))?;
        Ok(pruned)
    }
}

fn read_game(row: &Row<'_>) -> rusqlite::Result<Game> {
    let (id, server_id, seat, started_ms, ended_ms) = row.try_into()?;
    Ok(Game { id, server_id, seat, started_ms, ended_ms })
}
