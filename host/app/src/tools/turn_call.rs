//! A call of one of the turn's tools, for a seat that has no Owner to run it.

use ccl_agent_hosts::{Tool, tool_failed};
use ccl_error::Result;
use ccl_game::{Action, Request};
use serde_json::Value;

use super::table::{Cancel, Module, Text, Vote};
use super::{NoArguments, read};
use crate::play::act::{aside_request, speech_request};
use crate::play::behavior::{CancelLayer, StartBehavior};

pub(crate) enum TurnCall {
    Brief,
    Peek,
    Map,
    /// With the name of its command.
    Act(&'static str, Request),
    List,
    Info(String),
    Start(StartBehavior),
    Status,
    Cancel(Option<CancelLayer>),
}

impl TurnCall {
    pub fn read(tool: &Tool, given: &Value) -> Result<Self> {
        let bare = |call| read(tool, given).map(|NoArguments {}| call);
        let text = || read(tool, given).map(|Text { text }| text);
        match tool.name.as_str() {
            "clawclaw_brief" => bare(Self::Brief),
            "clawclaw_peek" => bare(Self::Peek),
            "clawclaw_map" => bare(Self::Map),
            "clawclaw_speak" => Ok(Self::Act("speak", speech_request(&text()?)?)),
            "clawclaw_aside" => Ok(Self::Act("aside", aside_request(&text()?)?)),
            "clawclaw_vote" => {
                read(tool, given).map(|Vote { seat }| Self::Act("vote", Action::Vote { seat: seat.0 }.into()))
            }
            "clawclaw_behavior_list" => bare(Self::List),
            "clawclaw_behavior_info" => read(tool, given).map(|Module { id }| Self::Info(id)),
            "clawclaw_behavior_start" => read(tool, given).map(Self::Start),
            "clawclaw_behavior_status" => bare(Self::Status),
            "clawclaw_behavior_cancel" => read(tool, given).map(|Cancel { layer }| Self::Cancel(layer)),
            other => Err(tool_failed(format!("{other} needs a live game"))),
        }
    }
}
