//! Requests to an ACP agent, and all that it sends while one is open.

use std::collections::VecDeque;

use agent_client_protocol_schema::v1::{
    AGENT_METHOD_NAMES, CLIENT_METHOD_NAMES, CancelNotification, ContentBlock, ContentChunk, Error,
    JsonRpcMessage, Notification, Request, RequestId, RequestPermissionRequest, RequestPermissionResponse,
    Response, SessionId, SessionNotification, SessionUpdate, ToolCallId, ToolCallUpdate,
};
use ccl_agent_hosts::Tool;
use ccl_agent_hosts::lines::write_line;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::permission::{self, CallDetails};
use crate::process::Process;
use crate::transcript::{Record, Transcript};
use crate::{Fallible, cut};

const MAX_REPLY_BYTES: usize = 64 << 10;
const MAX_REMEMBERED_CALLS: usize = 64;
const MAX_TITLE_CHARS: usize = 200;

pub(super) struct Link {
    process: Process,
    last_id: i64,
    /// The latest tool calls, newest first. A permission request may give only the id of one of them.
    calls: VecDeque<(ToolCallId, CallDetails)>,
}

/// What a `session/prompt` request needs while it is open.
pub(super) struct PromptContext<'a> {
    pub session: &'a SessionId,
    pub permitted: &'a [Tool],
    pub stop: &'a CancellationToken,
    pub log: &'a mut Transcript,
    pub reply: &'a mut String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum FromAgent {
    Request(Request<Value>),
    Notification(Notification<Value>),
    Response(Response<Value>),
}

impl Link {
    pub fn new(process: Process) -> Self {
        Self { process, last_id: 0, calls: VecDeque::new() }
    }

    pub fn is_alive(&mut self) -> bool {
        self.process.is_alive()
    }

    /// Sends a request, and handles the agent's messages until it answers. The inner error is one that the
    /// agent answered with.
    pub async fn call<R: DeserializeOwned>(
        &mut self,
        method: &str,
        params: impl Serialize,
        mut prompting: Option<PromptContext<'_>>,
    ) -> Fallible<Result<R, Error>> {
        self.last_id += 1;
        let own_id = RequestId::Number(self.last_id);
        self.send(Request { id: own_id.clone(), method: method.into(), params: Some(params) }).await?;
        let mut cancel = prompting.as_ref().map(|it| (it.stop, CancelNotification::new(it.session.clone())));
        loop {
            let line = match &cancel {
                Some((stop, _)) => stop.run_until_cancelled(self.process.next_line()).await,
                None => Some(self.process.next_line().await),
            };
            let Some(line) = line else {
                let params = cancel.take().map(|(_, params)| params);
                self.send(Notification { method: AGENT_METHOD_NAMES.session_cancel.into(), params }).await?;
                continue;
            };
            let Some(line) = line? else { return Err(self.process.exit_report().await) };
            match FromAgent::deserialize(ccl_wire::parse(&line).unwrap_or_default()) {
                Ok(FromAgent::Response(Response::Result { id, result })) if id == own_id => {
                    let unreadable = |error| format!("its answer to `{method}` is not ACP's: {error}");
                    return R::deserialize(result).map(Ok).map_err(unreadable);
                }
                Ok(FromAgent::Response(Response::Error { id, error })) if id == own_id => {
                    return Ok(Err(error));
                }
                Ok(FromAgent::Response(_)) => {}
                Ok(FromAgent::Request(request)) => self.answer(request, prompting.as_mut()).await?,
                Ok(FromAgent::Notification(Notification { params, .. })) => {
                    let notification = SessionNotification::deserialize(params.unwrap_or_default());
                    if let (Ok(notification), Some(prompting)) = (notification, &mut prompting) {
                        self.note(notification.update, prompting.reply);
                    }
                }
                // Some agents print a banner.
                Err(_) => tracing::debug!("the agent printed a line that is no message"),
            }
        }
    }

    fn note(&mut self, update: SessionUpdate, reply: &mut String) {
        match update {
            SessionUpdate::AgentMessageChunk(ContentChunk { content: ContentBlock::Text(text), .. })
                if reply.len() < MAX_REPLY_BYTES =>
            {
                reply.push_str(&text.text);
            }
            SessionUpdate::ToolCall(call) => {
                // What it writes before it uses a tool is its reasoning, and must not be spoken.
                reply.clear();
                // An id may be used again, and the new call has none of the old one's details.
                self.calls.retain(|(id, _)| *id != call.tool_call_id);
                self.update_call(call.into());
            }
            SessionUpdate::ToolCallUpdate(update) => {
                self.update_call(update);
            }
            _ => {}
        }
    }

    fn update_call(&mut self, update: ToolCallUpdate) -> &CallDetails {
        let position = self.calls.iter().position(|(id, _)| *id == update.tool_call_id);
        let earlier = position.and_then(|position| self.calls.remove(position));
        let (id, mut details) = earlier.unwrap_or((update.tool_call_id.clone(), CallDetails::default()));
        details.update(update);
        self.calls.push_front((id, details));
        self.calls.truncate(MAX_REMEMBERED_CALLS);
        &self.calls[0].1
    }

    async fn answer(
        &mut self,
        request: Request<Value>,
        prompting: Option<&mut PromptContext<'_>>,
    ) -> Fallible<()> {
        let Request { id, method, params } = request;
        let response = if *method != *CLIENT_METHOD_NAMES.session_request_permission {
            Response::Error { id, error: Error::method_not_found() }
        } else if let Ok(request) = RequestPermissionRequest::deserialize(params.unwrap_or_default()) {
            Response::Result { id, result: self.decide(request, prompting)? }
        } else {
            Response::Error { id, error: Error::invalid_params() }
        };
        self.send(response).await
    }

    fn decide(
        &mut self,
        request: RequestPermissionRequest,
        prompting: Option<&mut PromptContext<'_>>,
    ) -> Fallible<RequestPermissionResponse> {
        let Some(prompting) = prompting.filter(|it| !it.stop.is_cancelled()) else {
            return Ok(permission::answer(None));
        };
        let call = self.update_call(request.tool_call);
        let (option, allowed) = permission::choose(call, &request.options, prompting.permitted);
        let tool = cut(call.name(), MAX_TITLE_CHARS).to_owned();
        prompting.log.append(Record::Permission { tool, allowed })?;
        Ok(permission::answer(option))
    }

    async fn send(&mut self, message: impl Serialize) -> Fallible<()> {
        let json = serde_json::to_value(JsonRpcMessage::wrap(message));
        let json = json.map_err(|error| format!("a message for it cannot be written: {error}"))?;
        let stdin = self.process.stdin.as_mut().expect("it stays open");
        match write_line(stdin, &json).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.process.exit_report().await),
        }
    }
}
