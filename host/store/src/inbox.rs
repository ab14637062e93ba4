//! The unread events of `monitor` and `ccl-events`. Monitor shows urgent events first and hands others
//! over, so these two read out of order, and the cursor of each is a set rather than one number.

use rusqlite::params;
use serde::Serialize;

use crate::events::{SELECT_EVENTS, VariantName, read_event};
use crate::json::Json;
use crate::open::execute;
use crate::{Result, Seq, Store, StoredEvent};

/// A set of unread events. A commit puts each visible event in `Monitor` or in `Events`, by its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Inbox {
    Monitor,
    Events,
    /// Handed to `Events`, and no backlog line has said so yet.
    Unannounced,
}

impl Store {
    /// The first `limit` events after `seq` that are in any of the inboxes.
    pub fn unread(&self, inboxes: &[Inbox], seq: Seq, limit: u32) -> Result<Vec<StoredEvent>> {
        let sql = format!("{SELECT_EVENTS} WHERE seq IN ({} LIMIT ?3) ORDER BY seq", select_unread(inboxes));
        self.rows(&sql, params![Json(inboxes), seq, limit], read_event)
    }

    /// Of one inbox, or of `Events` and `Monitor` together.
    pub fn count_unread(&self, inboxes: &[Inbox]) -> Result<usize> {
        let sql = "SELECT events FROM unread_counts WHERE inbox = ?";
        match inboxes {
            [inbox] => self.count(sql, [VariantName(inbox)]),
            [Inbox::Events, Inbox::Monitor] => self.count(sql, ["either"]),
            _ => unreachable!("no count is kept of {inboxes:?}"),
        }
    }

    /// Takes events out of some inboxes and puts them in others, in one step.
    pub fn move_events(&self, events: &[Seq], out_of: &[Inbox], into: &[Inbox]) -> Result<()> {
        if events.is_empty() {
            return Ok(());
        }
        self.transact(|db| {
            for seq in events {
                for inbox in out_of {
                    execute(
                        db,
                        "DELETE FROM unread WHERE inbox = ? AND seq = ?",
                        params![VariantName(inbox), seq],
                    )?;
                }
                for inbox in into {
                    // The number is selected from `events`, since a prune may have deleted the event after
                    // it was read.
                    let sql = "INSERT OR IGNORE INTO unread SELECT ?, seq FROM events WHERE seq = ?";
                    execute(db, sql, params![VariantName(inbox), seq])?;
                }
            }
            Ok(())
        })
    }

    /// Takes events out of one inbox and empties another, in one step.
    pub fn acknowledge(&self, events: &[Seq], out_of: Inbox, emptied: Option<Inbox>) -> Result<()> {
        self.transact(|db| {
            let sql = "DELETE FROM unread WHERE inbox = ? AND seq IN (SELECT value FROM json_each(?))";
            execute(db, sql, params![VariantName(out_of), Json(events)])?;
            execute(db, "DELETE FROM unread WHERE inbox = ?", [emptied.map(VariantName)]).map(drop)
        })
    }
}

/// The numbers after `?2` in the inboxes of `?1`. SQLite merges a union's parts as it reads them, where
/// `IN` would have it sort all that was never read.
fn select_unread(inboxes: &[Inbox]) -> String {
    let select = |nth| format!("SELECT seq FROM unread WHERE inbox = ?1 ->> {nth} AND seq > ?2");
    Vec::from_iter((0..inboxes.len()).map(select)).join(" UNION ") + " ORDER BY seq"
}
