//! An agent that speaks the Agent Client Protocol, version 1: one process and session for a game.

mod launch;
mod link;
mod permission;

use agent_client_protocol_schema::ProtocolVersion;
use agent_client_protocol_schema::v1::{
    self as acp, AGENT_METHOD_NAMES as METHODS, EnvVariable, ErrorCode, Implementation, InitializeRequest,
    InitializeResponse, McpServerStdio, NewSessionRequest, NewSessionResponse, PromptRequest,
    SessionConfigOptionCategory, SessionId, SetSessionConfigOptionRequest,
};
use ccl_error::Code;
use ccl_store::GameId;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use self::link::{Link, PromptContext};
use crate::agent::{McpServer, Warning};
use crate::process::Launch;
use crate::prompt::Turn;
use crate::transcript::{Record, Transcript};
use crate::{AgentConfig, Fallible};

const PROTOCOL_VERSION: ProtocolVersion = ProtocolVersion::V1;
/// Gemini CLI has only this way to choose a model, which never became part of the protocol.
const SET_MODEL_METHOD: &str = "session/set_model";

pub(crate) struct Acp {
    launch: Launch,
    model: String,
    mcp: Option<McpServer>,
    /// The session is taken out during a turn, so that a turn that is dropped or fails ends the process.
    session: Option<Session>,
}

struct Session {
    link: Link,
    id: SessionId,
    /// The session's game, or `None` until its first prompt.
    game: Option<GameId>,
}

#[derive(Deserialize)]
struct OpenedSession {
    #[serde(flatten)]
    session: NewSessionResponse,
    /// Given by an agent that takes [`SET_MODEL_METHOD`].
    models: Option<IgnoredAny>,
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
            let params = PromptRequest::new(session.id.clone(), vec![text.into()]);
            let permitted = self.mcp.as_ref().map_or(&[][..], |mcp| &mcp.permitted);
            let prompting = PromptContext { session: &session.id, permitted, stop, log, reply: &mut reply };
            // The reason is only recorded, so one that the protocol does not list is no failure.
            let ended: Value =
                session.link.call(METHODS.session_prompt, params, Some(prompting)).await?.map_err(refusal)?;
            log.append(Record::Stop { reason: ended["stopReason"].as_str().unwrap_or_default().into() })?;
        }
        self.session = Some(session);
        Ok(reply)
    }

    async fn connect(&self) -> Fallible<(Session, Vec<Warning>)> {
        let mut warnings = Vec::new();
        let mut link = Link::new(self.launch.spawn(&self.launch.args)?);
        let client = Implementation::new("ccl", env!("CARGO_PKG_VERSION"));
        let hello = InitializeRequest::new(PROTOCOL_VERSION).client_info(client);
        let InitializeResponse { protocol_version, .. } =
            link.call(METHODS.initialize, hello, None).await?.map_err(refusal)?;
        if protocol_version != PROTOCOL_VERSION {
            return Err(format!(
                "it speaks version {protocol_version} of ACP, and ccl speaks {PROTOCOL_VERSION}"
            ));
        }
        let without_servers = NewSessionRequest::new(&self.launch.cwd);
        let with_servers = without_servers.clone().mcp_servers(self.mcp.iter().map(server).collect());
        let mut opened = link.call::<OpenedSession>(METHODS.session_new, with_servers, None).await?;
        // OpenClaw refuses MCP servers here, and gets the tools from its gateway.
        if self.mcp.is_some() && opened.as_ref().is_err_and(|error| error.code != ErrorCode::AuthRequired) {
            let cause = "it refused the game's MCP server, so it needs one in its own settings";
            warnings.push(Warning { code: Code::AgentSettings, cause });
            opened = link.call(METHODS.session_new, without_servers, None).await?;
        }
        let opened = opened.map_err(refusal)?;
        if !self.model.is_empty() {
            warnings.extend(self.set_model(&mut link, &opened).await?);
        }
        Ok((Session { link, id: opened.session.session_id, game: None }, warnings))
    }

    async fn set_model(&self, link: &mut Link, opened: &OpenedSession) -> Fallible<Option<Warning>> {
        let (session, model) = (opened.session.session_id.clone(), self.model.as_str());
        let mut options = opened.session.config_options.iter().flatten();
        let option = options.find(|option| option.category == Some(SessionConfigOptionCategory::Model));
        let answer: Result<IgnoredAny, _> = if let Some(option) = option {
            let choice = SetSessionConfigOptionRequest::new(session, option.id.clone(), model);
            link.call(METHODS.session_set_config_option, choice, None).await?
        } else if opened.models.is_some() {
            link.call(SET_MODEL_METHOD, json!({"sessionId": session, "modelId": model}), None).await?
        } else {
            let cause = "it offers no choice of model, so `model` has no effect";
            return Ok(Some(Warning { code: Code::AgentModel, cause }));
        };
        answer.map(|_| None).map_err(|error| format!("it refused the model {model:?}: {}", refusal(error)))
    }
}

fn server(mcp: &McpServer) -> acp::McpServer {
    let env = mcp.program.env.iter().map(|(name, value)| EnvVariable::new(name, value)).collect();
    let server = McpServerStdio::new(McpServer::NAME, &mcp.program.path);
    acp::McpServer::Stdio(server.args(McpServer::ARGS.map(Into::into).into()).env(env))
}

fn refusal(acp::Error { code, message, data, .. }: acp::Error) -> String {
    // The message is often only "Internal error", with the cause in the data.
    let details = data.map(|data| format!(" {data}")).unwrap_or_default();
    match code {
        ErrorCode::AuthRequired => format!("log in with the agent's own command first: {message}"),
        code => format!("it answered with error {}: {message}{details}", i32::from(code)),
    }
}
