//! The agents that `--agent` can name: those of the config, of RingClaw's file, and on the PATH.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ccl_error::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::config::check_name;
use crate::{AgentConfig, Kind, detect};

const DEFAULT: &str = "default";

pub struct Roster {
    entries: Vec<Entry>,
    default_agent: String,
    agent_workspace: PathBuf,
}

struct Entry {
    name: String,
    config: AgentConfig,
    origin: &'static str,
}

/// An agent as `agent list` shows it, with nothing that could hold a key.
#[derive(Serialize)]
pub struct ListedAgent {
    name: String,
    #[serde(rename = "type")]
    kind: Option<Kind>,
    aliases: Vec<String>,
    origin: &'static str,
    default: bool,
    model: Option<String>,
    command: Option<String>,
    server: Option<String>,
    format: Option<String>,
    tools: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RingClaw {
    default_agent: String,
    agent_workspace: PathBuf,
    agents: BTreeMap<String, AgentConfig>,
}

impl Roster {
    /// `ringclaw` is the text of its `config.json`. The other arguments are ccl's own, and win.
    pub fn new(
        agents: &BTreeMap<String, AgentConfig>,
        default_agent: &str,
        agent_workspace: &Path,
        ringclaw: Option<&str>,
    ) -> std::result::Result<Self, String> {
        let other = ringclaw.map(RingClaw::parse).transpose()?.unwrap_or_default();
        let own = agents.clone().into_iter().map(|(name, config)| (name, config, "config"));
        let others = other.agents.into_iter().map(|(name, config)| (name, config, "ringclaw"));
        let detected = detect().into_iter().map(|(name, config)| (name.to_owned(), config, "detected"));
        let mut entries: Vec<Entry> = Vec::new();
        for (name, config, origin) in own.chain(others).chain(detected) {
            if entries.iter().all(|entry| entry.name != name) {
                entries.push(Entry { config: complete(&name, config), name, origin });
            }
        }
        let is_own = !agent_workspace.as_os_str().is_empty();
        Ok(Self {
            entries,
            default_agent: if default_agent.is_empty() { other.default_agent } else { default_agent.into() },
            agent_workspace: if is_own { agent_workspace.into() } else { other.agent_workspace },
        })
    }

    /// Finds an agent by name, by alias, or as `default`.
    pub fn find(&self, word: &str) -> Result<(String, AgentConfig)> {
        let entry = self.named(word).or_else(|| self.default().filter(|_| word == DEFAULT));
        let hint = "Run `ccl agent list`, and name one of its agents.";
        let unknown = || Error::new(Code::AgentNotFound, format!("there is no agent {word:?}"), hint);
        let Entry { name, config, .. } = entry.ok_or_else(unknown)?;
        check_name(name).map_err(|cause| Error::new(Code::AgentInvalid, cause, "Rename the agent."))?;
        let mut config = config.clone();
        if config.cwd.as_os_str().is_empty() {
            config.cwd.clone_from(&self.agent_workspace);
        }
        Ok((name.clone(), config))
    }

    pub fn list(&self) -> Vec<ListedAgent> {
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let listed = self.entries.iter().map(|Entry { name, config, origin }| ListedAgent {
            name: name.clone(),
            kind: config.kind,
            aliases: config.aliases.clone(),
            origin,
            default: self.default().is_some_and(|default| default.name == *name),
            model: given(&config.model),
            command: given(&config.command),
            server: Url::parse(config.endpoint.expose()).ok().map(|url| url.origin().ascii_serialization()),
            format: given(&config.format),
            tools: config.has_tools(),
        });
        listed.collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for Entry { name, config, .. } in &self.entries {
            for alias in &config.aliases {
                if let Some(winner) = self.named(alias).filter(|winner| winner.name != *name) {
                    warnings.push(format!(
                        "the alias {alias:?} of {name:?} is taken: it means {:?}",
                        winner.name
                    ));
                }
            }
            if config.allow_write {
                warnings
                    .push(format!("`allow_write` of {name:?} is ignored: only the game's tools are allowed"));
            }
            let is_known = ["", "openai", "dify", "nanoclaw"].contains(&config.format.as_str());
            if config.kind == Some(Kind::Http) && !is_known {
                warnings
                    .push(format!("the format {:?} of {name:?} is unknown: `openai` is used", config.format));
            }
        }
        if !self.default_agent.is_empty() && self.default().is_none() {
            warnings.push(format!("`default_agent` is {:?}, and there is no such agent", self.default_agent));
        }
        warnings
    }

    /// A name wins over an alias.
    fn named(&self, word: &str) -> Option<&Entry> {
        let by_alias = || self.entries.iter().find(|entry| entry.config.aliases.iter().any(|it| it == word));
        self.entries.iter().find(|entry| entry.name == word).or_else(by_alias)
    }

    fn default(&self) -> Option<&Entry> {
        if self.default_agent.is_empty() { self.entries.first() } else { self.named(&self.default_agent) }
    }
}

/// Fills in an entry that has no command or endpoint, from the installed agent of the same name.
fn complete(name: &str, mut config: AgentConfig) -> AgentConfig {
    config.kind = config.implied_kind();
    let fits = |(known, found): &(&str, AgentConfig)| {
        *known == name && config.command.is_empty() && config.kind.is_none_or(|kind| found.kind == Some(kind))
    };
    if let Some((_, found)) = detect::installed().find(fits) {
        config.args = [found.args, config.args].concat();
        (config.kind, config.command) = (found.kind, found.command);
    }
    config
}

impl RingClaw {
    fn parse(text: &str) -> std::result::Result<Self, String> {
        let mut json: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        drop_nulls(&mut json);
        if !json.is_object() {
            return Err("it is not a JSON object".into());
        }
        serde_json::from_value(json).map_err(|error| error.to_string())
    }
}

/// Go writes an empty list or table as null.
fn drop_nulls(json: &mut Value) {
    if let Some(fields) = json.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}
