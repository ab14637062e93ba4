//! An agent that speaks the Agent Client Protocol, version 1: one process and session for a game.

mod launch;
mod link;
mod permission;

use ccl_agent_hosts::rpc;
use ccl_error::Code;
use ccl_store::GameId;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use self::link::{Link, PromptContext};
use crate::agent::{McpServer, Warning};
use crate::process::Launch;
use crate::prompt::Turn;
use crate::transcript::{Record, Transcript};
use crate::{AgentConfig, Fallible};

const PROTOCOL_VERSION: u64 = 1;
const AUTHENTICATION_REQUIRED: i64 = -32000;

pub(crate) struct Acp {
    launch: Launch,
    model: String,
    mcp: Option<McpServer>,
    /// The session is taken out during a turn, so that a turn that is dropped or fails ends the process.
    session: Option<Session>,
}

struct Session {
    link: Link,
    id: Value,
    /// The session's game, or `None` until its first prompt.
    game: Option<GameId>,
}

impl Acp {
    pub fn new(
        name: &str,
        config: &AgentConfig,
        mut launch: Launch,
        mcp: Option<McpServer>,
        has_own_folder: bool,
    ) -> Self {
        if has_own_folder {
            launch::trust_folder(&mut launch);
        }
        if launch.program.file_stem().is_some_and(|stem| stem == "copilot") || name == "copilot" {
            launch.args.extend(mcp.iter().flat_map(launch::copilot_options));
        }
        Self { launch, model: config.model.clone(), mcp, session: None }
    }

    pub async fn prepare(&mut self) -> Fallible<Vec<Warning>> {
        let (session, warnings) = self.connect().await?;
        self.session = Some(session);
        Ok(warnings)
    }

    pub async fn turn(
        &mut self,
        turn: &Turn,
        log: &mut Transcript,
        stop: &CancellationToken,
    ) -> Fallible<String> {
        self.session.take_if(|it| !it.link.is_alive() || it.game.is_some_and(|game| game != turn.game));
        let mut session = match self.session.take() {
            Some(session) => session,
            None => self.connect().await?.0,
        };
        let mut reply = String::new();
        if !stop.is_cancelled() {
            let text = turn.message(session.game.replace(turn.game).is_none());
            let params = json!({"sessionId": session.id, "prompt": [{"type": "text", "text": text}]});
            let permitted = self.mcp.as_ref().map_or(&[][..], |mcp| &mcp.permitted);
            let prompting = PromptContext { session: &session.id, permitted, stop, log, reply: &mut reply };
            let ended =
                session.link.call("session/prompt", params, Some(prompting)).await?.map_err(refusal)?;
            log.append(Record::Stop { reason: ended["stopReason"].as_str().unwrap_or_default().into() })?;
        }
        self.session = Some(session);
        Ok(reply)
    }

    async fn connect(&self) -> Fallible<(Session, Vec<Warning>)> {
        let mut warnings = Vec::new();
        let mut link = Link::new(self.launch.spawn(&self.launch.args)?);
        let client = json!({"name": "ccl", "version": env!("CARGO_PKG_VERSION")});
        let hello =
            json!({"protocolVersion": PROTOCOL_VERSION, "clientCapabilities": {}, "clientInfo": client});
        let mut initialized = link.call("initialize", hello, None).await?.map_err(refusal)?;
        let version = initialized["protocolVersion"].take();
        if version != PROTOCOL_VERSION {
            return Err(format!("it speaks version {version} of ACP, and ccl speaks {PROTOCOL_VERSION}"));
        }
        let new =
            |servers: Vec<Value>| json!({"cwd": self.launch.cwd.to_string_lossy(), "mcpServers": servers});
        let mut opened = link.call("session/new", new(self.mcp.iter().map(server).collect()), None).await?;
        // OpenClaw refuses MCP servers here, and gets the tools from its gateway.
        if self.mcp.is_some() && opened.as_ref().is_err_and(|error| error.code != AUTHENTICATION_REQUIRED) {
            let cause = "it refused the game's MCP server, so it needs one in its own settings";
            warnings.push(Warning { code: Code::AgentSettings, cause });
            opened = link.call("session/new", new(Vec::new()), None).await?;
        }
        let opened = opened.map_err(refusal)?;
        let id = opened.get("sessionId").ok_or("it gave no session id")?.clone();
        if !self.model.is_empty() {
            match self.model_request(&opened) {
                Some((method, params)) => {
                    let refused =
                        |error| format!("it refused the model {:?}: {}", self.model, refusal(error));
                    link.call(method, params, None).await?.map_err(refused)?;
                }
                None => {
                    let cause = "it offers no choice of model, so `model` has no effect";
                    warnings.push(Warning { code: Code::AgentModel, cause });
                }
            }
        }
        Ok((Session { link, id, game: None }, warnings))
    }

    /// The request that sets the model in the session that was opened, if the agent offers a choice.
    fn model_request(&self, opened: &Value) -> Option<(&'static str, Value)> {
        let session = &opened["sessionId"];
        let mut options = opened["configOptions"].as_array().into_iter().flatten();
        if let Some(option) = options.find(|option| option["category"] == "model") {
            let choice = json!({"sessionId": session, "configId": option["id"], "value": self.model});
            return Some(("session/set_config_option", choice));
        }
        // Gemini CLI has only this older way, which never became part of the protocol.
        let choice = json!({"sessionId": session, "modelId": self.model});
        opened["models"].is_object().then_some(("session/set_model", choice))
    }
}

fn server(mcp: &McpServer) -> Value {
    let env: Value =
        mcp.program.env.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
    json!({"name": McpServer::NAME, "command": mcp.program.path.to_string_lossy(), "args": McpServer::ARGS, "env": env})
}

fn refusal(error: rpc::Error) -> String {
    match error.code {
        AUTHENTICATION_REQUIRED => format!("log in with the agent's own command first: {}", error.message),
        code => format!("it answered with error {code}: {}", error.message),
    }
}
