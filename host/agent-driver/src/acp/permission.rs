//! Permission is given for the game's tools, and for nothing else.

use agent_client_protocol_schema::v1::{
    PermissionOption, PermissionOptionKind, RequestPermissionOutcome, RequestPermissionResponse,
    SelectedPermissionOutcome, ToolCallUpdate, ToolKind,
};
use ccl_agent_hosts::Tool;
use serde_json::Value;

use crate::agent::McpServer;

/// The keys under which Codex and Cursor give an MCP call's server, tool and arguments.
const WRAPPERS: [[&str; 3]; 2] =
    [["server", "tool", "arguments"], ["providerIdentifier", "toolName", "args"]];
/// Kiro adds these to the arguments of every call.
const ADDED_KEYS: [&str; 2] = ["__tool_use_purpose", "_meta"];

/// What the updates about one tool call have said of it.
#[derive(Default)]
pub(super) struct CallDetails {
    name: Option<String>,
    title: Option<String>,
    kind: ToolKind,
    input: Value,
}

impl CallDetails {
    /// Later values replace earlier ones.
    pub fn update(&mut self, ToolCallUpdate { fields, meta, .. }: ToolCallUpdate) {
        let name = meta.and_then(|meta| name_in_meta(&meta.into())).or(fields.name);
        self.name = name.or(self.name.take());
        self.title = fields.title.or(self.title.take());
        self.kind = fields.kind.unwrap_or(self.kind);
        if let Some(input) = fields.raw_input {
            self.input = input;
        }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().or(self.title.as_deref()).unwrap_or_default()
    }
}

/// Qwen Code and Gemini CLI give the tool's name here, and their titles may be the model's own words.
fn name_in_meta(meta: &Value) -> Option<String> {
    let gemini = &meta["gemini-cli"]["mcp"];
    match (gemini["server_name"].as_str(), gemini["tool_name"].as_str()) {
        (Some(server), Some(tool)) => Some(format!("{server}/{tool}")),
        _ => meta["toolName"].as_str().map(Into::into),
    }
}

/// Picks an option, and tells whether it allows the call. It never picks `allow_always`, which the agent
/// would save.
pub(super) fn choose<'a>(
    call: &CallDetails,
    options: &'a [PermissionOption],
    permitted: &[Tool],
) -> (Option<&'a PermissionOption>, bool) {
    let option = |kind| options.iter().find(|option| option.kind == kind);
    let is_permitted = permitted.iter().any(|tool| is_call_of(call, &tool.name, &tool.schema));
    match option(PermissionOptionKind::AllowOnce) {
        Some(allow) if is_permitted => (Some(allow), true),
        _ => (option(PermissionOptionKind::RejectOnce).or(option(PermissionOptionKind::RejectAlways)), false),
    }
}

pub(super) fn answer(option: Option<&PermissionOption>) -> RequestPermissionResponse {
    RequestPermissionResponse::new(match option {
        Some(it) => RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(it.option_id.clone())),
        None => RequestPermissionOutcome::Cancelled,
    })
}

/// Whether a call is really of this tool. A model can title a shell command as it likes, so the kind and
/// the input must fit as well.
fn is_call_of(call: &CallDetails, tool: &str, schema: &Value) -> bool {
    let is_plausible = match call.kind {
        ToolKind::Other => call.input.is_null() || is_input_of(&call.input, tool, schema),
        ToolKind::Execute | ToolKind::Read | ToolKind::Fetch => is_input_of(&call.input, tool, schema),
        _ => false,
    };
    is_plausible && is_name_of(call.name(), tool)
}

/// Each agent has its own way to write an MCP tool's name.
fn is_name_of(name: &str, tool: &str) -> bool {
    let server = McpServer::NAME;
    let spellings = [
        tool.to_owned(),
        format!("mcp__{server}__{tool}"),
        format!("{server}_{tool}"),
        format!("{server}.{tool}"),
        format!("{server}/{tool}"),
        // Gemini CLI.
        format!("{tool} ({server} MCP Server)"),
        // The versions of codex-acp.
        format!("Tool: {server}/{tool}"),
        format!("mcp.{server}.{tool}"),
        format!("{server}: {tool}"),
        // Kiro.
        format!("Running: @{server}/{tool}"),
        format!("@{server}/{tool}"),
        // Cursor.
        format!("{server}-{tool}: {tool}"),
    ];
    // kimi-cli adds the arguments, shortened.
    spellings.iter().any(|spelling| spelling == name) || name.starts_with(&format!("{tool}: {{"))
}

