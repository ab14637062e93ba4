//! Finding the agents that are installed.

use std::path::{Path, PathBuf};

use crate::{AgentConfig, Kind};

/// The known agents, in order of preference. `npx` is not listed, because it is there whether or not the
/// agent is.
const CANDIDATES: [(&str, Kind, &str); 17] = [
    ("claude", Kind::Acp, "claude-agent-acp"),
    ("claude", Kind::Cli, "claude"),
    ("codex", Kind::Acp, "codex-acp"),
    ("codex", Kind::Cli, "codex"),
    ("cursor", Kind::Acp, "cursor-agent acp"),
    ("cursor", Kind::Acp, "agent acp"),
    ("kimi", Kind::Acp, "kimi acp"),
    ("gemini", Kind::Acp, "gemini --acp"),
    ("opencode", Kind::Acp, "opencode acp"),
    ("openclaw", Kind::Acp, "openclaw acp --session agent:main:main"),
    ("pi", Kind::Acp, "pi-acp"),
    ("copilot", Kind::Acp, "copilot --acp --stdio"),
    ("droid", Kind::Acp, "droid exec --output-format acp"),
    ("iflow", Kind::Acp, "iflow --experimental-acp"),
    ("kiro", Kind::Acp, "kiro-cli acp"),
    ("qwen", Kind::Acp, "qwen --acp"),
    ("augment", Kind::Acp, "auggie --acp"),
];

/// Each agent on the PATH, by name, in its best form. It runs none of them.
pub fn detect() -> Vec<(&'static str, AgentConfig)> {
    let mut found: Vec<_> = installed().collect();
    found.dedup_by_key(|(name, _)| *name);
    found
}

/// Every form of every agent on the PATH.
pub(crate) fn installed() -> impl Iterator<Item = (&'static str, AgentConfig)> {
    CANDIDATES.into_iter().filter_map(|(name, kind, line)| {
        let mut words = line.split(' ');
        let mut config = AgentConfig::default();
        config.command = find(words.next()?)?.to_str()?.to_owned();
        (config.kind, config.args) = (Some(kind), words.map(Into::into).collect());
        Some((name, config))
    })
}

/// Grok and others also install a program named `agent`. Cursor's lies in a folder named `cursor-agent`.
fn find(program: &str) -> Option<PathBuf> {
    let is_cursors =
        |path: &Path| path.canonicalize().is_ok_and(|real| real.iter().any(|part| part == "cursor-agent"));
    which::which_all(program).ok()?.find(|path| program != "agent" || is_cursors(path))
}
