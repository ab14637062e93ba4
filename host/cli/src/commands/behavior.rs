use ccl_app::Context;
use ccl_app::modules::{listing, switches};
use ccl_app::play::behavior::{self, CancelLayer, MAX_IDLE_MS, StartBehavior, StartLayer};
use ccl_app::play::values::Secs;
use ccl_error::Result;
use ccl_manifest::Kind;
use clap::{Args, Subcommand, ValueEnum, value_parser};

use crate::args::{InputArgs, Named, RoleArg};
use crate::output::Printed;

#[derive(Subcommand)]
pub enum Command {
    /// List the Behaviors, and any that cannot be used
    List,
    /// Show what a Behavior may do, and its inputs
    Info(Named),
    /// Start a Behavior, in place of the one in its layer
    Start(StartArgs),
    /// Show the control stack, and which layer has control
    Status,
    /// End the top Behavior, or the one in a layer
    Cancel {
        /// Which one to end
        #[arg(long, value_enum)]
        layer: Option<AnyLayer>,
    },
    /// Allow a Behavior to run
    Enable(Named),
    /// Keep a Behavior from running, as a reflex too
    Disable(Named),
    /// Set how long to wait for your next command after a short Behavior
    Idle {
        /// In milliseconds; 500 unless you set it
        #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_IDLE_MS)))]
        ms: u32,
    },
    /// Choose what runs when no long Behavior does
    #[command(subcommand)]
    Fallback(Fallback),
}

#[derive(Args)]
pub struct StartArgs {
    #[command(flatten)]
    behavior: Named,
    /// `short` does one job and has priority; `long` runs until it is replaced; `meeting` only speaks and votes
    #[arg(long, value_enum)]
    layer: OwnLayer,
    #[command(flatten)]
    inputs: InputArgs,
    /// How long a short may take, in game seconds [default: 60]
    #[arg(long, value_name = "SECS")]
    timeout: Option<Secs>,
    /// Return when a short ends, and tell how it did
    #[arg(long)]
    wait: bool,
    /// After a short, wait this long for your next command, in place of the idle time
    #[arg(long, value_name = "SECS")]
    hold: Option<Secs>,
}

#[derive(Subcommand)]
pub enum Fallback {
    /// Use this Behavior
    Set {
        #[command(flatten)]
        behavior: Named,
        #[command(flatten)]
        roles: Roles,
    },
    /// Use ccl/do-tasks, which never kills
    Default(Roles),
    /// Stand still
    None(Roles),
}

#[derive(Args)]
pub struct Roles {
    /// For this role alone [default: every role]
    #[arg(long, value_enum)]
    role: Option<RoleArg>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum OwnLayer {
    Short,
    Long,
    Meeting,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum AnyLayer {
    Reflex,
    Short,
    Long,
    Meeting,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::List => listing::list(context, Kind::Behavior).map(Printed::json),
            Self::Info(Named { id }) => listing::info(context, Kind::Behavior, &id).map(Printed::json),
            Self::Enable(Named { id }) => switches::enable(context, Kind::Behavior, &id).map(Printed::json),
            Self::Disable(Named { id }) => switches::disable(context, Kind::Behavior, &id).map(Printed::json),
            Self::Start(args) => behavior::start(context, args.into()).map(Printed::json),
            Self::Status => behavior::status(context).map(Printed::json),
            Self::Cancel { layer } => behavior::cancel(context, layer.map(Into::into)).map(Printed::json),
            Self::Idle { ms } => behavior::set_idle(context, ms).map(Printed::json),
            Self::Fallback(fallback) => fallback.run(context),
        }
    }
}

impl Fallback {
    fn run(self, context: &Context) -> Result<Printed> {
        let (fallback, Roles { role }) = match self {
            Self::Set { behavior, roles } => (behavior::Fallback::Behavior(behavior.id), roles),
            Self::Default(roles) => (behavior::Fallback::Default, roles),
            Self::None(roles) => (behavior::Fallback::None, roles),
        };
        behavior::set_fallback(context, fallback, role.map(|role| role.0)).map(Printed::json)
    }
}

impl From<StartArgs> for StartBehavior {
    fn from(StartArgs { behavior, layer, inputs, timeout, wait, hold }: StartArgs) -> Self {
        let layer = match layer {
            OwnLayer::Short => StartLayer::Short,
            OwnLayer::Long => StartLayer::Long,
            OwnLayer::Meeting => StartLayer::Meeting,
        };
        Self { id: behavior.id, layer, input: inputs.into(), timeout, wait, hold }
    }
}

impl From<AnyLayer> for CancelLayer {
    fn from(layer: AnyLayer) -> Self {
        match layer {
            AnyLayer::Reflex => Self::Reflex,
            AnyLayer::Short => Self::Short,
            AnyLayer::Long => Self::Long,
            AnyLayer::Meeting => Self::Meeting,
        }
    }
}
