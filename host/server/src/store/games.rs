use ccl_arena::Rules;
use ccl_game::{Event, Seat};
use ccl_wire::{Done, Settlement};
use rusqlite::{OptionalExtension, Result, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{AccountId, Db, Json, json};

/// A game's row. Clients know a game by its public id, which they cannot guess or count.
pub(crate) type GameKey = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GameKind {
    Match,
    Room,
    Simulation,
    Dummy,
    Easy,
}

/// What never changes in a game.
pub(crate) struct GameRow {
    pub key: GameKey,
    pub public_id: String,
    pub kind: GameKind,
    pub seed: u64,
    pub rules: i64,
}

#[derive(Clone, Copy)]
pub(crate) struct SeatRow {
    pub account: AccountId,
    pub seat: Seat,
    pub has_left: bool,
}

impl Db {
    /// The id of these rules, which are stored if they are new.
    pub fn save_rules(&self, rules: &Rules) -> Result<i64> {
        if let Some(id) = self.id_of_rules(rules)? {
            return Ok(id);
        }
        self.run("INSERT INTO rules (json) VALUES (?)", [Json(rules)])?;
        Ok(self.0.last_insert_rowid())
    }

    pub fn id_of_rules(&self, rules: &Rules) -> Result<Option<i64>> {
        self.value("SELECT id FROM rules WHERE json = ?", [Json(rules)])
    }

    pub fn rules(&self, id: i64) -> Result<Rules> {
        self.one("SELECT json FROM rules WHERE id = ?", [id], |row| json(row, 0))
    }

    pub fn next_game_key(&self) -> Result<GameKey> {
        self.one("SELECT coalesce(max(id), 0) + 1 FROM games", [], |row| row.get(0))
    }

    pub fn add_game(&self, game: &GameRow, seats: &[SeatRow]) -> Result<()> {
        self.run(
            "INSERT INTO games (id, public_id, kind, seed, rules) VALUES (?, ?, ?, ?, ?)",
            params![game.key, game.public_id, Json(game.kind), game.seed.cast_signed(), game.rules],
        )?;
        let sql = "INSERT INTO seats (game, account, seat) VALUES (?, ?, ?)";
        seats.iter().try_for_each(|seat| self.run(sql, params![game.key, seat.account, seat.seat]))
    }

    pub fn live_games(&self) -> Result<Vec<GameKey>> {
        self.all("SELECT id FROM games WHERE is_over = 0", [], |row| row.get(0))
    }

    /// A game that was played to its end with the account in its seat, and is still stored.
    pub fn finished_game(&self, public_id: &str, account: AccountId) -> Result<Option<GameKey>> {
        let sql = "SELECT id FROM games JOIN seats ON game = id
                   WHERE public_id = ? AND account = ? AND is_over AND NOT has_left AND NOT is_pruned
                   AND id NOT IN (SELECT game FROM set_aside)";
        self.value(sql, params![public_id, account])
    }

    pub fn game<P: DeserializeOwned>(&self, key: GameKey) -> Result<(GameRow, P)> {
        self.one("SELECT public_id, kind, seed, rules, progress FROM games WHERE id = ?", [key], |row| {
            let seed = row.get::<_, i64>(2)?.cast_unsigned();
            let game = GameRow { key, public_id: row.get(0)?, kind: json(row, 1)?, seed, rules: row.get(3)? };
            Ok((game, json(row, 4)?))
        })
    }

    pub fn seats(&self, game: GameKey) -> Result<Vec<SeatRow>> {
        self.all("SELECT account, seat, has_left FROM seats WHERE game = ?", [game], |row| {
            let (account, seat, has_left) = row.try_into()?;
            Ok(SeatRow { account, seat, has_left })
        })
    }

    pub fn accounts_in(&self, game: GameKey) -> Result<Vec<AccountId>> {
        self.all("SELECT account FROM seats WHERE game = ?", [game], |row| row.get(0))
    }

    pub fn save_progress(&self, game: GameKey, progress: &impl Serialize) -> Result<()> {
        self.run("UPDATE games SET progress = ? WHERE id = ?", params![Json(progress), game])
    }

    pub fn add_event(&self, game: GameKey, seat: Seat, seq: u64, event: &Event) -> Result<()> {
        let sql = "INSERT INTO events (game, seat, seq, json) VALUES (?, ?, ?, ?)";
        self.run(sql, params![game, seat, seq.cast_signed(), Json(event)])
    }

    /// A seat's events after `after`, up to and including `last`.
    pub fn events(&self, game: GameKey, seat: Seat, after: u64, last: u64) -> Result<Vec<Event>> {
        let sql = "SELECT json FROM events WHERE game = ? AND seat = ? AND seq > ? AND seq <= ? ORDER BY seq";
        self.all(sql, params![game, seat, after.cast_signed(), last.cast_signed()], |row| json(row, 0))
    }

    pub fn add_action(&self, game: GameKey, seat: Seat, id: &str, done: Done) -> Result<()> {
        let sql = "INSERT INTO actions (game, seat, id, result) VALUES (?, ?, ?, ?)";
        self.run(sql, params![game, seat, id, Json(done)])
    }

    pub fn action(&self, game: GameKey, seat: Seat, id: &str) -> Result<Option<Done>> {
        let sql = "SELECT result FROM actions WHERE game = ? AND seat = ? AND id = ?";
        self.one(sql, params![game, seat, id], |row| json(row, 0)).optional()
    }

    pub fn mark_left(&self, game: GameKey, account: AccountId) -> Result<()> {
        self.run("UPDATE seats SET has_left = 1 WHERE account = ? AND game = ?", [account, game])
    }

    pub fn save_settlement(&self, game: GameKey, account: AccountId, settlement: &Settlement) -> Result<()> {
        let sql = "UPDATE seats SET settlement = ? WHERE account = ? AND game = ?";
        self.run(sql, params![Json(settlement), account, game])
    }

    /// Marks a game as over, and deletes what only a restart needed: the action ids, and the bots' events.
    pub fn close_game(&self, game: GameKey) -> Result<()> {
        self.run("UPDATE games SET is_over = 1 WHERE id = ?", [game])?;
        self.run("DELETE FROM actions WHERE game = ?", [game])?;
        self.drop_reels_unless_latest(game)?;
        self.run(
            "DELETE FROM events WHERE game = ?1 AND seat NOT IN (SELECT seat FROM seats WHERE game = ?1)",
            [game],
        )
    }

    pub fn public_id(&self, game: GameKey) -> Result<String> {
        self.one("SELECT public_id FROM games WHERE id = ?", [game], |row| row.get(0))
    }

    /// It reads nothing that could be damaged.
    pub fn is_match(&self, game: GameKey) -> Result<bool> {
        self.one("SELECT kind = ? FROM games WHERE id = ?", params![Json(GameKind::Match), game], |row| {
            row.get(0)
        })
    }

    pub fn mark_set_aside(&self, game: GameKey, cause: &str) -> Result<()> {
        self.run("INSERT OR REPLACE INTO set_aside (game, cause) VALUES (?, ?)", params![game, cause])
    }

    /// Each game that was set aside in the last `secs`, with the cause.
    pub fn set_aside_within(&self, secs: u32) -> Result<Vec<(GameKey, String)>> {
        // A database that only an earlier ccl has written lacks the table.
        if !self.0.table_exists(None, "set_aside")? {
            return Ok(Vec::new());
        }
        self.all("SELECT game, cause FROM set_aside WHERE at_secs + ? > unixepoch()", [secs], |row| {
            row.try_into()
        })
    }

    /// The settlement of the last game that the account finished or left. It is `Some(None)` while that
    /// game goes on.
    pub fn last_settlement(&self, account: AccountId) -> Result<Option<Option<Settlement>>> {
        let sql = "SELECT coalesce(settlement, 'null') FROM seats
                   WHERE account = ? AND (has_left OR settlement NOT NULL) ORDER BY game DESC LIMIT 1";
        self.one(sql, [account], |row| json(row, 0)).optional()
    }
}