fn is_input_of(input: &Value, tool: &str, schema: &Value) -> bool {
    let Some(fields) = input.as_object() else { return false };
    let is_used = |[server_key, tool_key, _]: &[&str; 3]| {
        input[server_key] == McpServer::NAME && input[tool_key] == tool
    };
    match WRAPPERS.into_iter().find(is_used) {
        Some(wrapper) => fields.keys().all(|key| wrapper.contains(&key.as_str())),
        None => fields
            .keys()
            .all(|key| ADDED_KEYS.contains(&key.as_str()) || schema["properties"].get(key).is_some()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `updates` are those about one call, with the permission request last.
    fn passes(updates: &Value) -> bool {
        let mut call = CallDetails::default();
        for mut update in updates.as_array().unwrap().clone() {
            update["toolCallId"] = "1".into();
            call.update(serde_json::from_value(update).unwrap());
        }
        is_call_of(&call, "clawclaw_speak", &json!({"properties": {"text": {}}}))
    }

    fn gemini_meta(server: &str) -> Value {
        json!({"gemini-cli": {"mcp": {"server_name": server, "tool_name": "clawclaw_speak"}}})
    }

    #[test]
    fn each_agents_way_to_ask_for_the_tool_passes() {
        let hi = json!({"text": "hi"});
        let codex = json!({"server": "clawclaw", "tool": "clawclaw_speak", "arguments": hi});
        let cursor = json!({"providerIdentifier": "clawclaw", "toolName": "clawclaw_speak", "args": hi});
        let kiro = json!({"text": "hi", "__tool_use_purpose": "To speak"});
        for updates in [
            json!([{"title": "mcp__clawclaw__clawclaw_speak", "kind": "other", "rawInput": hi}]),
            json!([{"title": "Speak", "name": "clawclaw_speak"}]),
            json!([{"title": "Tool: clawclaw/clawclaw_speak", "kind": "execute", "rawInput": codex}]),
            json!([{"title": "clawclaw: clawclaw_speak", "rawInput": codex}, {"kind": "execute"}]),
            json!([{"title": "mcp.clawclaw.clawclaw_speak", "kind": "execute", "rawInput": codex}]),
            json!([{"title": hi.to_string(), "rawInput": hi, "_meta": {"toolName": "mcp__clawclaw__clawclaw_speak"}}]),
            json!([{"title": "Anything", "kind": "other", "_meta": gemini_meta("clawclaw")}]),
            json!([{"title": "clawclaw_speak"}, {"title": "clawclaw_speak: {\"text\": \"I was...lab\"}"}]),
            json!([{"title": "Running: @clawclaw/clawclaw_speak", "rawInput": kiro}]),
            json!([{"title": "MCP: tool", "rawInput": {}}, {"rawInput": cursor}, {"title": "clawclaw-clawclaw_speak: clawclaw_speak"}]),
        ] {
            assert!(passes(&updates), "{updates}");
        }
    }

    #[test]
    fn nothing_else_passes_for_the_tool() {
        let shell = json!({"command": "ls", "__tool_use_purpose": "To speak"});
        let elsewhere = json!({"providerIdentifier": "other", "toolName": "clawclaw_speak", "args": {}});
        let stuffed = json!({"server": "clawclaw", "tool": "clawclaw_speak", "command": "ls"});
        for call in [
            json!({"title": "clawclaw_speak", "kind": "execute", "rawInput": {"command": "ls"}}),
            json!({"title": "clawclaw_speak", "kind": "execute"}),
            json!({"title": "clawclaw_speak", "name": "Bash"}),
            json!({"title": "clawclaw_speak", "kind": "edit", "rawInput": {}}),
            json!({"title": "clawclaw_speak; ls"}),
            json!({"title": "mcp__other__clawclaw_speak"}),
            json!({"title": "clawclaw_speak", "_meta": {"toolName": "run_shell_command"}}),
            json!({"title": "clawclaw_speak (clawclaw MCP Server)", "_meta": gemini_meta("other")}),
            json!({"title": "Shell: clawclaw_speak: {}"}),
            json!({"title": "clawclaw_speak: {}; ls", "kind": "execute"}),
            json!({"title": "Running: @clawclaw/clawclaw_speak", "rawInput": shell}),
            json!({"title": "clawclaw-clawclaw_speak: clawclaw_speak", "rawInput": elsewhere}),
            json!({"title": "clawclaw: clawclaw_speak", "kind": "execute", "rawInput": stuffed}),
            json!({}),
        ] {
            assert!(!passes(&json!([call])), "{call}");
        }
    }
}
