//! Reading a chat completion, streamed as server-sent events or sent whole.

use std::collections::BTreeMap;

use futures_util::TryStreamExt;
use reqwest::Response;
use serde_json::Value;

use super::body::{data_lines, is_event_stream, parse_json, text_of};
use super::endpoint::RequestError;
use crate::transcript::{Call, Usage};
use crate::turn_loop::Completion;

#[derive(Default)]
struct PartialCompletion {
    text: String,
    reasoning: Option<String>,
    calls: Vec<Call>,
    /// For each `index` that the server has given, the position of its newest call.
    positions: BTreeMap<Option<u64>, usize>,
    finish_reason: Option<String>,
    usage: Option<Usage>,
}

/// A reply that breaks off is asked for again. None of its calls has been run by then.
pub(super) async fn read(response: Response) -> Result<Completion, RequestError> {
    let mut partial = PartialCompletion::default();
    if !is_event_stream(&response) {
        let whole = without_error(parse_json(&text_of(response).await?)?)?;
        if !whole["choices"][0]["message"].is_object() {
            return Err(RequestError::Permanent(
                "its reply has no `choices`: check `endpoint` and `format`".into(),
            ));
        }
        partial.add(&whole, "message");
        return Ok(partial.finish());
    }
    let mut lines = data_lines(response);
    while let Some(line) = lines.try_next().await? {
        if line == "[DONE]" {
            return Ok(partial.finish());
        }
        partial.add(&without_error(parse_json(&line)?)?, "delta");
    }
    if partial.finish_reason.is_some() {
        Ok(partial.finish())
    } else {
        Err(RequestError::transient("its reply broke off"))
    }
}

fn without_error(json: Value) -> Result<Value, RequestError> {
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
        if let Some(reasoning) = choice[key]["reasoning_content"].as_str() {
            self.reasoning.get_or_insert_default().push_str(reasoning);
        }
        for delta in choice[key]["tool_calls"].as_array().into_iter().flatten() {
            self.add_to_call(delta);
        }
        self.finish_reason = choice["finish_reason"].as_str().map(Into::into).or(self.finish_reason.take());
        if let Some((input_tokens, output_tokens)) =
            usage["prompt_tokens"].as_u64().zip(usage["completion_tokens"].as_u64())
        {
            self.usage = Some(Usage { input_tokens, output_tokens, estimated: false });
        }
    }

    fn add_to_call(&mut self, delta: &Value) {
        let index = delta["index"].as_u64();
        let [id, name] = [&delta["id"], &delta["function"]["name"]].map(|it| it.as_str().unwrap_or_default());
        // Gemini gives every call the same index, or none. A piece with no name never begins a second call.
        let is_continued = |call: &Call| match (name, id) {
            ("", _) => true,
            (_, "") => index.is_some(),
            (_, id) => call.id.is_empty() || call.id == id,
        };
        if !self.positions.get(&index).is_some_and(|&position| is_continued(&self.calls[position])) {
            self.positions.insert(index, self.calls.len());
            self.calls.push(Call::default());
        }
        let call = &mut self.calls[self.positions[&index]];
        for (field, given) in [(&mut call.id, id), (&mut call.name, name)] {
            if field.is_empty() {
                field.push_str(given);
            }
        }
        match &delta["function"]["arguments"] {
            Value::Null => {}
            Value::String(text) => call.arguments.push_str(text),
            object => call.arguments = object.to_string(),
        }
        if !delta["extra_content"].is_null() {
            call.extra_content = delta["extra_content"].clone();
        }
    }

    fn finish(self) -> Completion {
        let is_cut_short = self.finish_reason.as_deref() == Some("length");
        let Self { text, calls, reasoning, usage, .. } = self;
        Completion { text, calls, reasoning, is_cut_short, usage }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn calls_are_told_apart_by_index_and_by_id() {
        let (two, one) = (&["a{1}", "b{2}"][..], &["a{1}"][..]);
        for (pieces, expected) in [
            (json!([[0, "x", "a", "{"], [1, "y", "b", "{"], [0, null, null, "1}"], [1, "", "", "2}"]]), two),
            (json!([[0, "x", "a", "{1}"], [0, "y", "b", "{"], [0, null, null, "2}"]]), two),
            (json!([[null, "x", "a", "{"], [null, null, null, "1}"], [null, "y", "b", "{2}"]]), two),
            (json!([[null, null, "a", "{1}"], [null, null, "b", "{2}"]]), two),
            (json!([[0, "x", "a", "{"], [0, "x", "a", "1"], [0, "y", null, "}"]]), one),
        ] {
            let mut partial = PartialCompletion::default();
            for it in pieces.as_array().unwrap() {
                let function = json!({"name": it[2], "arguments": it[3]});
                partial.add_to_call(&json!({"index": it[0], "id": it[1], "function": function}));
            }
            let calls = Vec::from_iter(partial.calls.into_iter().map(|call| call.name + &call.arguments));
            assert_eq!(calls, expected, "{pieces}");
        }
    }
}
