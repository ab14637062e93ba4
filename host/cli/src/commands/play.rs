//! `start` and `join`, which run the Owner.

use ccl_app::Context;
use ccl_app::owner::detach::detach;
use ccl_app::owner::{self, Intent, OwnerOptions};
use ccl_error::Result;
use ccl_owner::{Monitor, Output};
use ccl_wire::TrainingMode;
use clap::{Args, Subcommand, ValueEnum};

use crate::args::RoleArg;
use crate::output::Printed;

#[derive(Subcommand)]
pub enum Start {
    /// Queue for a match, and print its events until it ends
    Match(OwnerArgs),
    /// Open a room for friends, and print its code and its games' events
    Room(OwnerArgs),
    /// Open a training room against bots, and begin its first game
    Training {
        #[arg(value_enum, default_value_t = Mode::Simulation)]
        mode: Mode,
        /// Your role in the first game [default: it is dealt]
        #[arg(long, value_enum)]
        role: Option<RoleArg>,
        #[command(flatten)]
        owner: OwnerArgs,
    },
}

#[derive(Args)]
pub struct Join {
    #[command(subcommand)]
    room: Option<JoinRoom>,
    /// Take over from an Owner that is still running
    #[arg(long, global = true)]
    force: bool,
    #[command(flatten)]
    owner: OwnerArgs,
}

#[derive(Subcommand)]
enum JoinRoom {
    /// Join a friend's room, and print its games' events
    Room {
        /// The room's code
        code: String,
    },
}

#[derive(Args)]
pub struct OwnerArgs {
    /// The agent's host, such as `claude` or `hermes`
    #[arg(long, global = true, value_name = "PLATFORM")]
    pub agent_type: Option<String>,
    /// The model that plays, which the server is told
    #[arg(long, global = true, value_name = "ID")]
    pub llm_model: Option<String>,
    /// Have ccl drive this agent, by a name or alias from `ccl agent list`, or `default`
    #[arg(long, global = true, value_name = "NAME")]
    pub agent: Option<String>,
    /// Leave the Owner running in the background and return; then read the game with `ccl next`
    #[arg(long, global = true)]
    pub detach: bool,
    /// On the embedded arena, stop the clock on your turns, and play the rest at once if you die
    #[arg(long, global = true)]
    patient: bool,
    /// This is the Owner that `--detach` leaves running.
    #[arg(long, global = true, hide = true)]
    detached: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Mode {
    /// The bots play to win
    Simulation,
    /// The bots only walk and do tasks
    Dummy,
    /// The bots play to win, and weakly
    Easy,
}

impl From<Mode> for TrainingMode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Simulation => Self::Simulation,
            Mode::Dummy => Self::Dummy,
            Mode::Easy => Self::Easy,
        }
    }
}

impl Start {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let (intent, args) = match self {
            Self::Match(args) => (Intent::Match { llm_model: args.llm_model.clone() }, args),
            Self::Room(args) => (Intent::CreateRoom, args),
            Self::Training { mode, role, owner } => (
                Intent::Training { mode: mode.into(), begins_at_once: true, role: role.map(|role| role.0) },
                owner,
            ),
        };
        args.run(context, intent, false)
    }
}

impl Join {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let intent = self.room.map_or(Intent::Rejoin, |JoinRoom::Room { code }| Intent::JoinRoom { code });
        self.owner.run(context, intent, self.force)
    }
}

impl OwnerArgs {
    fn run(self, context: &Context, intent: Intent, force: bool) -> Result<Printed> {
        if !self.detach {
            return owner::run(context, intent, self.options(force)).map(|()| Printed::nothing());
        }
        let mut arguments = Vec::from_iter(std::env::args_os().skip(1));
        let flag = arguments.iter_mut().find(|argument| *argument == "--detach");
        *flag.expect("the parser has read this flag") = "--detached".into();
        detach(context, &arguments, matches!(intent, Intent::Rejoin)).map(Printed::json)
    }

    pub fn options(self, force: bool) -> OwnerOptions {
        let monitor = (!self.detached).then(|| Box::new(Monitor::to(std::io::stdout())) as Box<dyn Output>);
        OwnerOptions { force, agent_type: self.agent_type, agent: self.agent, patient: self.patient, monitor }
    }
}

/// `_leave`: the Owner that `game quit` runs for a game that has none.
pub fn leave(context: &Context) -> Result<Printed> {
    owner::run(context, Intent::Leave, OwnerOptions::default()).map(|()| Printed::nothing())
}
