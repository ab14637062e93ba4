//! Tools, as an agent sees and calls them.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ccl_error::{Code, Error, Result};
use ccl_mailbox::safe_json;
use serde_json::{Value, json};

/// The MCP tool that blocks until the game needs the agent.
pub const WAIT_TOOL: &str = "clawclaw_wait";
/// Only `behavior start` with `wait` takes more than a few seconds.
const CALL_TIMEOUT: Duration = Duration::from_secs(300);

/// Runs the named tool with its arguments. It blocks.
type Call = dyn Fn(&str, &Value) -> Result<Value> + Send + Sync;

/// How to run `ccl` on this workspace and server, for an Owner or for a child agent's MCP server.
#[derive(Clone, Debug)]
pub struct Program {
    /// The executable's absolute path.
    pub path: PathBuf,
    pub env: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Tool {
    /// The tool's name, such as `clawclaw_behavior_start`.
    pub name: String,
    pub description: String,
    /// The JSON schema of its arguments, which are an object.
    pub schema: Value,
    pub effect: Effect,
}

/// What a call can do. A host decides by it whether to ask its user first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It changes nothing.
    ReadOnly,
    /// It plays, or changes something that can be changed back.
    Ordinary,
    /// It spends a stake, or gives up a seat.
    Destructive,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolResult {
    /// One JSON value, in which no player's text can pass for anything else.
    pub text: String,
    /// Whether the call failed. The text is then `{"error":{"code","message","hint"}}`.
    pub is_error: bool,
}

#[derive(Clone)]
pub struct Tools {
    tools: Vec<Tool>,
    program: Program,
    call: Arc<Call>,
}

impl Tools {
    pub fn new(tools: Vec<Tool>, program: Program, call: Arc<Call>) -> Self {
        Self { tools, program, call }
    }

    pub fn list(&self) -> &[Tool] {
        &self.tools
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Runs a tool. An unknown tool or a wrong argument gives a result too. If this future is dropped, the
    /// call still runs to its end.
    pub async fn execute(&self, name: &str, arguments: &Value) -> ToolResult {
        let (call, name, arguments) = (self.call.clone(), name.to_owned(), arguments.clone());
        let running = tokio::task::spawn_blocking(move || call(&name, &arguments));
        match tokio::time::timeout(CALL_TIMEOUT, running).await {
            Ok(Ok(Ok(value))) => ToolResult::json(&value),
            Ok(Ok(Err(error))) => error.into(),
            Ok(Err(panic)) => tool_failed(panic).into(),
            Err(elapsed) => tool_failed(elapsed).into(),
        }
    }
}

impl ToolResult {
    pub fn json(value: &Value) -> Self {
        Self { text: safe_json(value), is_error: false }
    }
}

impl From<Error> for ToolResult {
    fn from(error: Error) -> Self {
        Self { text: safe_json(&json!({ "error": error })), is_error: true }
    }
}

pub fn tool_failed(cause: impl Display) -> Error {
    Error::new(Code::ToolFailed, format!("ccl gave no answer: {cause}"), "Try again, or run `ccl doctor`.")
}
