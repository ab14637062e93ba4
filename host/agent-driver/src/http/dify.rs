//! Reading the reply of a Dify app. It is asked to stream, because Agent apps refuse anything else.

use futures_util::TryStreamExt;
use reqwest::Response;
use serde::{Deserialize, Serialize};

use super::body::{data_lines, is_event_stream, parse_json, text_of};
use super::endpoint::{self, RequestError};
use crate::transcript::Usage;

#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    pub answer: String,
    pub conversation_id: Option<String>,
}

impl endpoint::Reply for Reply {
    fn usage(&self) -> Option<Usage> {
        None
    }
}

pub(super) async fn read(response: Response) -> Result<Reply, RequestError> {
    if is_event_stream(&response) {
        return read_events(response).await;
    }
    let json = ccl_wire::parse(&text_of(response).await?).unwrap_or_default();
    let no_answer =
        || RequestError::Permanent("its reply has no `answer`: check `endpoint` and `format`".into());
    let answer = json["answer"].as_str().ok_or_else(no_answer)?;
    Ok(Reply { answer: answer.into(), conversation_id: json["conversation_id"].as_str().map(Into::into) })
}

async fn read_events(response: Response) -> Result<Reply, RequestError> {
    let (mut message, mut agent_message, mut conversation_id) = (None::<String>, String::new(), None);
    let mut lines = data_lines(response);
    while let Some(line) = lines.try_next().await? {
        let event = parse_json(&line)?;
        let text = |key: &str| event[key].as_str().unwrap_or_default();
        conversation_id = event["conversation_id"].as_str().map(String::from).or(conversation_id);
        match text("event") {
            "message" => message.get_or_insert_default().push_str(text("answer")),
            "agent_message" => agent_message.push_str(text("answer")),
            // What an agent writes before it uses a tool is its reasoning, and must not be spoken.
            "agent_thought" if !text("tool").is_empty() => agent_message.clear(),
            // The app's moderation has put this in place of the answer.
            "message_replace" => message = Some(text("answer").into()),
            "message_end" => return Ok(Reply { answer: message.unwrap_or(agent_message), conversation_id }),
            "error" => {
                return Err(RequestError::Permanent(format!("its server failed: {}", text("message"))));
            }
            _ => {}
        }
    }
    Err(RequestError::transient("its reply broke off"))
}
