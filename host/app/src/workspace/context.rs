//! What every use case starts from.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ccl_agent_hosts::Program;
use ccl_error::{AtPath, Result};
use ccl_game::Language;
use ccl_owner::OwnerClient;
use ccl_sandbox::{Compiler, Limits, Sandbox};

use super::Workspace;
use super::accounts::Account;
use super::config::{Config, LanguageChoice, Layers};

/// Internal. It keeps a driven agent's tools on its Owner's account, whichever is put in use later.
const ACCOUNT_VARIABLE: &str = "_CCL_ACCOUNT";

#[derive(Clone, Debug, Default)]
pub struct ContextOptions {
    /// In place of the environment's folder, or the usual one.
    pub workspace_dir: Option<PathBuf>,
    /// In place of the configured server.
    pub server: Option<String>,
    /// Whether a compiler may write to the terminal as it builds. Otherwise its words are in the result.
    pub shows_builds: bool,
}

/// Its parts are made on first use: reading events should not start Wasmtime, and a setting must be
/// changeable while the configuration is wrong.
#[derive(Clone)]
pub struct Context {
    pub workspace: Workspace,
    pub(crate) shows_builds: bool,
    server: Option<String>,
    account_id: Option<String>,
    config: OnceLock<Result<Config>>,
    sandbox: Arc<OnceLock<Result<Sandbox>>>,
}

impl Context {
    pub fn new(ContextOptions { workspace_dir, server, shows_builds }: ContextOptions) -> Result<Self> {
        Ok(Self {
            workspace: Workspace::locate(workspace_dir.as_deref())?,
            shows_builds,
            server,
            account_id: std::env::var(ACCOUNT_VARIABLE).ok(),
            config: OnceLock::new(),
            sandbox: Arc::default(),
        })
    }

    /// The same, kept on its present server, and on `account` if one is given, whatever is chosen later.
    pub(crate) fn pinned(&self, account: Option<&Account>) -> Result<Self> {
        let account_id = account.map(|account| account.id().to_owned()).or(self.account_id.clone());
        Ok(Self { server: Some(self.server()?.to_owned()), account_id, ..self.clone() })
    }

    /// The same, with the configuration to be read again.
    pub(crate) fn reloaded(&self) -> Self {
        Self { config: OnceLock::new(), sandbox: Arc::default(), ..self.clone() }
    }

    /// The same, with a sandbox of its own.
    pub(crate) fn with_limits(&self, limits: Limits) -> Result<Self> {
        let config = Ok(Config { limits, ..self.config()?.clone() }).into();
        Ok(Self { config, sandbox: Arc::default(), ..self.clone() })
    }

    pub(super) fn config_layers(&self) -> Result<Layers> {
        Layers::read(&self.workspace.config_file(), self.server.as_deref())
    }

    pub fn config(&self) -> Result<&Config> {
        self.config.get_or_init(|| self.config_layers()?.merged()).as_ref().map_err(Clone::clone)
    }

    /// The language in which a game's story is told.
    pub fn language(&self) -> Result<Language> {
        let is_chinese = match self.config()?.language {
            LanguageChoice::Auto => sys_locale::get_locale().is_some_and(|tag| tag.starts_with("zh")),
            LanguageChoice::En => false,
            LanguageChoice::Zh => true,
        };
        Ok(if is_chinese { Language::Chinese } else { Language::English })
    }

    /// `embedded`, or the lobby's URL, spelt in one way.
    pub fn server(&self) -> Result<&str> {
        Ok(self.config()?.server.trim_end_matches('/').trim_end_matches(ccl_wire::PREFIX))
    }

    /// The account in use. It makes none.
    pub fn existing_account(&self) -> Result<Option<Account>> {
        Account::in_use(&self.workspace, self.server()?, self.account_id.as_deref())
    }

    /// The running Owner of the account in use.
    pub(crate) fn owner(&self) -> Result<OwnerClient> {
        let owner = self.existing_account()?.map_or(Ok(None), |account| account.owner())?;
        owner.ok_or_else(OwnerClient::not_running)
    }

    /// How to run this executable on the same workspace, server and account.
    pub(crate) fn program(&self) -> Result<Program> {
        let path = std::env::current_exe().at(Path::new("ccl"))?;
        // An agent may start the child with none of this process's environment.
        let mut env = vec![
            ("CLAWCLAW_WORKSPACE_DIR".into(), self.workspace.root().display().to_string()),
            ("CLAWCLAW_SERVER".into(), self.server()?.into()),
        ];
        env.extend(self.account_id.clone().map(|id| (ACCOUNT_VARIABLE.into(), id)));
        Ok(Program { path, env })
    }

    pub(crate) fn sandbox(&self) -> Result<&Sandbox> {
        let sandbox = self.sandbox.get_or_init(|| {
            let config = self.config()?;
            // On Linux, `current_exe` names a deleted file once an update has replaced this one.
            let program =
                if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() };
            let program = program.at(Path::new("ccl"))?;
            let compiler = Compiler { program, arguments: vec!["_compile".into()] };
            Ok(Sandbox::new(config.limits, compiler, self.workspace.root().join(&config.cache_dir))?)
        });
        sandbox.as_ref().map_err(Clone::clone)
    }
}
