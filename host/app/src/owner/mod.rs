//! Running the Owner, which holds the account's seat until the game ends.

pub mod adapter;
pub mod agent;
pub mod detach;
mod loader;

use std::sync::Arc;

use ccl_agent_hosts::outputs;
use ccl_client::Lobby;
use ccl_error::{Error, Result};
pub use ccl_owner::Intent;
use ccl_owner::{Listener, Lock, Output, Owner, OwnerDeps};
use ccl_sandbox::THREAD_STACK_BYTES;
use ccl_server::Server;

use self::loader::ModuleLoader;
use crate::account::{self, lobby};
use crate::modules::bots::StarterBots;
use crate::workspace::accounts::Account;
use crate::workspace::config::EMBEDDED;
use crate::workspace::{Context, files, logging};

const CHANNELS_VARIABLE: &str = "CLAWCLAW_ENABLE_CLAUDE_CHANNELS";

#[derive(Default)]
pub struct OwnerOptions {
    /// Take over from an Owner that is still running.
    pub force: bool,
    /// The embedded arena's clock stops on the player's turns, and runs ahead once the player is dead.
    pub patient: bool,
    /// The agent's host, such as `claude` or `hermes`.
    pub agent_type: Option<String>,
    /// The name or alias of an agent for ccl to drive.
    pub agent: Option<String>,
    /// The output that tells the caller when the agent is needed.
    pub monitor: Option<Box<dyn Output>>,
}

/// Returns when the Owner ends. Its lock is held until the process ends too, so the caller must then exit.
pub fn run(context: &Context, mut intent: Intent, options: OwnerOptions) -> Result<()> {
    let account = account::in_use(context)?;
    if options.patient && account.server != EMBEDDED {
        let error = Error::usage("`--patient` needs the embedded arena, since other players do not wait");
        return Err(error.hint("Leave it out, or add `--server embedded`."));
    }
    let folder = account.folder();
    files::create_private_folder(folder)?;
    // Before the lock, so that a wrong name neither ends another Owner nor pays for a match.
    let driven = options.agent.as_deref().map(|name| agent::driver(context, &account, name));
    let (driver, model) = driven.transpose()?.unzip();
    if let Intent::Match { llm_model: llm_model @ None } = &mut intent {
        *llm_model = model.flatten();
    }
    let lock = if options.force { Lock::take_by_force(folder) } else { Lock::take(folder) }?;
    logging::start(&folder.join("owner.log"), context.config()?.log_level);
    tracing::info!(pid = std::process::id(), ?intent, options.agent_type, "the Owner starts");

    let agent_has_floor = driver.as_ref().is_some_and(|driver| driver.takes_part_in_meetings());
    let loader = ModuleLoader::new(context.clone(), account.clone(), agent_has_floor);
    let mut outputs = Vec::from_iter(options.monitor);
    outputs.extend(driver.map(|driver| Box::new(driver) as Box<dyn Output>));
    let runtime = lobby::runtime()?;
    let result = runtime.block_on(play(context, &account, &lock, intent, options.patient, loader, outputs));
    // A module may still be compiling.
    runtime.shutdown_background();
    tracing::info!(failure = result.as_ref().err().map(|error| &error.message), "the Owner ends");
    // No thread of this Owner's may run beside the next one's.
    std::mem::forget(lock);
    result
}

async fn play(
    context: &Context,
    account: &Account,
    lock: &Lock,
    intent: Intent,
    patient: bool,
    loader: ModuleLoader,
    own_outputs: Vec<Box<dyn Output>>,
) -> Result<()> {
    let listener = Listener::bind(lock)?;
    let mut arena = None;
    if account.server == EMBEDDED {
        arena = Some(
            lobby::start_embedded(context, account, Arc::new(StarterBots::load(context)?), patient).await?,
        );
    }
    let url = arena.as_ref().map_or_else(|| account.server.clone(), Server::url);
    let mut outputs =
        if matches!(intent, Intent::Leave) { Vec::new() } else { host_outputs(context, account)? };
    outputs.extend(own_outputs);
    let lobby = Lobby::new(&url)?.with_key(account.key.clone());
    crate::play::inspector::start(account, lobby.clone()).await?;
    let deps = OwnerDeps {
        folder: account.folder().to_owned(),
        recordings: account.recordings(),
        lobby,
        listener,
        module_source: Arc::new(loader),
        outputs,
        stack_bytes: THREAD_STACK_BYTES,
    };
    let result = Owner::run(deps, intent).await;
    if let Some(arena) = arena {
        arena.stop().await;
    }
    result
}

/// Those that the configuration and the environment add for an agent's host.
fn host_outputs(context: &Context, account: &Account) -> Result<Vec<Box<dyn Output>>> {
    let (config, store, workspace) = (context.config()?, account.store()?, context.workspace.root());
    let wants_channel = std::env::var_os(CHANNELS_VARIABLE).is_some_and(|value| value == "1");
    let channel = wants_channel.then(|| outputs::channel(&store, workspace)).transpose()?;
    let outputs = [channel, config.desktop.output(&store, workspace)?, config.openclaw.output(&store)?];
    Ok(outputs.into_iter().flatten().collect())
}
