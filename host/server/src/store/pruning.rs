//! Deletes what finished games leave behind. Settlements and ratings stay.

use std::path::Path;
use std::time::Duration;

use rusqlite::{ErrorCode, Result};
use serde::Serialize;

use super::{Db, GameKey, Store};
use crate::Error;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Pruned {
    pub games: usize,
    /// False if the disk had no room to rewrite the file. Later games then use the space inside it.
    pub shrunk: bool,
}

/// Prunes the database of an arena that is not running.
pub fn prune(database: &Path, keep_games: usize) -> Result<Pruned, Error> {
    let store = Store::open(database, Duration::ZERO)?;
    let prune = || {
        let games = store.games_to_prune(keep_games)?;
        // One game at a time, into an empty log, needs the least room on a full disk.
        for game in &games {
            store.empty_log()?;
            store.atomically(|db| db.prune_game(*game))?;
        }
        let shrunk = match store.db.0.execute_batch("VACUUM") {
            Err(error) if is_out_of_room(&error) => false,
            rewritten => rewritten.map(|()| true)?,
        };
        store.empty_log().map(|()| Pruned { games: games.len(), shrunk })
    };
    prune().map_err(|error| Error::database(database, error))
}

fn is_out_of_room(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure))
}

impl Db {
    /// All but the newest `keep_games` finished games. An account's latest stays too, since its player may
    /// still fetch its end and its story.
    pub fn games_to_prune(&self, keep_games: usize) -> Result<Vec<GameKey>> {
        let sql = "SELECT id FROM (SELECT id FROM games WHERE is_over AND NOT is_pruned
                                   ORDER BY id DESC LIMIT -1 OFFSET ?)
                   WHERE NOT EXISTS (SELECT 1 FROM seats AS sat
                       WHERE game = id AND id = (SELECT max(game) FROM seats WHERE account = sat.account))";
        self.all(sql, [i64::try_from(keep_games).unwrap_or(i64::MAX)], |row| row.get(0))
    }

    pub fn prune_game(&self, game: GameKey) -> Result<()> {
        self.run("DELETE FROM events WHERE game = ?", [game])?;
        self.run("DELETE FROM reels WHERE game = ?", [game])?;
        self.run("UPDATE games SET is_pruned = 1, progress = '' WHERE id = ?", [game])?;
        // With random maps, each game has rules of its own. Rules that a later game uses stay.
        self.run(
            "DELETE FROM rules WHERE id = (SELECT rules FROM games WHERE id = ?)
             AND NOT EXISTS (SELECT 1 FROM games WHERE is_over AND NOT is_pruned AND rules = rules.id)
             AND NOT EXISTS (SELECT 1 FROM games WHERE is_over = 0 AND rules = rules.id)",
            [game],
        )
    }

    fn empty_log(&self) -> Result<()> {
        self.0.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
    }
}
