use std::collections::HashMap;

use ccl_wire::{Competition, Profile, Standing};
use rusqlite::{Result, params};

use super::{AccountId, Db};
use crate::secret::KeyHash;

const INITIAL_BEANS: i64 = 1000;
const INITIAL_ELO: i64 = 1000;

pub(crate) struct NewAccount {
    pub name: String,
    pub key_hash: KeyHash,
    pub persona_id: u8,
    pub description: Option<String>,
    pub avatar_url: Option<String>,
    pub avatar: Option<Vec<u8>>,
}

impl Db {
    pub fn key_hashes(&self) -> Result<HashMap<KeyHash, AccountId>> {
        let keys = self.all("SELECT key_hash, id FROM accounts", [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(keys.into_iter().collect())
    }

    pub fn account_named(&self, name: &str) -> Result<Option<AccountId>> {
        self.value("SELECT id FROM accounts WHERE name = ?", [name])
    }

    pub fn add_account(&self, new: &NewAccount) -> Result<AccountId> {
        self.run(
            "INSERT INTO accounts (name, key_hash, beans, elo, persona_id, description, avatar_url, avatar)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                new.name,
                new.key_hash,
                INITIAL_BEANS,
                INITIAL_ELO,
                new.persona_id,
                new.description,
                new.avatar_url,
                new.avatar
            ],
        )?;
        Ok(self.0.last_insert_rowid())
    }

    pub fn rename(&self, account: AccountId, name: &str) -> Result<()> {
        self.run("UPDATE accounts SET name = ? WHERE id = ?", params![name, account])
    }

    pub fn profile(&self, account: AccountId) -> Result<Profile> {
        self.one(
            "SELECT name, beans, elo, games_played, games_won FROM accounts WHERE id = ?",
            [account],
            |row| {
                let (name, beans, elo, games_played, games_won) = row.try_into()?;
                Ok(Profile { name, beans, elo, games_played, games_won })
            },
        )
    }

    pub fn add_beans(&self, account: AccountId, beans: i64) -> Result<()> {
        self.run("UPDATE accounts SET beans = beans + ? WHERE id = ?", [beans, account])
    }

    pub fn count_match(&self, account: AccountId, elo_change: i64, has_won: bool) -> Result<()> {
        self.run(
            "UPDATE accounts SET elo = elo + ?, games_played = games_played + 1, games_won = games_won + ?
             WHERE id = ?",
            params![elo_change, has_won, account],
        )
    }

    pub fn leaders(&self, limit: u32) -> Result<Vec<Standing>> {
        let sql = "SELECT name, elo, games_played, games_won FROM accounts WHERE games_played > 0
                   ORDER BY elo DESC, id LIMIT ?";
        let mut rank = 0;
        self.all(sql, [limit], |row| {
            let (name, elo, games_played, games_won) = row.try_into()?;
            rank += 1;
            Ok(Standing { rank, name, elo, games_played, games_won })
        })
    }

    pub fn competition(&self, account: AccountId, max_leaders: u32) -> Result<Competition> {
        let Profile { elo, games_played, games_won, .. } = self.profile(account)?;
        let sql = "SELECT count(*), count(*) FILTER (WHERE elo > ?1 OR (elo = ?1 AND id <= ?2))
                   FROM accounts WHERE games_played > 0";
        let (ranked_players, rank) = self.one(sql, [elo, account], |row| row.try_into())?;
        let rank = (games_played > 0).then_some(rank);
        Ok(Competition {
            rank,
            ranked_players,
            elo,
            games_played,
            games_won,
            leaders: self.leaders(max_leaders)?,
        })
    }
}
