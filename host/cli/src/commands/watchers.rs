//! `perception` and `trigger`.

use ccl_app::Context;
use ccl_app::modules::{listing, switches};
use ccl_error::Result;
use ccl_manifest::Kind;

use crate::args::{InputArgs, Named};
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Perception {
    /// List the Perceptions, and any that cannot be used
    List,
    /// Show the events that a Perception emits, and its inputs
    Info(Named),
    /// Turn a Perception on
    Enable(Named),
    /// Turn a Perception off
    Disable(Named),
    /// Set a Perception's inputs
    Configure(Configure),
}

#[derive(clap::Subcommand)]
pub enum Trigger {
    /// List the Triggers, and any that cannot be used
    List,
    /// Show which Behavior a Trigger starts, and its inputs
    Info(Named),
    /// Let a Trigger start its Behavior, with the Actions that the Behavior has now
    Enable(Named),
    /// Turn a Trigger off
    Disable(Named),
    /// Set a Trigger's inputs
    Configure(Configure),
}

#[derive(clap::Args)]
pub struct Configure {
    #[command(flatten)]
    module: Named,
    #[command(flatten)]
    inputs: InputArgs,
    /// Forget the inputs that were set before
    #[arg(long)]
    reset: bool,
}

impl Perception {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let kind = Kind::Perception;
        match self {
            Self::List => listing::list(context, kind).map(Printed::json),
            Self::Info(Named { id }) => listing::info(context, kind, &id).map(Printed::json),
            Self::Enable(Named { id }) => switches::enable(context, kind, &id).map(Printed::json),
            Self::Disable(Named { id }) => switches::disable(context, kind, &id).map(Printed::json),
            Self::Configure(args) => args.run(context, kind),
        }
    }
}

impl Trigger {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let kind = Kind::Trigger;
        match self {
            Self::List => listing::list(context, kind).map(Printed::json),
            Self::Info(Named { id }) => listing::info(context, kind, &id).map(Printed::json),
            Self::Enable(Named { id }) => switches::enable(context, kind, &id).map(Printed::json),
            Self::Disable(Named { id }) => switches::disable(context, kind, &id).map(Printed::json),
            Self::Configure(args) => args.run(context, kind),
        }
    }
}

impl Configure {
    fn run(self, context: &Context, kind: Kind) -> Result<Printed> {
        switches::configure(context, kind, &self.module.id, &self.inputs.into(), self.reset)
            .map(Printed::json)
    }
}
