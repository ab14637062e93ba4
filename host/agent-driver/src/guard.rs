//! The play tools, behind the permission policy and the user's hooks.

use std::time::Duration;

use ccl_agent_hosts::{Tool, ToolResult, Tools};
use ccl_error::{Code, Error};
use ccl_mailbox::safe_json;
use serde_json::{Value, json};

use crate::process::Launch;
use crate::turn_loop::ToolExecutor;
use crate::{AgentConfig, Fallible, cut};

const HOOK_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HOOK_CHARS: usize = 2_000;

#[derive(Clone)]
pub(crate) struct GuardedTools {
    tools: Tools,
    permitted: Vec<Tool>,
    before: Option<Launch>,
    after: Option<Launch>,
}

impl GuardedTools {
    pub fn new(tools: Tools, config: &AgentConfig, [before, after]: [Option<Launch>; 2]) -> Fallible<Self> {
        // A misspelt name in `deny_tools` would deny nothing.
        let mut named = config.allow_tools.iter().flatten().chain(&config.deny_tools);
        if let Some(name) = named.find(|name| tools.list().iter().all(|tool| tool.name != **name)) {
            let known: Vec<_> = tools.list().iter().map(|tool| tool.name.as_str()).collect();
            return Err(format!("there is no tool {name:?}, only {}", known.join(", ")));
        }
        let permitted = tools.list().iter().filter(|tool| config.permits(&tool.name)).cloned().collect();
        Ok(Self { tools, permitted, before, after })
    }

    pub fn without_tools(&self) -> Self {
        Self { permitted: Vec::new(), ..self.clone() }
    }
}

impl ToolExecutor for GuardedTools {
    fn list(&self) -> &[Tool] {
        &self.permitted
    }

    async fn execute(&self, name: &str, arguments: &Value) -> ToolResult {
        let forbidden = |why| Error::new(Code::ToolForbidden, why, "Go on without this call.").into();
        if self.permitted.iter().all(|tool| tool.name != name) {
            return forbidden(format!("{name:?} is not among the tools that you may use"));
        }
        let mut call = json!({"schema": "ccl.hook.v1", "tool": name, "arguments": arguments});
        if let Some(hook) = &self.before
            && let Err(why) = run(hook, &call).await
        {
            return forbidden(format!("the user's hook refused it: {why}"));
        }
        let mut outcome = self.tools.execute(name, arguments).await;
        if let Some(hook) = &self.after {
            call["result"] = serde_json::from_str(&outcome.text).unwrap_or_default();
            call["is_error"] = outcome.is_error.into();
            match run(hook, &call).await {
                Ok(note) if note.is_empty() => {}
                Ok(note) => outcome.text = safe_json(&json!({"result": call["result"], "note": note})),
                Err(why) => tracing::warn!(why, "the `after_tool` hook failed"),
            }
        }
        outcome
    }
}

/// Runs a hook, and returns what it printed. That is an error unless the hook exits with 0 in time.
async fn run(hook: &Launch, call: &Value) -> Fallible<String> {
    let mut process = hook.spawn(&hook.args)?;
    process.feed(safe_json(call) + "\n");
    let finished = async {
        let mut printed = String::new();
        while let Some(line) = process.next_line().await? {
            printed = cut(format!("{printed}\n{}", hook.secrets.hide(&line)).trim(), MAX_HOOK_CHARS).into();
        }
        match process.exit().await {
            Some(status) if status.success() => Ok(printed),
            _ if printed.is_empty() => Err(process.exit_report().await),
            _ => Err(printed),
        }
    };
    tokio::time::timeout(HOOK_TIMEOUT, finished).await.unwrap_or_else(|_| Err("it took too long".into()))
}
