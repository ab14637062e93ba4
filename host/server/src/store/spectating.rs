//! Spectators' tokens, and the reels that they may read.

use ccl_game::Seat;
use ccl_page::Entry;
use ccl_wire::SpectatorEntries;
use rusqlite::{OptionalExtension, Result, params};
use serde_json::Value;

use super::{AccountId, Db, GameKey, GameKind, Json, json};
use crate::secret::KeyHash;

/// The audience of the reel that holds everything.
pub(crate) const EVERYTHING: Seat = 0;

/// A link that was passed around must not show its player's role for ever.
const TOKEN_LIFETIME_SECS: u32 = 24 * 60 * 60;
const MAX_TOKENS_PER_ACCOUNT: u32 = 16;
/// A reply ends with the row that takes it past this size.
const MAX_REPLY_BYTES: usize = 256 << 10;

impl Db {
    pub fn add_spectator(&self, account: AccountId, token: &KeyHash) -> Result<()> {
        self.run("INSERT INTO spectators (token_hash, account) VALUES (?, ?)", params![token, account])?;
        self.run(
            "DELETE FROM spectators WHERE account = ?1
             AND id NOT IN (SELECT id FROM spectators WHERE account = ?1 ORDER BY id DESC LIMIT ?2)",
            params![account, MAX_TOKENS_PER_ACCOUNT],
        )
    }

    pub fn watched_account(&self, token: &KeyHash) -> Result<Option<AccountId>> {
        let sql = "SELECT account FROM spectators WHERE token_hash = ? AND issued_secs + ? > unixepoch()";
        self.value(sql, params![token, TOKEN_LIFETIME_SECS])
    }

    pub fn add_to_reel(&self, game: GameKey, audience: Seat, entries: &[Entry]) -> Result<()> {
        let sql = "INSERT INTO reels (game, audience, entries) VALUES (?, ?, ?)";
        self.run(sql, params![game, audience, Json(entries)])
    }

    /// Deletes the reels of an account's previous game. Call it when the account has just begun another.
    pub fn drop_earlier_reels(&self, account: AccountId) -> Result<()> {
        let sql = "SELECT game FROM seats WHERE account = ? ORDER BY game DESC LIMIT 1 OFFSET 1";
        self.value(sql, [account])?.map_or(Ok(()), |game| self.drop_reels_unless_latest(game))
    }

    /// Deletes a game's reels, unless it is some account's latest game. Spectators can see no other.
    pub fn drop_reels_unless_latest(&self, game: GameKey) -> Result<()> {
        let sql = "DELETE FROM reels WHERE game = ?1 AND NOT EXISTS (SELECT 1 FROM seats AS sat
                   WHERE game = ?1 AND ?1 = (SELECT max(game) FROM seats WHERE account = sat.account))";
        self.run(sql, [game])
    }

    /// Reads the reel of the account's latest game. It starts from the beginning unless `reel` names the
    /// one that may be read now.
    pub fn read_reel(&self, account: AccountId, reel: Option<&str>, after: i64) -> Result<SpectatorEntries> {
        let sql = "SELECT id, public_id, kind, is_over, seat, has_left FROM seats JOIN games ON game = id
                   WHERE account = ? ORDER BY game DESC LIMIT 1";
        let latest = self.one(sql, [account], |row| {
            Ok((
                row.get::<_, GameKey>(0)?,
                row.get(1)?,
                json::<GameKind>(row, 2)?,
                row.get(3)?,
                row.get(4)?,
                row.get::<_, bool>(5)?,
            ))
        });
        let Some((game, game_id, kind, is_over, seat, has_left)) = latest.optional()? else {
            return Ok(SpectatorEntries::default());
        };
        let audience = if is_over || kind.is_training() { EVERYTHING } else { seat };
        let name = format!("{game_id}-{audience}");
        let after = if reel == Some(&name) { after } else { 0 };
        let (game_id, reel) = (Some::<String>(game_id), Some(name));
        let has_left = has_left && audience != EVERYTHING;
        let mut reply =
            SpectatorEntries { game_id, reel, is_over, has_left, after, ..SpectatorEntries::default() };

        reply.entries.extend((after == 0).then(|| serde_json::json!(Entry::own(seat))));

        let sql = "SELECT id, entries, octet_length(entries) FROM reels
                   WHERE game = ? AND audience = ? AND id > ? ORDER BY id";
        let mut query = self.0.prepare_cached(sql)?;
        let (mut rows, mut bytes) = (query.query(params![game, audience, after])?, 0);
        while let Some(row) = rows.next()? {
            reply.more = bytes >= MAX_REPLY_BYTES;
            if reply.more {
                break;
            }
            reply.after = row.get(0)?;
            reply.entries.extend(json::<Vec<Value>>(row, 1)?);
            bytes += row.get::<_, u32>(2)? as usize;
        }
        if is_over && bytes > 0 && !reply.more {
            reply.entries.extend(self.false_claims(game)?.iter().map(|entry| serde_json::json!(entry)));
        }
        Ok(reply)
    }

    fn false_claims(&self, game: GameKey) -> Result<Vec<Entry>> {
        let mut query =
            self.0.prepare_cached("SELECT entries FROM reels WHERE game = ? AND audience = ? ORDER BY id")?;
        let rows = query.query_map(params![game, EVERYTHING], |row| json::<Vec<Entry>>(row, 0))?;
        let rows = rows.collect::<Result<Vec<_>>>()?;
        Ok(ccl_page::false_claims(&Vec::from_iter(rows.into_iter().flatten())))
    }
}

impl GameKind {
    pub fn is_training(self) -> bool {
        matches!(self, Self::Simulation | Self::Dummy | Self::Easy)
    }
}
