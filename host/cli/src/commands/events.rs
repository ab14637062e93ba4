use std::thread;
use std::time::{Duration, Instant};

use ccl_mailbox::events;
use ccl_owner::Request;
use ccl_store::{Seq, Store};
use clap::value_parser;

use crate::account::Account;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lobby;
use crate::output::{Printed, print_json};

/// A look is one indexed read, and works whether or not an Owner runs.
const LOOK_INTERVAL: Duration = Duration::from_millis(40);

#[derive(clap::Args)]
pub struct Args {
    /// Give the latest event of this type, and move no cursor
    #[arg(value_name = "TYPE", conflicts_with_all = ["since", "peek", "backlog", "wait"])]
    kind: Option<String>,
    /// Read what is ready, without waiting for the Owner's epoch to close
    #[arg(long)]
    backlog: bool,
    /// Wait up to this long for something to read
    #[arg(long, value_name = "SECS", value_parser = super::parse_secs)]
    wait: Option<Duration>,
    /// Read again all that came after this `seq`, and move no cursor
    #[arg(long, value_name = "SEQ", value_parser = value_parser!(Seq).range(0..), conflicts_with = "peek")]
    since: Option<Seq>,
    /// Look at the unread events, and leave them unread
    #[arg(long)]
    peek: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let account = lobby::account(context)?;
        let store = if self.backlog { account.store()? } else { fresh_store(&account)? };
        let (began, first_seq) = (Instant::now(), store.last_seq()?);
        while self.wait.is_some_and(|most| began.elapsed() < most) && !self.has_news(&store, first_seq)? {
            thread::sleep(LOOK_INTERVAL);
        }
        let reply = match (self.kind, self.since) {
            (Some(kind), _) => events::latest(&store, &kind)?,
            (None, Some(seq)) => events::since(&store, seq)?,
            (None, None) if self.peek => events::peek(&store)?,
            (None, None) => {
                let unread = events::unread(&store)?;
                print_json(&unread.reply.to_json())
                    .map_err(|error| CliError::io("stdout".as_ref(), &error))?;
                // A second value on stdout would be worse than the same events again.
                return Ok(Printed::nothing().succeeding_if(unread.acknowledge(&store).is_ok()));
            }
        };
        Ok(Printed::json(reply.to_json()))
    }

    fn has_news(&self, store: &Store, first_seq: Seq) -> Result<bool> {
        Ok(match self.since {
            Some(seq) => !store.visible_after(seq, 1)?.is_empty(),
            // Monitor gives a turn whole, and its reader must not sleep through it here.
            None => events::has_unread(store)? || store.has_deadline_after(first_seq)?,
        })
    }
}

/// The store, with every epoch that a running Owner has closed.
pub fn fresh_store(account: &Account) -> Result<Store> {
    // An Owner that cannot be reached leaves the store a moment behind, which is still worth reading.
    if let Some(Err(failure)) = account.owner()?.map(|owner| owner.ask::<()>(&Request::Flush)) {
        tracing::debug!(failure.message, "reading without the Owner");
    }
    account.store()
}
