//! Builds an agent from its settings, and runs its turns.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ccl_agent_hosts::{Program, Tool};
use ccl_error::Code;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::acp::Acp;
use crate::cli::Cli;
use crate::guard::GuardedTools;
use crate::http::{Endpoint, OpenAi, Toolless};
use crate::process::Launch;
use crate::prompt::Turn;
use crate::replies::SeatReplies;
use crate::secret::Secrets;
use crate::transcript::{Message, Transcript};
use crate::turn_loop::{Limits, ToolExecutor, TurnLoop};
use crate::{DriverDeps, Fallible, Kind};

pub(crate) enum Agent {
    Acp(Box<Acp>),
    Cli(Cli),
    Loop(Box<TurnLoop<OpenAi, GuardedTools>>),
    Toolless(Box<Toolless>),
}

/// How a child agent gets the play tools, and which of them it may use.
pub(crate) struct McpServer {
    pub program: Program,
    pub permitted: Vec<Tool>,
}

/// Something that the user should know, though the agent can play.
pub(crate) struct Warning {
    pub code: Code,
    pub cause: &'static str,
}

impl McpServer {
    pub const NAME: &str = "clawclaw";
    pub const ARGS: [&str; 3] = ["mcp", "--tools", "turn"];

    /// The server as an entry of `mcpServers`, which the settings of most agents have.
    pub fn entry(&self) -> Value {
        let env: Value = self.program.env.iter().cloned().collect();
        json!({"command": self.program.path.to_string_lossy(), "args": Self::ARGS, "env": env})
    }
}

impl Agent {
    /// Builds the agent without starting anything. It checks all that it can, so that a mistake shows
    /// before a match is paid for.
    pub fn new(
        deps: &DriverDeps,
        secrets: &Secrets,
        replies: Option<Arc<SeatReplies>>,
    ) -> Fallible<(Self, GuardedTools)> {
        let DriverDeps { name, config, tools, .. } = deps;
        let kind = config.kind.ok_or("it needs a `type`: acp, cli or http")?;
        let (cwd, has_own_folder) = folder(deps)?;
        let launch = |command: &str, args: &[String]| {
            let path = expand_home(command.as_ref());
            let program = which::which_in(&path, std::env::var_os("PATH"), &deps.workspace)
                .map_err(|_| format!("the command {command:?} is not installed, or not on the PATH"))?;
            let env = config.env.iter().map(|(name, value)| (name.clone(), value.expose().to_owned()));
            let env = tools.program().env.iter().cloned().chain(env).collect();
            Ok::<_, String>(Launch {
                program,
                args: args.into(),
                env,
                cwd: cwd.clone(),
                secrets: secrets.clone(),
            })
        };
        let hook =
            |words: &[String]| words.split_first().map(|(command, args)| launch(command, args)).transpose();
        let guarded = GuardedTools::new(
            tools.clone(),
            config,
            [hook(&config.before_tool)?, hook(&config.after_tool)?],
        )?;

        let is_loop = kind == Kind::Http && !config.has_server_side_conversation();
        if config.budget_tokens > 0 && !is_loop {
            return Err("`budget_tokens` needs the `openai` format: ccl cannot count another agent's".into());
        }
        let has_hooks = !config.before_tool.is_empty() || !config.after_tool.is_empty();
        if has_hooks && kind != Kind::Http && config.has_tools() {
            return Err(
                "hooks need an agent whose tools ccl runs: `type = \"http\"`, or `tools = false`".into()
            );
        }
        if kind != Kind::Http && !config.extra_body.is_empty() {
            return Err("`extra_body` needs an `endpoint`".into());
        }
        if kind != Kind::Http && config.command.is_empty() {
            return Err("it needs a `command`".into());
        }
        let mcp = (config.has_tools())
            .then(|| McpServer { program: tools.program().clone(), permitted: guarded.list().into() });
        let agent = match kind {
            Kind::Acp => {
                let launch = launch(&config.command, &config.args)?;
                Self::Acp(Acp::new(name, config, launch, mcp, has_own_folder).into())
            }
            Kind::Cli => {
                Self::Cli(Cli::new(name, config, launch(&config.command, &config.args)?, mcp, has_own_folder))
            }
            Kind::Http if is_loop => {
                let model = OpenAi::new(Endpoint::new(config, secrets, replies)?, &config.model);
                let tools = if config.has_tools() { guarded.clone() } else { guarded.without_tools() };
                Self::Loop(TurnLoop { model, tools, limits: Limits::of(config) }.into())
            }
            Kind::Http => {
                let cwd = (!has_own_folder).then_some(cwd.as_path());
                Self::Toolless(Toolless::new(Endpoint::new(config, secrets, replies)?, config, cwd).into())
            }
        };
        Ok((agent, guarded))
    }

    /// Does the slow start-up work before the game needs the agent.
    pub async fn prepare(&mut self) -> Fallible<Vec<Warning>> {
        match self {
            Self::Acp(agent) => agent.prepare().await,
            _ => Ok(Vec::new()),
        }
    }

    /// Runs one turn, and returns the agent's reply. It ends soon after `stop`, and dropping it ends what
    /// it started.
    pub async fn turn(
        &mut self,
        turn: &Turn,
        log: &mut Transcript,
        stop: &CancellationToken,
    ) -> Fallible<String> {
        log.begin_turn(&turn.text)?;
        let reply = match self {
            Self::Loop(agent) => return agent.turn(turn, log, stop).await,
            Self::Acp(agent) => Some(agent.turn(turn, log, stop).await),
            Self::Cli(agent) => stop.run_until_cancelled(agent.turn(turn, log)).await,
            Self::Toolless(agent) => stop.run_until_cancelled(agent.turn(turn, log)).await,
        };
        let text = reply.transpose()?.unwrap_or_default();
        log.add_message(Message::Assistant { text: text.clone(), calls: Vec::new(), reasoning: None })?;
        Ok(text)
    }
}

/// The working directory, and whether it is an empty one that ccl made for the agent.
fn folder(deps: &DriverDeps) -> Fallible<(PathBuf, bool)> {
    let is_own = deps.config.cwd.as_os_str().is_empty();
    let path = if is_own {
        deps.agent_folders.join(&deps.name)
    } else {
        deps.workspace.join(expand_home(&deps.config.cwd))
    };
    // A NanoClaw server is told of a folder on its own machine.
    let is_remote = deps.config.format == "nanoclaw";
    let ready = if is_own { fs::create_dir_all(&path) } else { fs::read_dir(&path).map(drop) };
    match ready {
        Err(error) if !is_remote => Err(format!("its folder, {}, cannot be used: {error}", path.display())),
        _ => Ok((path, is_own)),
    }
}

/// A leading `~` is the user's home folder.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
