//! What some ACP agents need at their start, before they will use the game's MCP server.

use serde_json::json;

use crate::agent::McpServer;
use crate::process::Launch;

const GEMINI_TRUST_VARIABLE: &str = "GEMINI_CLI_TRUST_WORKSPACE";

/// Gemini CLI starts no MCP server in a folder that it does not trust. Call this only for the folder that
/// ccl made: a trusted folder's own settings can run commands.
pub(super) fn trust_folder(launch: &mut Launch) {
    // The user's own value wins, from the environment or from `env`, which comes later in the list.
    if std::env::var_os(GEMINI_TRUST_VARIABLE).is_none() {
        launch.env.insert(0, (GEMINI_TRUST_VARIABLE.into(), "true".into()));
    }
}

/// Copilot ignores the servers of `session/new`, and takes them on its command line.
pub(super) fn copilot_options(mcp: &McpServer) -> Vec<String> {
    let mut server = mcp.entry();
    server["type"] = "local".into();
    server["tools"] = mcp.permitted.iter().map(|tool| tool.name.as_str()).collect();
    let config = json!({"mcpServers": {McpServer::NAME: server}});
    let approvals = mcp.permitted.iter().map(|it| format!("--allow-tool={}({})", McpServer::NAME, it.name));
    ["--additional-mcp-config".into(), config.to_string()].into_iter().chain(approvals).collect()
}
