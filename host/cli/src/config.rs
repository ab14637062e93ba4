//! The settings of a workspace: defaults, then `config.toml`, then the environment, then flags.

use std::env;
use std::path::{Path, PathBuf};

use ccl_sandbox::Limits;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::cli::Globals;
use crate::error::{CliError, Result};
use crate::files;

const VERSION: u64 = 1;
pub const EMBEDDED: &str = "embedded";
const MOST_SPEED: f64 = 100.0;

const VARIABLES: [(&str, &str); 4] = [
    ("CLAWCLAW_SERVER", "server"),
    ("CLAWCLAW_CACHE_DIR", "cache_dir"),
    ("CLAWCLAW_LOG", "log_level"),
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
    pub arena: ArenaConfig,
    pub limits: Limits,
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

/// Where settings come from, in the order that they merge.
pub struct Layers(Vec<(String, Table)>);

impl Default for Config {
    fn default() -> Self {
        Self {
            version: VERSION,
            server: EMBEDDED.into(),
            cache_dir: "ccl/cache".into(),
            log_level: LogLevel::Info,
            arena: ArenaConfig::default(),
            limits: Limits::default(),
        }
    }
}

impl Default for ArenaConfig {
    fn default() -> Self {
        Self { speed: 1.0, rules: PathBuf::new() }
    }
}

impl Config {
    fn check(&self) -> std::result::Result<(), String> {
        check_speed(self.arena.speed).map_err(|cause| format!("`arena.speed` {cause}"))?;
        if self.server != EMBEDDED
            && !["http://", "https://"].iter().any(|scheme| self.server.starts_with(scheme))
        {
            return Err(format!(
                "`server` must be \"{EMBEDDED}\", or a URL that begins with http:// or https://"
            ));
        }
        self.limits.check()
    }
}

pub fn check_speed(speed: f64) -> std::result::Result<f64, String> {
    if (0.1..=MOST_SPEED).contains(&speed) {
        Ok(speed)
    } else {
        Err(format!("must be from 0.1 to {MOST_SPEED}"))
    }
}

impl Layers {
    pub fn read(file: &Path, globals: &Globals) -> Result<Self> {
        let mut layers = Self::of_file(file, &files::read_text_if_there(file)?.unwrap_or_default())?;
        let set = VARIABLES.into_iter().filter_map(|(name, key)| Some((name, key, env::var(name).ok()?)));
        for (origin, key, text) in
            set.chain(globals.server.clone().map(|server| ("--server", "server", server)))
        {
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
        let table: Table = toml::from_str(text).map_err(|error| invalid(&origin, error))?;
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
    text.parse().ok().filter(|_| !is_text).unwrap_or_else(|| text.into())
}

fn defaults() -> Table {
    Table::try_from(Config::default()).expect("the defaults are plain data")
}

fn leaves(table: &Table) -> Vec<(String, &Value)> {
    let leaves_of = |(key, value): (&String, _)| match value {
        &Value::Table(ref inner) => {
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

pub fn invalid(origin: &str, cause: impl ToString) -> CliError {
    let hint = "Correct it there. `ccl config set KEY VALUE` checks a value before it saves it.";
    CliError::new("CONFIG_INVALID", cause.to_string().trim_end(), hint).about(origin)
}
