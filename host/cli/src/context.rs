//! What every command starts from.

use std::sync::{Arc, OnceLock};

use ccl_owner::Remote;
use ccl_sandbox::{Compiler, Sandbox};

use crate::account::Account;

use crate::cli::Globals;
use crate::config::{Config, Layers};
use crate::error::{CliError, Result};
use crate::workspace::Workspace;

/// Its parts are made on first use: a command that reads events should not start Wasmtime, and
/// `config set` must work while the config is wrong.
#[derive(Clone)]
pub struct Context {
    pub globals: Globals,
    pub workspace: Workspace,
    config: OnceLock<Result<Config>>,
    sandbox: Arc<OnceLock<Result<Sandbox>>>,
}

impl Context {
    pub fn new(globals: Globals) -> Result<Self> {
        let workspace = Workspace::locate(globals.workspace_dir.as_deref())?;
        Ok(Self { globals, workspace, config: OnceLock::new(), sandbox: Arc::default() })
    }

    pub fn config_layers(&self) -> Result<Layers> {
        Layers::read(&self.workspace.config_file(), &self.globals)
    }

    pub fn config(&self) -> Result<&Config> {
        self.config.get_or_init(|| self.config_layers()?.merged()).as_ref().map_err(Clone::clone)
    }

    /// The same, with a sandbox of its own.
    pub fn with_limits(&self, limits: ccl_sandbox::Limits) -> Result<Self> {
        let config = Ok(Config { limits, ..self.config()?.clone() }).into();
        Ok(Self { config, sandbox: Arc::default(), ..self.clone() })
    }

    /// `embedded`, or the lobby's URL, spelt in one way.
    pub fn server(&self) -> Result<&str> {
        Ok(self.config()?.server.trim_end_matches('/').trim_end_matches(ccl_client::wire::PREFIX))
    }

    /// Unlike [`crate::lobby::account`], it makes none.
    pub fn existing_account(&self) -> Result<Option<Account>> {
        Account::in_use(&self.workspace, self.server()?)
    }

    /// The running Owner of the account in use.
    pub fn owner(&self) -> Result<Remote> {
        let owner = self.existing_account()?.map_or(Ok(None), |account| account.owner())?;
        Ok(owner.ok_or_else(Remote::not_running)?)
    }

    pub fn sandbox(&self) -> Result<&Sandbox> {
        let sandbox = self.sandbox.get_or_init(|| {
            let config = self.config()?;
            // On Linux, `current_exe` names a deleted file once an update has replaced this one.
            let program =
                if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() };
            let program = program.map_err(|error| CliError::io("ccl".as_ref(), &error))?;
            let compiler = Compiler { program, arguments: vec!["_compile".into()] };
            Ok(Sandbox::new(config.limits, compiler, self.workspace.root().join(&config.cache_dir))?)
        });
        sandbox.as_ref().map_err(Clone::clone)
    }
}
