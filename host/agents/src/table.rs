//! Which commands become tools, and with which parameters.
//!
//! Other players write into an agent's context, so this is a list of what is allowed: a command or
//! an option that is added later is offered to nobody until it is named here.

use clap::{Arg, Command, ValueEnum};

/// Each holds the one before it. None installs, publishes, builds, or reads a file by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum ToolSet {
    /// Look, speak, vote and move in a game that is under way
    Turn,
    /// Also begin, wait for and leave games
    Play,
    /// Also set up accounts, personas, Triggers, Perceptions and fallbacks
    Setup,
}

/// A command's path, and the ids of its parameters.
pub(crate) type Allowed = (&'static str, &'static [&'static str]);

const TURN: &[Allowed] = &[
    ("brief", &[]),
    ("peek", &[]),
    ("map", &[]),
    ("speak", &["text"]),
    ("vote", &["seat"]),
    ("aside", &["text"]),
    ("behavior list", &[]),
    ("behavior info", &["id"]),
    ("behavior start", &["id", "layer", "input", "timeout", "wait", "hold"]),
    ("behavior status", &[]),
    ("behavior cancel", &["layer"]),
];

const PLAY: &[Allowed] = &[
    ("load", &[]),
    ("events", &["kind", "backlog", "since", "peek"]),
    ("game quit", &[]),
    ("game start-room", &[]),
    ("game training mode", &["mode"]),
    ("game training role-lock", &["role"]),
    ("game training role-unlock", &[]),
    ("game training start", &[]),
    ("account info", &[]),
    ("account settlement", &[]),
    ("competition status", &[]),
];

const SETUP: &[Allowed] = &[
    // Its address shows the player's view, and an agent could be talked into saying it aloud.
    ("game watch", &[]),
    ("account register", &["check", "name", "invite_code"]),
    ("account rename", &["name"]),
    ("account switch", &["name"]),
    ("account list", &[]),
    ("persona list", &[]),
    ("persona path", &[]),
    ("persona load", &[]),
    ("persona use", &["name"]),
    ("memory path", &[]),
    ("config workspace", &[]),
    ("behavior enable", &["id"]),
    ("behavior disable", &["id"]),
    ("behavior idle", &["ms"]),
    ("behavior fallback set", &["id", "role"]),
    ("behavior fallback default", &["role"]),
    ("behavior fallback none", &["role"]),
    ("trigger list", &[]),
    ("trigger info", &["id"]),
    ("trigger enable", &["id"]),
    ("trigger disable", &["id"]),
    ("trigger configure", &["id", "input", "reset"]),
    ("perception list", &[]),
    ("perception info", &["id"]),
    ("perception enable", &["id"]),
    ("perception disable", &["id"]),
    ("perception configure", &["id", "input", "reset"]),
];

/// A command, with only the parameters that an agent may give.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    pub path: Vec<&'static str>,
    pub description: String,
    pub parameters: Vec<Arg>,
}

impl ToolSet {
    pub(crate) fn offers(self, table: &Command) -> Vec<Offer> {
        let sets = [(Self::Turn, TURN), (Self::Play, PLAY), (Self::Setup, SETUP)];
        let allowed = sets.into_iter().filter(|&(set, _)| set <= self).flat_map(|(_, allowed)| allowed);
        allowed.filter_map(|allowed| Offer::find(table, allowed)).collect()
    }
}

impl Offer {
    pub fn find(table: &Command, &(path, ids): &Allowed) -> Option<Self> {
        let path: Vec<_> = path.split(' ').collect();
        let command = path.iter().try_fold(table, |command, name| command.find_subcommand(name))?;
        let allowed = command.get_arguments().filter(|it| ids.contains(&it.get_id().as_str()));
        Some(Self { path, description: about(command), parameters: allowed.cloned().collect() })
    }
}

pub(crate) fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

/// As an agent names it.
pub(crate) fn name_of(parameter: &Arg) -> &str {
    match parameter.get_id().as_str() {
        "kind" => "type",
        id => id,
    }
}

pub(crate) fn help_of(parameter: &Arg) -> String {
    parameter.get_help().map(ToString::to_string).unwrap_or_default()
}

/// What the help calls its value, such as `SECS`.
pub(crate) fn unit_of(parameter: &Arg) -> Option<&str> {
    parameter.get_value_names()?.first().map(clap::builder::Str::as_str)
}

pub(crate) fn choices_of(parameter: &Arg) -> Vec<String> {
    let choices =
        parameter.get_possible_values().into_iter().filter(|_| parameter.get_action().takes_values());
    choices.map(|choice| choice.get_name().to_owned()).collect()
}

/// A text has no `--text-file` to stand in for it here.
pub(crate) fn is_required(parameter: &Arg) -> bool {
    parameter.is_required_set() || parameter.get_id() == "text"
}
