//! Claude Code or Codex as a command: one process for a turn, which resumes the game's session.

use serde_json::{Value, json};

use crate::agent::McpServer;
use crate::process::Launch;
use crate::prompt::Turn;
use crate::transcript::Transcript;
use crate::{AgentConfig, Fallible};

pub(crate) struct Cli {
    launch: Launch,
    is_codex: bool,
    /// The command's options that are the same in each turn.
    options: Vec<String>,
}

impl Cli {
    pub fn new(
        name: &str,
        config: &AgentConfig,
        launch: Launch,
        mcp: Option<McpServer>,
        has_own_folder: bool,
    ) -> Self {
        let is_codex = match config.format.as_str() {
            "" => name == "codex" || launch.program.file_stem().is_some_and(|stem| stem == "codex"),
            format => format == "codex",
        };
        let mut options = match is_codex {
            true => codex_options(mcp, has_own_folder),
            false => claude_options(mcp),
        };
        if !config.model.is_empty() {
            options.extend(["--model".into(), config.model.clone()]);
        }
        options.extend(launch.args.clone());
        Self { launch, is_codex, options }
    }

    pub async fn turn(&self, turn: &Turn, log: &mut Transcript) -> Fallible<String> {
        let reply = self.run(turn, log).await;
        if reply.is_err() {
            // The session may have caused the failure, so the next turn starts a new one.
            log.set_session(None)?;
        }
        reply
    }

    async fn run(&self, turn: &Turn, log: &mut Transcript) -> Fallible<String> {
        let message = turn.message(log.session.is_none());
        // A command line on Windows is short, and cannot hold a line break.
        let (head, resume, input) = match (self.is_codex, cfg!(windows)) {
            (true, _) => (vec!["exec"], "resume", message),
            (false, true) => (vec!["-p"], "--resume", message),
            (false, false) => (
                vec!["-p", &turn.text, "--append-system-prompt", &turn.instructions],
                "--resume",
                String::new(),
            ),
        };
        let resumed = log.session.iter().flat_map(|id| [resume, id]);
        let words = head.into_iter().chain(self.options.iter().map(String::as_str)).chain(resumed);
        let mut process = self.launch.spawn(&words.map(String::from).collect::<Vec<_>>())?;
        process.feed(input);

        let (mut reply, mut error_message) = (String::new(), None);
        while let Some(line) = process.next_line().await? {
            let line = ccl_wire::parse(&line).unwrap_or_default();
            let text = |pointer| line.pointer(pointer).and_then(Value::as_str);
            // An id that begins with `-` would be read as an option.
            if let Some(id) = text("/session_id").or(text("/thread_id")).filter(|id| !id.starts_with('-')) {
                log.set_session(Some(id))?;
            }
            match text("/type").unwrap_or_default() {
                "assistant" => {
                    let blocks = line["message"]["content"].as_array().into_iter().flatten();
                    reply = blocks.filter_map(|block| block["text"].as_str()).collect();
                }
                "item.completed" if text("/item/type") == Some("agent_message") => {
                    reply = text("/item/text").unwrap_or_default().into();
                }
                // Codex also says this when it is about to try again.
                "error" => error_message = text("/message").map(String::from),
                "turn.failed" => return Err(failed(text("/error/message"))),
                "result" if line["is_error"] == true => {
                    return Err(failed(text("/result").or(text("/subtype"))));
                }
                "result" | "turn.completed" => {
                    // It saves its session as it exits.
                    process.exit().await;
                    return Ok(text("/result").filter(|it| !it.is_empty()).map_or(reply, Into::into));
                }
                _ => {}
            }
        }
        Err(if error_message.is_some() {
            failed(error_message.as_deref())
        } else {
            process.exit_report().await
        })
    }
}

fn failed(why: Option<&str>) -> String {
    format!("it failed: {}", why.unwrap_or("no reason was given"))
}

/// Nobody is there to approve a call, so the game's tools are approved by name, and no others.
fn claude_options(mcp: Option<McpServer>) -> Vec<String> {
    let mut options = Vec::new();
    if let Some(mcp) = mcp {
        let server = mcp.entry();
        let names: Vec<_> =
            mcp.permitted.iter().map(|it| format!("mcp__{}__{}", McpServer::NAME, it.name)).collect();
        options.extend(["--mcp-config".into(), json!({"mcpServers": {McpServer::NAME: server}}).to_string()]);
        options.extend(["--strict-mcp-config".into(), "--allowedTools".into(), names.join(",")]);
    }
    options.extend(["--output-format", "stream-json", "--verbose"].map(String::from));
    options
}

fn codex_options(mcp: Option<McpServer>, has_own_folder: bool) -> Vec<String> {
    let mut options = vec!["--json".to_owned()];
    // Codex wants a repository, so that its edits can be undone. This folder has nothing to lose.
    options.extend(has_own_folder.then(|| "--skip-git-repo-check".into()));
    if let Some(McpServer { program, permitted }) = mcp {
        let settings = [
            ("command", json!(program.path.to_string_lossy())),
            ("args", json!(McpServer::ARGS)),
            ("enabled_tools", permitted.into_iter().map(|tool| tool.name).collect()),
            ("default_tools_approval_mode", json!("approve")),
        ];
        let env = program.env.into_iter().map(|(name, value)| (format!("env.{name}"), json!(value)));
        // These values read the same as TOML and as JSON.
        for (key, value) in settings.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(env) {
            options.extend(["-c".into(), format!("mcp_servers.{}.{key}={value}", McpServer::NAME)]);
        }
    }
    options
}
