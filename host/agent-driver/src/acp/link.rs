//! Requests to an ACP agent, and all that it sends while one is open.

use std::collections::VecDeque;

use ccl_agent_hosts::Tool;
use ccl_agent_hosts::rpc::{self, Message};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::permission;
use crate::process::Process;
use crate::transcript::{Record, Transcript};
use crate::{Fallible, cut};

const MAX_REPLY_BYTES: usize = 64 << 10;
const MAX_REMEMBERED_UPDATES: usize = 64;
const MAX_TITLE_CHARS: usize = 200;

pub(super) struct Link {
    process: Process,
    last_id: u64,
    /// The latest updates about tool calls. A permission request may give only the id of a call that they
    /// describe.
    tool_updates: VecDeque<Value>,
}

/// What a `session/prompt` request needs while it is open.
pub(super) struct PromptContext<'a> {
    pub session: &'a Value,
    pub permitted: &'a [Tool],
    pub stop: &'a CancellationToken,
    pub log: &'a mut Transcript,
    pub reply: &'a mut String,
}

impl Link {
    pub fn new(process: Process) -> Self {
        Self { process, last_id: 0, tool_updates: VecDeque::new() }
    }

    pub fn is_alive(&mut self) -> bool {
        self.process.is_alive()
    }

    /// Sends a request, and handles the agent's messages until it answers. The inner error is one that the
    /// agent answered with.
    pub async fn call(
        &mut self,
        method: &str,
        params: Value,
        mut prompting: Option<PromptContext<'_>>,
    ) -> Fallible<Result<Value, rpc::Error>> {
        self.last_id += 1;
        self.send(Message::request(self.last_id, method, params)).await?;
        let mut cancel = prompting.as_ref().map(|it| (it.stop, json!({ "sessionId": it.session })));
        loop {
            let line = match &cancel {
                Some((stop, _)) => stop.run_until_cancelled(self.process.next_line()).await,
                None => Some(self.process.next_line().await),
            };
            let Some(line) = line else {
                let params = cancel.take().map(|(_, params)| params).unwrap_or_default();
                self.send(Message::notification("session/cancel", params)).await?;
                continue;
            };
            let Some(line) = line? else { return Err(self.process.exit_report().await) };
            match (Message::parse(&line), &mut prompting) {
                (Ok(Message::Response { id, result }), _) if id == self.last_id => return Ok(result),
                (Ok(Message::Request { id, method, params }), prompting) => {
                    let result = match method.as_str() {
                        "session/request_permission" => Ok(self.decide(&params, prompting.as_mut())?),
                        _ => Err(rpc::Error::no_method()),
                    };
                    self.send(Message::Response { id, result }).await?;
                }
                (Ok(Message::Notification { mut params, .. }), Some(prompting)) => {
                    self.note(params.get_mut("update").map(Value::take).unwrap_or_default(), prompting.reply);
                }
                (Ok(_), _) => {}
                // Some agents print a banner.
                (Err(_), _) => tracing::debug!("the agent printed a line that is no message"),
            }
        }
    }

    fn note(&mut self, update: Value, reply: &mut String) {
        match update["sessionUpdate"].as_str() {
            Some("agent_message_chunk") if reply.len() < MAX_REPLY_BYTES => {
                reply.push_str(update["content"]["text"].as_str().unwrap_or_default());
            }
            Some(kind @ ("tool_call" | "tool_call_update")) => {
                // What it writes before it uses a tool is its reasoning, and must not be spoken.
                if kind == "tool_call" {
                    reply.clear();
                }
                if self.tool_updates.len() == MAX_REMEMBERED_UPDATES {
                    self.tool_updates.pop_front();
                }
                self.tool_updates.push_back(permission::merge_updates([&update]));
            }
            _ => {}
        }
    }

    fn decide(&self, params: &Value, prompting: Option<&mut PromptContext<'_>>) -> Fallible<Value> {
        let Some(prompting) = prompting.filter(|it| !it.stop.is_cancelled()) else {
            return Ok(permission::answer(None));
        };
        let asked = &params["toolCall"];
        let earlier = self.tool_updates.iter().filter(|update| update["toolCallId"] == asked["toolCallId"]);
        let call = permission::merge_updates(earlier.chain([asked]));
        let (option, allowed) = permission::choose(&call, &params["options"], prompting.permitted);
        let tool = cut(permission::name(&call), MAX_TITLE_CHARS).to_owned();
        prompting.log.append(Record::Permission { tool, allowed })?;
        Ok(permission::answer(option))
    }

    async fn send(&mut self, message: Message) -> Fallible<()> {
        let stdin = self.process.stdin.as_mut().expect("it stays open");
        match message.write(stdin).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.process.exit_report().await),
        }
    }
}
