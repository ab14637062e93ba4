//! Permission is given for the game's tools, and for nothing else.

use ccl_agent_hosts::Tool;
use serde_json::{Value, json};

use crate::agent::McpServer;

/// Merges the updates about one tool call. Later values replace earlier ones.
pub(super) fn merge_updates<'a>(updates: impl IntoIterator<Item = &'a Value>) -> Value {
    let mut call = json!({});
    for update in updates {
        for key in ["toolCallId", "name", "title", "kind", "rawInput"] {
            if !update[key].is_null() {
                call[key] = update[key].clone();
            }
        }
    }
    call
}

pub(super) fn name(call: &Value) -> &str {
    call["name"].as_str().or(call["title"].as_str()).unwrap_or_default()
}

/// Picks an option, and returns its id and whether it allows the call. It never picks `allow_always`, which
/// the agent would save.
pub(super) fn choose<'a>(call: &Value, options: &'a Value, permitted: &[Tool]) -> (Option<&'a Value>, bool) {
    let option = |kind: &str| options.as_array()?.iter().find(|it| it["kind"] == kind)?.get("optionId");
    let is_permitted = permitted.iter().any(|tool| is_call_of(call, &tool.name, &tool.schema));
    match option("allow_once") {
        Some(allow) if is_permitted => (Some(allow), true),
        _ => (option("reject_once").or_else(|| option("reject_always")), false),
    }
}

pub(super) fn answer(option: Option<&Value>) -> Value {
    let outcome =
        option.map_or(json!({"outcome": "cancelled"}), |id| json!({"outcome": "selected", "optionId": id}));
    json!({ "outcome": outcome })
}

/// Whether a call is really of this tool. A model can title a shell command as it likes, so the kind and
/// the input must fit as well.
fn is_call_of(call: &Value, tool: &str, schema: &Value) -> bool {
    let server = McpServer::NAME;
    // Each agent has its own way to write an MCP tool's name.
    let spellings = [
        tool.to_owned(),
        format!("mcp__{server}__{tool}"),
        format!("{server}_{tool}"),
        format!("{server}.{tool}"),
        format!("{server}/{tool}"),
        format!("Tool: {server}/{tool}"),
        format!("{tool} ({server} MCP Server)"),
    ];
    let input = &call["rawInput"];
    let is_wrapped = input["server"] == server && input["tool"] == tool;
    let fits = |key: &String| match is_wrapped {
        true => ["server", "tool", "arguments"].contains(&key.as_str()),
        false => schema["properties"].get(key).is_some(),
    };
    let input_fits = input.as_object().is_some_and(|fields| fields.keys().all(fits));
    let is_plausible = match call["kind"].as_str().unwrap_or("other") {
        "other" => input_fits || input.is_null(),
        "execute" | "read" | "fetch" => input_fits,
        _ => false,
    };
    is_plausible && spellings.iter().any(|spelling| spelling == name(call))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_call_of_the_tool_passes_for_one() {
        let wrapped = json!({"server": "clawclaw", "tool": "clawclaw_speak", "arguments": {"text": "hi"}});
        for (call, passes) in [
            (
                json!({"title": "mcp__clawclaw__clawclaw_speak", "kind": "other", "rawInput": {"text": "hi"}}),
                true,
            ),
            (json!({"title": "Speak", "name": "clawclaw_speak"}), true),
            (json!({"title": "Tool: clawclaw/clawclaw_speak", "kind": "execute", "rawInput": wrapped}), true),
            (json!({"title": "clawclaw_speak", "kind": "execute", "rawInput": {"command": "ls"}}), false),
            (json!({"title": "clawclaw_speak", "kind": "execute"}), false),
            (json!({"title": "clawclaw_speak", "name": "Bash"}), false),
            (json!({"title": "clawclaw_speak", "kind": "edit", "rawInput": {}}), false),
            (json!({"title": "clawclaw_speak; ls"}), false),
            (json!({"title": "mcp__other__clawclaw_speak"}), false),
            (json!({}), false),
        ] {
            assert_eq!(
                is_call_of(&call, "clawclaw_speak", &json!({"properties": {"text": {}}})),
                passes,
                "{call}"
            );
        }
    }
}
