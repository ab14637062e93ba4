use ccl_app::Context;
use ccl_app::play::events::{self, ReadEvents};
use ccl_app::play::values::Secs;
use ccl_error::Result;
use ccl_store::Seq;
use clap::value_parser;

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// Give the latest event of this type, and move no cursor
    #[arg(value_name = "TYPE", conflicts_with_all = ["since", "peek", "backlog", "wait"])]
    kind: Option<String>,
    /// Read what is ready, without waiting for the Owner's epoch to close
    #[arg(long)]
    backlog: bool,
    /// Wait up to this long for something to read
    #[arg(long, value_name = "SECS")]
    wait: Option<Secs>,
    /// Read again all that came after this `seq`, and move no cursor
    #[arg(long, value_name = "SEQ", value_parser = value_parser!(Seq).range(0..), conflicts_with = "peek")]
    since: Option<Seq>,
    /// Look at the unread events, and leave them unread
    #[arg(long)]
    peek: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let Self { kind, backlog, wait, since, peek } = self;
        let read =
            events::read(context, &ReadEvents { kind, backlog, since, peek, wait: wait.map(|secs| secs.0) })?;
        Printed::json(read.reply().to_json()).print_now(true)?;
        // A second value on stdout would be worse than the same events again.
        Ok(Printed::nothing().succeeding_if(read.acknowledge().is_ok()))
    }
}
