//! Makes the database fail after some number of rows, inside a transaction or between two.

use std::path::Path;

use rusqlite::Connection;

use super::Dice;

pub const BLOWN: &str = "the fuse has blown";

pub struct Fuse(Connection);

impl Fuse {
    pub fn fit(database: &Path) -> Self {
        let mut sql = String::from("BEGIN; CREATE TABLE fuse (rows); INSERT INTO fuse VALUES (NULL);");
        for table in ["games", "progress", "states", "log", "events", "unread", "consumers"] {
            for write in ["INSERT", "UPDATE", "DELETE"] {
                sql += &format!(
                    "CREATE TRIGGER {table}_{write} BEFORE {write} ON {table} WHEN (SELECT rows FROM fuse) NOTNULL
                     BEGIN SELECT raise(ABORT, '{BLOWN}') FROM fuse WHERE rows = 0; UPDATE fuse SET rows = rows - 1; END;"
                );
            }
        }
        let db = Connection::open(database).unwrap();
        db.execute_batch(&format!("PRAGMA synchronous = OFF; {sql} COMMIT")).unwrap();
        Self(db)
    }

    /// It stays blown for some ticks, as a full disk stays full.
    pub fn tend(&self, dice: &mut Dice) {
        if dice.strikes("failing disk", 0.01) {
            self.0.execute("UPDATE fuse SET rows = ?", [dice.rng.u32(..20)]).unwrap();
        } else if dice.is_calm || dice.rng.usize(..6) == 0 {
            self.0.execute("UPDATE fuse SET rows = NULL WHERE rows NOTNULL", []).unwrap();
        }
    }
}

#[track_caller]
pub fn expect_blown(error: &str) {
    assert!(error.contains(BLOWN), "an error that was not injected: {error}");
}
