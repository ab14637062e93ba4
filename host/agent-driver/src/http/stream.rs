//! Reading a chat completion, streamed as server-sent events or sent whole.

use std::collections::BTreeMap;

use ccl_agent_hosts::rpc::Lines;
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;

use super::endpoint::{RequestError, body_of, text_of};
use crate::transcript::{Call, Usage};
use crate::turn_loop::Completion;

#[derive(Default)]
struct PartialCompletion {
    text: String,
    calls: BTreeMap<u64, Call>,
    finish_reason: Option<String>,
    usage: Option<Usage>,
}

/// A reply that breaks off is asked for again. None of its calls has been run by then.
pub(super) async fn read(response: Response) -> Result<Completion, RequestError> {
    let mut partial = PartialCompletion::default();
    let kind = response.headers().get(CONTENT_TYPE);
    if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
        let whole = parse(&text_of(response).await?)?;
        if !whole["choices"][0]["message"].is_object() {
            return Err(RequestError::Permanent(
                "its reply has no `choices`: check `endpoint` and `format`".into(),
            ));
        }
        partial.add(&whole, "message");
        return Ok(partial.finish());
    }
    let mut lines = Lines::new(body_of(response));
    while let Some(line) = lines.next_line().await.map_err(RequestError::transient)? {
        match line.strip_prefix("data:").map(str::trim) {
            Some("[DONE]") => return Ok(partial.finish()),
            Some("") | None => {}
            Some(data) => partial.add(&parse(data)?, "delta"),
        }
    }
    if partial.finish_reason.is_some() {
        Ok(partial.finish())
    } else {
        Err(RequestError::transient("its reply broke off"))
    }
}

fn parse(text: &str) -> Result<Value, RequestError> {
    let json: Value =
        ccl_wire::parse(text).map_err(|_| RequestError::transient("its reply is not whole JSON"))?;
    match &json["error"] {
        Value::Null => Ok(json),
        error => Err(RequestError::transient(format!(
            "its server failed: {}",
            error.get("message").unwrap_or(error)
        ))),
    }
}

impl PartialCompletion {
    fn add(&mut self, chunk: &Value, key: &str) {
        let (choice, usage) = (&chunk["choices"][0], &chunk["usage"]);
        self.text.push_str(choice[key]["content"].as_str().unwrap_or_default());
        for delta in choice[key]["tool_calls"].as_array().into_iter().flatten() {
            // Without an index, each piece is a whole call.
            let call = self.calls.entry(delta["index"].as_u64().unwrap_or(self.calls.len() as u64));
            let call = call.or_default();
            for (field, given) in [(&mut call.id, &delta["id"]), (&mut call.name, &delta["function"]["name"])]
            {
                if field.is_empty() {
                    field.push_str(given.as_str().unwrap_or_default());
                }
            }
            match &delta["function"]["arguments"] {
                Value::Null => {}
                Value::String(text) => call.arguments.push_str(text),
                object => call.arguments = object.to_string(),
            }
        }
        self.finish_reason = choice["finish_reason"].as_str().map(Into::into).or(self.finish_reason.take());
        if let Some((input_tokens, output_tokens)) =
            usage["prompt_tokens"].as_u64().zip(usage["completion_tokens"].as_u64())
        {
            self.usage = Some(Usage { input_tokens, output_tokens, estimated: false });
        }
    }

    fn finish(self) -> Completion {
        let is_cut_short = self.finish_reason.as_deref() == Some("length");
        Completion {
            text: self.text,
            calls: self.calls.into_values().collect(),
            is_cut_short,
            usage: self.usage,
        }
    }
}
