//! Reading a chat completion, streamed as server-sent events or sent whole.

use std::collections::BTreeMap;

use ccl_agent_hosts::rpc::Lines;
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;

use super::endpoint::{Trouble, body_of, text_of};
use crate::transcript::{Call, Usage};
use crate::turn_loop::Completion;

#[derive(Default)]
struct Pieces {
    text: String,
    calls: BTreeMap<u64, Call>,
    finish_reason: Option<String>,
    usage: Option<Usage>,
}

/// A reply that breaks off is asked for again. None of its calls has been run by then.
pub(super) async fn read(response: Response) -> Result<Completion, Trouble> {
    let mut pieces = Pieces::default();
    let kind = response.headers().get(CONTENT_TYPE);
    if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
        let whole = parse(&text_of(response).await?)?;
        if !whole["choices"][0]["message"].is_object() {
            return Err(Trouble::Lasting("its reply has no `choices`: check `endpoint` and `format`".into()));
        }
        pieces.add(&whole, "message");
        return Ok(pieces.joined());
    }
    let mut lines = Lines::new(body_of(response));
    while let Some(line) = lines.next_line().await.map_err(Trouble::passing)? {
        match line.strip_prefix("data:").map(str::trim) {
            Some("[DONE]") => return Ok(pieces.joined()),
            Some("") | None => {}
            Some(data) => pieces.add(&parse(data)?, "delta"),
        }
    }
    if pieces.finish_reason.is_some() {
        Ok(pieces.joined())
    } else {
        Err(Trouble::passing("its reply broke off"))
    }
}

fn parse(text: &str) -> Result<Value, Trouble> {
    let json: Value = ccl_wire::parse(text).map_err(|_| Trouble::passing("its reply is not whole JSON"))?;
    match &json["error"] {
        Value::Null => Ok(json),
        error => {
            Err(Trouble::passing(format!("its server failed: {}", error.get("message").unwrap_or(error))))
        }
    }
}

impl Pieces {
    fn add(&mut self, chunk: &Value, key: &str) {
        let (choice, usage) = (&chunk["choices"][0], &chunk["usage"]);
        self.text.push_str(choice[key]["content"].as_str().unwrap_or_default());
        for piece in choice[key]["tool_calls"].as_array().into_iter().flatten() {
            // Without an index, each piece is a whole call.
            let call = self.calls.entry(piece["index"].as_u64().unwrap_or(self.calls.len() as u64));
            let call = call.or_default();
            for (field, given) in [(&mut call.id, &piece["id"]), (&mut call.name, &piece["function"]["name"])]
            {
                if field.is_empty() {
                    field.push_str(given.as_str().unwrap_or_default());
                }
            }
            match &piece["function"]["arguments"] {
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

    fn joined(self) -> Completion {
        let is_cut_short = self.finish_reason.as_deref() == Some("length");
        Completion {
            text: self.text,
            calls: self.calls.into_values().collect(),
            is_cut_short,
            usage: self.usage,
        }
    }
}
