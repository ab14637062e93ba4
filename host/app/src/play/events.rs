//! Reading the account's events, which works with no Owner running.

use std::thread;
use std::time::{Duration, Instant};

use ccl_error::{Error, Result};
use ccl_mailbox::events::{self, Reply, Unread};
use ccl_store::{Seq, Store};
use schemars::JsonSchema;
use serde::Deserialize;

use super::fresh_store;
use crate::account;
use crate::workspace::Context;

/// A look is one indexed read, and works whether or not an Owner runs.
const LOOK_INTERVAL: Duration = Duration::from_millis(40);

// These comments are also what an agent reads of the tool's arguments.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReadEvents {
    /// Give the latest event of this type, and move no cursor
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Read what is ready, without waiting for the Owner's epoch to close
    pub backlog: bool,
    /// Read again all that came after this `seq`, and move no cursor
    pub since: Option<Seq>,
    /// Look at the unread events, and leave them unread
    pub peek: bool,
    /// How long to wait for something to read.
    #[serde(skip)]
    pub wait: Option<Duration>,
}

pub enum EventsRead {
    /// No cursor moves.
    Looked(Reply),
    /// They stay unread until they are acknowledged.
    Taken(Unread, Store),
}

pub fn read(context: &Context, request: &ReadEvents) -> Result<EventsRead> {
    request.check()?;
    let account = account::in_use(context)?;
    let store = if request.backlog { account.store()? } else { fresh_store(&account)? };
    let (began, first_seq) = (Instant::now(), store.last_seq()?);
    while request.wait.is_some_and(|wait| began.elapsed() < wait) && !request.has_news(&store, first_seq)? {
        thread::sleep(LOOK_INTERVAL);
    }
    Ok(match (&request.kind, request.since) {
        (Some(kind), _) => EventsRead::Looked(events::latest(&store, kind)?),
        (None, Some(seq)) => EventsRead::Looked(events::since(&store, seq)?),
        (None, None) if request.peek => EventsRead::Looked(events::peek(&store)?),
        (None, None) => EventsRead::Taken(events::unread(&store)?, store),
    })
}

impl ReadEvents {
    fn check(&self) -> Result<()> {
        let has_more_than_type = self.since.is_some() || self.peek || self.backlog || self.wait.is_some();
        if self.kind.is_some() && has_more_than_type {
            return Err(Error::usage("`type` cannot be used with anything else"));
        }
        match self.since {
            Some(_) if self.peek => Err(Error::usage("`since` cannot be used with `peek`")),
            Some(..0) => Err(Error::usage("`since` cannot be negative")),
            _ => Ok(()),
        }
    }

    fn has_news(&self, store: &Store, first_seq: Seq) -> Result<bool> {
        Ok(match self.since {
            Some(seq) => !store.visible_after(seq, 1)?.is_empty(),
            // Monitor gives a turn whole, and its reader must not sleep through it here.
            None => events::has_unread(store)? || store.has_deadline_after(first_seq)?,
        })
    }
}

impl EventsRead {
    pub fn reply(&self) -> &Reply {
        match self {
            Self::Looked(reply) => reply,
            Self::Taken(unread, _) => &unread.reply,
        }
    }

    /// Call it once the reply has reached its reader.
    pub fn acknowledge(self) -> Result<()> {
        match self {
            Self::Looked(_) => Ok(()),
            Self::Taken(unread, store) => Ok(unread.acknowledge(&store)?),
        }
    }
}
