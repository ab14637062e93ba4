use ccl_store::{Class, Cursor, Lease, Result, Seq, Store};
use serde_json::Value;

use crate::events::{MAX_EVENTS, Reply};

/// A consumer that gets every visible event, whole and in order, in batches.
#[derive(Debug)]
pub struct Feed {
    lease: Lease,
    cursor: Cursor,
}

#[derive(Clone, Debug)]
pub struct FeedBatch {
    /// An id that is the same each time that this batch is offered, after a restart too.
    pub delivery_id: String,
    pub last_seq: Seq,
    pub events: Vec<Value>,
    pub state: Value,
}

impl Feed {
    /// A new consumer starts at the beginning of the game in play, or else at the next event.
    pub fn open(store: &Store, consumer: &str) -> Result<Self> {
        let lease = store.lease(consumer)?;
        Ok(Self { cursor: store.cursor(&lease)?, lease })
    }

    pub fn has_unread(&self, store: &Store) -> Result<bool> {
        Ok(!store.visible_after(self.cursor.acknowledged, 1)?.is_empty())
    }

    /// Whether an unread event is worth a turn of the agent's, or a whole batch of less urgent ones is
    /// waiting.
    pub fn is_due(&self, store: &Store) -> Result<bool> {
        let unread = store.visible_after(self.cursor.acknowledged, MAX_EVENTS)?;
        Ok(unread.len() == MAX_EVENTS as usize || unread.iter().any(|event| event.class > Class::Spatial))
    }

    /// Gives the same events until they are acknowledged. Later ones go in the next batch.
    pub fn next_batch(&mut self, store: &Store) -> Result<Option<FeedBatch>> {
        let Cursor { acknowledged, offered, .. } = self.cursor;
        let reply = store.snapshot(|| {
            let mut stored = store.visible_after(acknowledged, MAX_EVENTS)?;
            // The offered events are gone only if they were pruned.
            if stored.first().is_some_and(|first| first.seq <= offered) {
                stored.retain(|event| event.seq <= offered);
            }
            (!stored.is_empty()).then(|| Reply::new(store, &stored, stored.len())).transpose()
        })?;
        let Some((last_seq, reply)) = reply.and_then(|reply| Some((reply.last_seq()?, reply))) else {
            return Ok(None);
        };
        self.save(store, acknowledged, last_seq)?;
        let delivery_id = format!("{}-{last_seq}", self.cursor.id);
        Ok(Some(FeedBatch { delivery_id, last_seq, events: reply.events, state: reply.state }))
    }

    /// Acknowledges a batch by its `last_seq`. A repeat does nothing, and no event that was never offered
    /// is skipped.
    pub fn acknowledge(&mut self, store: &Store, last_seq: Seq) -> Result<()> {
        let Cursor { acknowledged, offered, .. } = self.cursor;
        self.save(store, last_seq.min(offered).max(acknowledged), offered)
    }

    fn save(&mut self, store: &Store, acknowledged: Seq, offered: Seq) -> Result<()> {
        let cursor = Cursor { acknowledged, offered, ..self.cursor.clone() };
        if cursor != self.cursor {
            store.save_cursor(&self.lease, &cursor)?;
            self.cursor = cursor;
        }
        Ok(())
    }
}
