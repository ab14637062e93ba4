//! The `dify` and `nanoclaw` formats, whose servers keep the conversation and call no tools.

use std::path::Path;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::body::text_of;
use super::endpoint::RequestError;
use super::{Endpoint, dify};
use crate::prompt::Turn;
use crate::transcript::Transcript;
use crate::{AgentConfig, Fallible};

const DEFAULT_SENDER: &str = "ccl";

pub(crate) struct Toolless {
    endpoint: Endpoint,
    is_dify: bool,
    /// The fields that are the same in each request.
    fixed: Value,
}

impl Toolless {
    pub fn new(endpoint: Endpoint, config: &AgentConfig, cwd: Option<&Path>) -> Self {
        let is_dify = config.format == "dify";
        let fixed = if is_dify {
            let user = if config.sender.is_empty() { DEFAULT_SENDER } else { &config.sender };
            json!({"inputs": {}, "response_mode": "streaming", "user": user})
        } else {
            let cwd = cwd.and_then(Path::to_str).unwrap_or_default();
            let AgentConfig { group_jid, sender, context_mode, .. } = config;
            let fields = [
                ("group_jid", &**group_jid),
                ("sender", sender),
                ("context_mode", context_mode),
                ("cwd", cwd),
            ];
            fields.into_iter().filter(|(_, value)| !value.is_empty()).collect()
        };
        Self { endpoint, is_dify, fixed }
    }

    pub async fn turn(&mut self, turn: &Turn, log: &mut Transcript) -> Fallible<String> {
        if self.is_dify { self.ask_dify(turn, log).await } else { self.ask_nanoclaw(turn, log).await }
    }

    async fn ask_dify(&mut self, turn: &Turn, log: &mut Transcript) -> Fallible<String> {
        let mut body = self.fixed.clone();
        body["query"] = turn.message(log.session.is_none()).into();
        body["conversation_id"] = log.session.clone().unwrap_or_default().into();
        let reply = self.endpoint.post(body, dify::read).await;
        // After a failure the id is cleared, since the conversation may have caused it.
        let id = reply.as_ref().ok().and_then(|reply| reply.conversation_id.as_deref());
        log.set_session(id.filter(|id| !id.is_empty()))?;
        Ok(reply?.answer)
    }

    async fn ask_nanoclaw(&mut self, turn: &Turn, log: &mut Transcript) -> Fallible<String> {
        if log.session.is_none() {
            // Other accounts number their games in the same way.
            let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
            log.set_session(Some(&format!("clawclaw-{}-{nanos:x}", turn.game)))?;
        }
        let mut body = self.fixed.clone();
        body["conversation_id"] = json!(log.session);
        body["message"] = json!(turn.text);
        body["system_prompt"] = json!(turn.instructions);
        let conversation_id = &log.session;
        let read = async |response| {
            let answer = nanoclaw_answer(text_of(response).await?)?;
            Ok(dify::Reply { answer, conversation_id: conversation_id.clone() })
        };
        let reply = self.endpoint.post(body, read).await?;
        // A kept reply is of the conversation that an earlier run began.
        log.set_session(reply.conversation_id.as_deref())?;
        Ok(reply.answer)
    }
}

fn nanoclaw_answer(text: String) -> Result<String, RequestError> {
    let Ok(Value::Object(fields)) = ccl_wire::parse(&text) else { return Ok(text) };
    // An object without `reply` is the server's own data, and must not be spoken.
    let reply = fields.get("reply").and_then(Value::as_str).map(Into::into);
    reply.ok_or_else(|| RequestError::Permanent("its reply has no `reply`".into()))
}
