//! An agent that speaks the Agent Client Protocol, version 1: one process and session for a game.

mod link;
mod permission;

use ccl_agent_hosts::rpc;
use ccl_store::GameId;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use self::link::{Link, PromptContext};
use crate::Fallible;
use crate::agent::McpServer;
use crate::process::Launch;
use crate::prompt::Turn;
use crate::transcript::{Record, Transcript};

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
    pub fn new(launch: Launch, model: &str, mcp: Option<McpServer>) -> Self {
        Self { launch, model: model.into(), mcp, session: None }
    }

    pub async fn prepare(&mut self) -> Fallible<()> {
        self.session = Some(self.connect().await?);
        Ok(())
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
            None => self.connect().await?,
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

    async fn connect(&self) -> Fallible<Session> {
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
            tracing::warn!("the agent refused the game's MCP server, so it needs one in its own settings");
            opened = link.call("session/new", new(Vec::new()), None).await?;
        }
        let opened = opened.map_err(refusal)?;
        let id = opened.get("sessionId").ok_or("it gave no session id")?.clone();
        if !self.model.is_empty() {
            let mut options = opened["configOptions"].as_array().into_iter().flatten();
            match options.find(|option| option["category"] == "model") {
                Some(option) => {
                    let choice = json!({"sessionId": id, "configId": option["id"], "value": self.model});
                    link.call("session/set_config_option", choice, None).await?.map_err(refusal)?;
                }
                None => tracing::warn!("the agent offers no choice of model, so `model` is ignored"),
            }
        }
        Ok(Session { link, id, game: None })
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
