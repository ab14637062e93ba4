//! `agent check`: a real Owner and arena in a temporary workspace, so that no account or game is touched.

use std::sync::Arc;
use std::thread;

use ccl_agent_driver::{CheckReport, Driver};
use ccl_client::Lobby;
use ccl_error::{AtPath, Code, Error, Result};
use ccl_owner::{Intent, Listener, LoadTime, LoadedModules, Lock, ModuleSource, Output, Owner, OwnerDeps};
use ccl_runtime::Policy;
use ccl_sandbox::{Limits, THREAD_STACK_BYTES};
use serde_json::json;

use super::{driver_deps, meeting};
use crate::account::{self, lobby};
use crate::modules::lineup::runtime_options;
use crate::play::game;
use crate::workspace::accounts::Account;
use crate::workspace::config::EMBEDDED;
use crate::workspace::{Context, ContextOptions};

/// Nobody walks in this game, so no module need be compiled.
struct NoModules;

impl ModuleSource for NoModules {
    fn load_modules(&self, _: LoadTime) -> Result<LoadedModules> {
        let limits = Limits::default();
        Ok(LoadedModules {
            modules: Vec::new(),
            policy: Policy { fallback: None, ..Policy::default() },
            options: runtime_options(&limits, 0),
            limits: json!(limits),
            problems: Vec::new(),
        })
    }
}

/// Has the agent of this name or alias make one speech and one vote. The error names what is wrong.
pub fn check(context: &Context, word: &str) -> Result<CheckReport> {
    let folder = tempfile::Builder::new().prefix("ccl-check-").tempdir().at(&std::env::temp_dir())?;
    let (workspace_dir, server) = (Some(folder.path().into()), Some(EMBEDDED.into()));
    let temporary = Context::new(ContextOptions { workspace_dir, server, ..ContextOptions::default() })?;
    let account = account::in_use(&temporary)?;
    let (output, result) = Driver::new(driver_deps(context, word, &temporary, &account)?)?.into_check();

    let quitter = thread::spawn(move || {
        let result = result.recv().ok()?;
        Some(game::quit(&temporary).and(result))
    });
    let lock = Lock::take(account.folder())?;
    let runtime = lobby::runtime()?;
    let played = runtime.block_on(play(&account, &lock, output));
    runtime.shutdown_background();
    // The quitter waits for the lock to be free.
    drop(lock);
    played?;
    let stopped = || Error::new(Code::AgentFailed, "the check was stopped", "Run the command again.");
    quitter.join().ok().flatten().ok_or_else(stopped)?
}

async fn play(account: &Account, lock: &Lock, output: Box<dyn Output>) -> Result<()> {
    let listener = Listener::bind(lock)?;
    let arena = meeting::start_arena(account).await?;
    let deps = OwnerDeps {
        folder: account.folder().to_owned(),
        recordings: account.recordings(),
        lobby: Lobby::new(&arena.url())?.with_key(account.key.clone()),
        listener,
        module_source: Arc::new(NoModules),
        outputs: vec![output],
        stack_bytes: THREAD_STACK_BYTES,
    };
    let result = Owner::run(deps, Intent::Match { llm_model: None }).await;
    arena.stop().await;
    result
}
