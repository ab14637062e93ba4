//! The settings of a workspace: defaults, then `config.toml`, then the environment, then flags.

use std::collections::BTreeMap;
use std::env;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use ccl_agent_driver::AgentConfig;
use ccl_agent_hosts::Voice;
use ccl_agent_hosts::outputs::{Desktop, OpenClaw};
use ccl_error::{Code, Error, Result};
use ccl_hub::Source;
use ccl_sandbox::Limits;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::files;

const VERSION: u64 = 1;
pub const EMBEDDED: &str = "embedded";
const MAX_SPEED: f64 = 100.0;

const VARIABLES: &[(&str, &str)] = &[
    ("CLAWCLAW_DESKTOP_SOCKET", "desktop.socket"),
    ("CLAWCLAW_DESKTOP_TOKEN", "desktop.token"),
    ("CLAWCLAW_TTS_API_KEY", "tts.api_key"),
    ("CLAWCLAW_SERVER", "server"),
    ("CLAWCLAW_CACHE_DIR", "cache_dir"),
    ("CLAWCLAW_LOG", "log_level"),
    ("CLAWCLAW_LANGUAGE", "language"),
    ("CLAWCLAW_ARENA_SPEED", "arena.speed"),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub version: u64,
    pub server: String,
    /// For compiled modules. A relative path starts at the workspace.
    pub cache_dir: PathBuf,
    pub log_level: LogLevel,
    pub language: LanguageChoice,
    /// The URL that says what the newest ccl is, or empty for none.
    pub release_feed: String,
    /// What `--agent default` means, or empty for the first that `agent list` gives.
    pub default_agent: String,
    /// The working directory of agents that name none, or empty for one of their own.
    pub agent_workspace: PathBuf,
    /// RingClaw's `config.json`, as a further source of agents, or empty for none.
    pub agents_from: PathBuf,
    #[serde(skip_serializing)]
    pub agents: BTreeMap<String, AgentConfig>,
    pub arena: ArenaConfig,
    pub hub: HubConfig,
    pub limits: Limits,
    pub desktop: Desktop,
    pub openclaw: OpenClaw,
    pub tts: Voice,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HubConfig {
    /// Folders and URLs of indexes, the most trusted first. A relative path starts at the workspace.
    sources: Vec<String>,
    /// For one download or upload.
    pub download_secs: NonZeroU32,
}

impl Default for HubConfig {
    fn default() -> Self {
        Self { sources: Vec::new(), download_secs: const { NonZeroU32::new(120).unwrap() } }
    }
}

impl HubConfig {
    pub fn sources(&self, workspace: &Path) -> Result<Vec<Source>, String> {
        self.sources.iter().map(|source| Source::new(source, workspace)).collect()
    }
}

/// The embedded arena.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ArenaConfig {
    pub speed: f64,
    /// A rules file, or empty for the default rules. A relative path starts at the workspace.
    pub rules: PathBuf,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogLevel {
    Error,
    Warn,
    Info,
    Debug,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LanguageChoice {
    /// That of the system's locale.
    Auto,
    En,
    Zh,
}

/// Where settings come from, in the order that they merge.
pub struct Layers(Vec<(String, Table)>);

impl Default for Config {
    fn default() -> Self {
        Self {
            version: VERSION,
            server: EMBEDDED.into(),
            cache_dir: ["ccl", "cache"].iter().collect(),
            log_level: LogLevel::Info,
            language: LanguageChoice::Auto,
            release_feed: String::new(),
            default_agent: String::new(),
            agent_workspace: PathBuf::new(),
            agents_from: PathBuf::new(),
            agents: BTreeMap::new(),
            arena: ArenaConfig::default(),
            hub: HubConfig::default(),
            limits: Limits::default(),
            desktop: Desktop::default(),
            openclaw: OpenClaw::default(),
            tts: Voice::default(),
        }
    }
}

impl Default for ArenaConfig {
    fn default() -> Self {
        Self { speed: 1.0, rules: PathBuf::new() }
    }
}

impl Config {
    fn check(&self) -> Result<(), String> {
        check_speed(self.arena.speed).map_err(|cause| format!("`arena.speed` {cause}"))?;
        if self.server != EMBEDDED {
            check_server(&self.server)?;
        }
        self.hub.sources(Path::new("")).map_err(|cause| format!("`hub.sources`: {cause}"))?;
        if !self.release_feed.is_empty() {
            ccl_hub::web_url(&self.release_feed).map_err(|cause| format!("`release_feed`: {cause}"))?;
        }
        self.agents.iter().try_for_each(|(name, agent)| agent.check(name))?;
        self.openclaw.check()?;
        self.tts.check()?;
        self.limits.check()
    }
}

pub fn check_speed(speed: f64) -> Result<f64, String> {
    if (0.1..=MAX_SPEED).contains(&speed) {
        Ok(speed)
    } else {
        Err(format!("must be from 0.1 to {MAX_SPEED}"))
    }
}

impl Layers {
    pub fn read(file: &Path, server: Option<&str>) -> Result<Self> {
        let mut layers = Self::of_file(file, &files::read_text_if_there(file)?.unwrap_or_default())?;
        let set = VARIABLES.iter().filter_map(|&(name, key)| Some((name, key, env::var(name).ok()?)));
        let flag = server.map(|server| ("--server", "server", server.to_owned()));
        for (origin, key, text) in set.chain(flag) {
            if !text.is_empty() {
                let nest = |value, part: &str| Value::Table(Table::from_iter([(part.to_owned(), value)]));
                let nested = key.rsplit('.').fold(parse_value(key, &text), nest);
                layers.push(origin, nested.as_table().cloned().unwrap_or_default())?;
            }
        }
        Ok(layers)
    }

    pub fn of_file(file: &Path, text: &str) -> Result<Self> {
        let origin = file.display().to_string();
        let table: Table = toml::from_str(text)
            .map_err(|error| invalid(&origin, syntax_error(text, error.span(), error.message())))?;
        let version = table.get("version").and_then(Value::as_integer).and_then(|it| it.try_into().ok());
        files::check_version(file, version.unwrap_or(VERSION), VERSION)?;
        let mut layers = Self(vec![("default".into(), defaults())]);
        layers.push(&origin, table)?;
        Ok(layers)
    }

    /// Checks each layer alone, so that a mistake is blamed on the right one.
    fn push(&mut self, origin: &str, table: Table) -> Result<()> {
        let config: Config = table.clone().try_into().map_err(|error| invalid(origin, error))?;
        config.check().map_err(|cause| invalid(origin, cause))?;
        self.0.push((origin.to_owned(), table));
        Ok(())
    }

    pub fn merged(&self) -> Result<Config> {
        let mut merged = Table::new();
        self.0.iter().for_each(|(_, table)| merge(&mut merged, table));
        merged.try_into().map_err(|error| invalid("the configuration", error))
    }

    /// Each dotted key, with its value and where that came from.
    pub fn origins(&self) -> Vec<(String, &Value, &str)> {
        let mut found: Vec<(String, &Value, &str)> = Vec::new();
        for (origin, table) in &self.0 {
            for (key, value) in leaves(table) {
                found.retain(|(known, ..)| *known != key);
                found.push((key, value, origin));
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found
    }
}

/// Reads a value as the shell gives it: text as it is, and anything else as TOML.
pub fn parse_value(key: &str, text: &str) -> Value {
    let is_text = leaves(&defaults()).iter().any(|(known, default)| known == key && default.is_str());
    if is_text || AgentConfig::is_text(key) {
        return text.into();
    }
    text.parse().unwrap_or_else(|_| text.into())
}

/// A setting as it may be printed. Headers and environments are where agents are given their keys.
pub(super) fn without_secrets(key: &str, value: &Value) -> Value {
    let is_secret = key.ends_with("token")
        || key.ends_with("api_key")
        || key.split('.').any(|part| ["headers", "env"].contains(&part))
        || AgentConfig::is_secret(key);
    match value {
        Value::Table(inner) => Value::Table(
            inner
                .iter()
                .map(|(name, it)| (name.clone(), without_secrets(&format!("{key}.{name}"), it)))
                .collect(),
        ),
        _ if is_secret && value.as_str() != Some("") => "[hidden]".into(),
        _ => value.clone(),
    }
}

/// A syntax error without the line that the parser would quote, which may hold a key.
pub(super) fn syntax_error(text: &str, span: Option<std::ops::Range<usize>>, cause: &str) -> String {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    format!("line {}: {cause}", before.filter(|&byte| byte == b'\n').count() + 1)
}

fn defaults() -> Table {
    Table::try_from(Config::default()).expect("the defaults are plain data")
}

fn leaves<'a>(table: &'a Table) -> Vec<(String, &'a Value)> {
    let leaves_of = |(key, value): (&String, &'a Value)| match value {
        Value::Table(inner) => {
            leaves(inner).into_iter().map(|(rest, it)| (format!("{key}.{rest}"), it)).collect()
        }
        _ => vec![(key.clone(), value)],
    };
    table.iter().flat_map(leaves_of).collect()
}

fn merge(into: &mut Table, from: &Table) {
    for (key, value) in from {
        match (into.get_mut(key), value) {
            (Some(Value::Table(into)), Value::Table(from)) => merge(into, from),
            _ => drop(into.insert(key.clone(), value.clone())),
        }
    }
}

pub fn invalid(origin: &str, cause: impl ToString) -> Error {
    let hint = "Correct it there. `ccl config set KEY VALUE` checks a value before it saves it.";
    Error::new(Code::ConfigInvalid, cause.to_string().trim_end(), hint).about(origin)
}

fn check_server(server: &str) -> Result<(), String> {
    if !["http://", "https://"].iter().any(|scheme| server.starts_with(scheme)) {
        return Err(format!(
            "`server` must be \"{EMBEDDED}\", or a URL that begins with http:// or https://"
        ));
    }
    let Err(cause) = url::Url::parse(server) else { return Ok(()) };
    let wide = server.chars().find(|character| !character.is_ascii() && !character.is_alphabetic());
    let advice = wide.map(|character| format!("; type {character:?} in its ASCII form")).unwrap_or_default();
    Err(format!("`server` is no usable address: {cause}{advice}"))
}
