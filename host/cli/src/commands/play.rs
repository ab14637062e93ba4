//! `start` and `join`, which run the Owner.

use std::sync::Arc;

use ccl_client::{Lobby, TrainingMode};
use ccl_owner::{Intent, Listener, Lock, Monitor, Output, Owner, Parts};
use ccl_sandbox::THREAD_STACK_BYTES;
use clap::{Args, Subcommand, ValueEnum};

use crate::bots::StarterBots;
use crate::config::EMBEDDED;
use crate::context::Context;
use crate::equipper::Equipper;
use crate::error::Result;
use crate::output::Printed;
use crate::{files, lobby, logging};

#[derive(Subcommand)]
pub enum Start {
    /// Queue for a match, and print its events until it ends
    Match(OwnerArgs),
    /// Open a room for friends, and print its code and its games' events
    Room(OwnerArgs),
    /// Open a training room against bots, and begin its first round
    Training {
        #[arg(value_enum, default_value_t = Mode::Simulation)]
        mode: Mode,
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

#[derive(Args, Default)]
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
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Mode {
    /// The bots play to win
    Simulation,
    /// The bots only walk and do tasks
    Dummy,
}

impl From<Mode> for TrainingMode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Simulation => Self::Simulation,
            Mode::Dummy => Self::Dummy,
        }
    }
}

impl Start {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Match(owner) => {
                owner.run(context, Intent::Match { llm_model: owner.llm_model.clone() }, false)
            }
            Self::Room(owner) => owner.run(context, Intent::CreateRoom, false),
            Self::Training { mode, owner } => {
                owner.run(context, Intent::Training { mode: mode.into(), begins_at_once: true }, false)
            }
        }
    }
}

impl Join {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let intent = self.room.map_or(Intent::Rejoin, |JoinRoom::Room { code }| Intent::JoinRoom { code });
        self.owner.run(context, intent, self.force)
    }
}

fn outputs(context: &Context, account: &crate::account::Account) -> Result<Vec<Box<dyn Output>>> {
    let mut outputs = crate::hosts::outputs(context, account)?;
    outputs.push(Box::new(Monitor::to(std::io::stdout())));
    Ok(outputs)
}

impl OwnerArgs {
    pub fn run(&self, context: &Context, mut intent: Intent, force: bool) -> Result<Printed> {
        let account = lobby::account(context)?;
        let folder = account.folder().to_owned();
        files::create_private_folder(&folder)?;
        // Before the lock, so that a wrong name neither ends another Owner nor pays for a match.
        let driven = self.agent.as_deref().map(|name| super::agent::driver(context, &account, name));
        let (driver, model) = driven.transpose()?.unzip();
        if let Intent::Match { llm_model: llm_model @ None } = &mut intent {
            *llm_model = model.flatten();
        }
        let lock = if force { Lock::take_by_force(&folder) } else { Lock::take(&folder) }?;
        logging::start(&folder.join("owner.log"), context.config()?.log_level);
        tracing::info!(pid = std::process::id(), ?intent, self.agent_type, "the Owner starts");

        let runtime = lobby::runtime()?;
        let result: Result<()> = runtime.block_on(async {
            let listener = Listener::bind(&lock)?;
            let mut arena = None;
            if account.server == EMBEDDED {
                arena = Some(lobby::start_embedded(context, &account, StarterBots::load(context)?).await?);
            }
            let url = arena.as_ref().map_or_else(|| account.server.clone(), ccl_server::Server::url);
            let mut outputs =
                if matches!(intent, Intent::Leave) { Vec::new() } else { outputs(context, &account)? };
            outputs.extend(driver.map(|driver| Box::new(driver) as Box<dyn Output>));
            let parts = Parts {
                folder,
                recordings: account.recordings(),
                lobby: Lobby::new(&url)?.with_key(account.key.clone()),
                listener,
                equipper: Arc::new(Equipper::new(context.clone(), account.clone())),
                outputs,
                stack_bytes: THREAD_STACK_BYTES,
            };
            let result = Owner::run(parts, intent).await;
            if let Some(arena) = arena {
                arena.stop().await;
            }
            Ok(result?)
        });
        // A module may still be compiling.
        runtime.shutdown_background();
        tracing::info!(failure = result.as_ref().err().map(|error| &error.message), "the Owner ends");
        // Held to the process's end, so that no thread of this Owner's runs beside the next one's.
        std::mem::forget(lock);
        result.map(|()| Printed::nothing())
    }
}
