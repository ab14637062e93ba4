//! One agent's settings, under RingClaw's names.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::secret::{self, Secret};

const DEFAULT_TIMEOUT_SECS: u32 = 120;
const DEFAULT_PAUSE_SECS: u32 = 15;
const DEFAULT_HISTORY_TURNS: u32 = 20;
/// With the instructions and one turn, this fits a context of 32,000 tokens.
const DEFAULT_COMPACT_TOKENS: u32 = 16_000;
const MAX_NAME_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Acp,
    Cli,
    Http,
}

/// Any key may be missing, since `config set` writes one at a time. Empty or 0 means the default.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct AgentConfig {
    #[serde(rename = "type")]
    pub kind: Option<Kind>,
    pub aliases: Vec<String>,
    pub model: String,
    pub(crate) system_prompt: String,
    /// A file, in place of the account's persona.
    pub persona: PathBuf,
    full_turns: Option<bool>,
    pub(crate) cwd: PathBuf,
    pub(crate) format: String,
    timeout: u32,
    pause_secs: Option<u32>,
    tools: Option<bool>,
    pub(crate) allow_tools: Option<Vec<String>>,
    pub(crate) deny_tools: Vec<String>,

    pub command: String,
    /// The command's arguments, which may hold a token.
    #[serde(deserialize_with = "secret::unquoted")]
    pub args: Vec<String>,
    #[serde(deserialize_with = "secret::unquoted")]
    pub(crate) env: BTreeMap<String, Secret>,
    pub(crate) allow_write: bool,

    pub(crate) endpoint: Secret,
    pub(crate) api_key: Secret,
    pub(crate) api_key_env: String,
    #[serde(deserialize_with = "secret::unquoted")]
    pub(crate) headers: BTreeMap<String, Secret>,
    /// Fields for the body of each request.
    pub(crate) extra_body: Map<String, Value>,
    pub(crate) sender: String,
    pub(crate) context_mode: String,
    pub(crate) group_jid: String,

    max_history: u32,
    compact_tokens: u32,
    pub(crate) budget_tokens: u64,
    pub(crate) before_tool: Vec<String>,
    pub(crate) after_tool: Vec<String>,

    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl AgentConfig {
    /// Checks an agent of ccl's own config, where an unknown key is a mistake. RingClaw's file may have
    /// more keys.
    pub fn check(&self, name: &str) -> Result<(), String> {
        check_name(name)?;
        self.unknown
            .keys()
            .next()
            .map_or(Ok(()), |key| Err(format!("`agents.{name}` has no setting `{key}`")))
    }

    /// Whether a setting's value must not be shown. `key` is dotted, from the top of the config.
    pub fn is_secret(key: &str) -> bool {
        let parts: Vec<_> = key.split('.').collect();
        matches!(parts[..], ["agents", _, "api_key" | "headers" | "env" | "args" | "endpoint", ..])
    }

    /// Whether a setting is text even when it looks like a number.
    pub fn is_text(key: &str) -> bool {
        let parts: Vec<_> = key.split('.').collect();
        matches!(
            parts[..],
            ["agents", _, "api_key" | "model" | "sender" | "group_jid"] | ["agents", _, "env" | "headers", _]
        )
    }

    /// The type as given, or as its endpoint implies.
    pub(crate) fn implied_kind(&self) -> Option<Kind> {
        self.kind.or((!self.endpoint.expose().is_empty()).then_some(Kind::Http))
    }

    /// Without tools, the agent's reply is its speech or its vote.
    pub(crate) fn has_tools(&self) -> bool {
        self.tools != Some(false) && !self.has_server_side_conversation()
    }

    pub(crate) fn has_server_side_conversation(&self) -> bool {
        ["dify", "nanoclaw"].contains(&self.format.as_str())
    }

    /// Whether `allow_tools` and `deny_tools` leave it this tool.
    pub(crate) fn permits(&self, tool: &str) -> bool {
        let is_among = |names: &Vec<String>| names.iter().any(|name| name == tool);
        self.allow_tools.as_ref().is_none_or(is_among) && !is_among(&self.deny_tools)
    }

    /// Whether the policy lets the agent speak or vote. If not, meetings are left to the Behaviors.
    pub fn takes_part_in_meetings(&self) -> bool {
        self.permits("clawclaw_speak") || self.permits("clawclaw_vote")
    }

    pub fn may_start_behaviors(&self) -> bool {
        self.has_tools() && self.permits("clawclaw_behavior_start")
    }

    /// Whether speaking and voting are all that it can do. It is then told only what bears on them.
    pub(crate) fn only_talks(&self) -> bool {
        let others = ["clawclaw_aside", "clawclaw_behavior_start", "clawclaw_behavior_cancel"];
        !self.has_tools() || !others.iter().any(|tool| self.permits(tool))
    }

    /// A program or a workflow may read any field of a turn, so only a model gets short ones by default.
    pub(crate) fn has_full_turns(&self) -> bool {
        let is_model = self.implied_kind() == Some(Kind::Http) && !self.has_server_side_conversation();
        self.full_turns.unwrap_or(!is_model)
    }

    /// The settings that bear on how it plays. They hold no key and no address, and are the same on any machine.
    pub fn manner(&self) -> Value {
        json!([
            [&self.model, &self.system_prompt, &self.format, &self.sender, &self.context_mode],
            [&self.deny_tools, &self.before_tool, &self.after_tool],
            [self.has_tools(), self.has_full_turns()],
            [self.max_history, self.compact_tokens],
            self.pause_secs,
            self.budget_tokens,
            self.allow_tools,
            self.extra_body,
        ])
    }

    pub(crate) fn turn_timeout(&self) -> Duration {
        Duration::from_secs(or_default(self.timeout, DEFAULT_TIMEOUT_SECS).into())
    }

    pub(crate) fn pause(&self) -> Duration {
        Duration::from_secs(self.pause_secs.unwrap_or(DEFAULT_PAUSE_SECS).into())
    }

    pub(crate) fn max_history_turns(&self) -> usize {
        or_default(self.max_history, DEFAULT_HISTORY_TURNS) as usize
    }

    pub(crate) fn max_history_tokens(&self) -> u64 {
        or_default(self.compact_tokens, DEFAULT_COMPACT_TOKENS).into()
    }
}

fn or_default(value: u32, default: u32) -> u32 {
    if value == 0 { default } else { value }
}

/// Checks an agent's name, which is also used as a file's name.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    Err(format!("an agent's name has up to {MAX_NAME_BYTES} letters, digits, `-` and `_`, unlike {name:?}"))
}

#[test]
fn only_a_model_gets_short_turns_by_default() {
    for (table, is_full) in [
        (json!({"endpoint": "http://localhost/v1"}), false),
        (json!({"endpoint": "http://localhost/v1", "full_turns": true}), true),
        (json!({"endpoint": "http://localhost/v1", "format": "dify"}), true),
        (json!({"type": "cli", "command": "script", "tools": false}), true),
        (json!({"type": "acp", "command": "agent", "full_turns": false}), false),
    ] {
        assert_eq!(AgentConfig::deserialize(&table).unwrap().has_full_turns(), is_full, "{table}");
    }
}
