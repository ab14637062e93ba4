use ccl_game::Role;
use ccl_wire::TrainingMode;
use rusqlite::{OptionalExtension, Result, params};

use super::{AccountId, Db, Json, json};

pub(crate) struct RoomRow {
    pub code: String,
    pub training: Option<TrainingMode>,
    pub locked_role: Option<Role>,
    pub rounds: u32,
    /// The members, with their names. The owner is first.
    pub members: Vec<(AccountId, String)>,
}

impl Db {
    pub fn enqueue(&self, account: AccountId, now_ms: i64, llm_model: Option<&str>) -> Result<()> {
        self.run("UPDATE accounts SET llm_model = ? WHERE id = ?", params![llm_model, account])?;
        self.run("INSERT OR IGNORE INTO queue (account, joined_ms) VALUES (?, ?)", [account, now_ms])
    }

    pub fn dequeue(&self, account: AccountId) -> Result<()> {
        self.run("DELETE FROM queue WHERE account = ?", [account])
    }

    /// The first in the queue, with their names and the times they joined.
    pub fn queue(&self, limit: usize) -> Result<Vec<(AccountId, String, i64)>> {
        let sql =
            "SELECT account, name, joined_ms FROM queue JOIN accounts ON id = account ORDER BY place LIMIT ?";
        self.all(sql, [limit as i64], |row| row.try_into())
    }

    /// The account's position from 1, and the queue's length.
    pub fn place_in_queue(&self, account: AccountId) -> Result<Option<(u32, u32)>> {
        let sql = "SELECT (SELECT count(*) FROM queue WHERE place <= own.place), (SELECT count(*) FROM queue)
                   FROM queue AS own WHERE account = ?";
        self.one(sql, [account], |row| row.try_into()).optional()
    }

    pub fn room_of(&self, account: AccountId) -> Result<Option<RoomRow>> {
        let code: Option<String> = self.value("SELECT room FROM members WHERE account = ?", [account])?;
        code.map_or(Ok(None), |code| self.room(&code))
    }

    pub fn room(&self, code: &str) -> Result<Option<RoomRow>> {
        let sql =
            "SELECT account, name FROM members JOIN accounts ON id = account WHERE room = ? ORDER BY place";
        let members = self.all(sql, [code], |row| row.try_into())?;
        let room =
            self.one("SELECT training, locked_role, rounds FROM rooms WHERE code = ?", [code], |row| {
                let (training, locked_role) = (json(row, 0)?, json(row, 1)?);
                Ok(RoomRow { code: code.to_owned(), training, locked_role, rounds: row.get(2)?, members })
            });
        room.optional()
    }

    /// Saves a room, apart from its members.
    pub fn save_room(&self, room: &RoomRow) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO rooms (code, training, locked_role, rounds) VALUES (?, ?, ?, ?)",
            params![room.code, Json(room.training), Json(room.locked_role), room.rounds],
        )
    }

    pub fn add_member(&self, code: &str, account: AccountId) -> Result<()> {
        self.run("INSERT INTO members (account, room) VALUES (?, ?)", params![account, code])
    }

    /// Removes a member. The room is deleted when its last member leaves.
    pub fn remove_member(&self, code: &str, account: AccountId) -> Result<()> {
        self.run("DELETE FROM members WHERE account = ?", [account])?;
        self.run(
            "DELETE FROM rooms WHERE code = ?1 AND NOT EXISTS (SELECT 1 FROM members WHERE room = ?1)",
            [code],
        )
    }
}
