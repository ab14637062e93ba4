//! The model client for OpenAI-compatible chat completions.

use serde_json::{Value, json};

use super::endpoint::Reply;
use super::{Endpoint, stream};
use crate::diagnosis;
use crate::transcript::{Call, Message, Usage};
use crate::turn_loop::{Completion, ModelClient, ModelError, Request};

const DEFAULT_MODEL: &str = "gpt-4o-mini";

pub(crate) struct OpenAi {
    endpoint: Endpoint,
    model: String,
}

impl OpenAi {
    pub fn new(endpoint: Endpoint, model: &str) -> Self {
        Self { endpoint, model: if model.is_empty() { DEFAULT_MODEL } else { model }.into() }
    }
}

impl ModelClient for OpenAi {
    async fn complete(&mut self, request: &Request<'_>) -> Result<Completion, ModelError> {
        let mut body = json!({
            "model": self.model,
            "messages": messages(request),
            "stream": true,
            "stream_options": {"include_usage": true},
        });
        if !request.tools.is_empty() {
            let tools = request.tools.iter().map(|tool| {
                let function =
                    json!({"name": tool.name, "description": tool.description, "parameters": tool.schema});
                json!({"type": "function", "function": function})
            });
            body["tools"] = tools.collect();
        }
        let mut completion = self.endpoint.post(body, stream::read).await.map_err(|cause| {
            let is_overflow = diagnosis::is_overflow(&cause);
            ModelError { cause, is_overflow }
        })?;
        // Without this, a key that a proxy put in the reply could be spoken in the game.
        for call in &mut completion.calls {
            call.arguments = self.endpoint.secrets.hide(&call.arguments);
        }
        Ok(completion)
    }
}

impl Reply for Completion {
    fn usage(&self) -> Option<Usage> {
        self.usage
    }
}

fn messages(request: &Request) -> Vec<Value> {
    let mut wire = vec![json!({"role": "system", "content": request.instructions})];
    for message in &request.messages {
        match (message, wire.last_mut().filter(|last| last["role"] == "user")) {
            // Many chat templates refuse two user messages in a row, so they are joined.
            (Message::User { text }, Some(last)) => {
                last["content"] =
                    format!("{}\n\n{text}", last["content"].as_str().unwrap_or_default()).into();
            }
            (Message::User { text }, None) => wire.push(json!({"role": "user", "content": text})),
            (Message::Assistant { text, calls, .. }, _) if text.is_empty() && calls.is_empty() => {}
            (Message::Assistant { text, calls, reasoning }, _) => {
                let mut reply = json!({"role": "assistant", "content": (!text.is_empty()).then_some(text)});
                if !calls.is_empty() {
                    reply["tool_calls"] = calls.iter().map(call).collect();
                }
                // Servers need it only in a conversation with tools, and some refuse it in any other.
                if reasoning.is_some() && !request.tools.is_empty() {
                    reply["reasoning_content"] = json!(reasoning);
                }
                wire.push(reply);
            }
            (Message::Tool { call, text }, _) => {
                wire.push(json!({"role": "tool", "tool_call_id": call, "content": text}));
            }
        }
    }
    wire
}

/// Servers parse the arguments of earlier calls, and would refuse every request after a malformed one.
fn call(call: &Call) -> Value {
    let is_valid = serde_json::from_str::<Value>(&call.arguments).is_ok_and(|it| it.is_object());
    let arguments = if is_valid { &call.arguments } else { "{}" };
    let function = json!({"name": call.name, "arguments": arguments});
    let mut wire = json!({"id": call.id, "type": "function", "function": function});
    if !call.extra_content.is_null() {
        wire["extra_content"] = call.extra_content.clone();
    }
    wire
}
