//! `_schema`: the tree from which an adapter makes its tools.

use ccl_app::tools::{Offer, ToolSet};
use clap::{Arg, Command};
use serde_json::{Value, json};

/// An adapter runs each command to its end, and gives it this long.
const TIMEOUT_MS: u32 = 30_000;
/// A short Behavior may take longer than that.
const WAITING_OPTION: &str = "wait";
/// It writes a key, and may use up an invite code.
const SENSITIVE_PATH: [&str; 2] = ["account", "register"];

/// The short commands for playing, and for setting up an account.
pub fn schema(table: &Command) -> Value {
    node(table, &[], &ToolSet::Setup.offers()).unwrap_or_default()
}

fn node(command: &Command, path: &[&str], offers: &[Offer]) -> Option<Value> {
    let inner = |inner: &Command| node(inner, &[path, &[inner.get_name()]].concat(), offers);
    let subcommands: Vec<_> = command.get_subcommands().filter_map(inner).collect();
    let offer = offers.iter().find(|offer| offer.command == path.join(" "));
    if offer.is_none() && subcommands.is_empty() {
        return None;
    }
    let is_offered =
        |it: &&Arg| offer.is_some_and(|offer| offer.tool.schema["properties"].get(name_of(it)).is_some());
    let parameters =
        Vec::from_iter(command.get_arguments().filter(is_offered).filter(|it| it.get_id() != WAITING_OPTION));
    Some(json!({
        "path": path.join(" "),
        "description": command.get_about().map(ToString::to_string).unwrap_or_default(),
        "leaf": offer.is_some(),
        "subcommands": subcommands,
        "options": parameters.iter().copied().filter_map(option).collect::<Value>(),
        "arguments": parameters.into_iter().filter(|it| it.is_positional()).map(argument).collect::<Value>(),
        "meta": {
            "sensitive": path == SENSITIVE_PATH,
            "requiresConfirm": false,
            "longRunning": false,
            "timeoutMs": TIMEOUT_MS,
        },
    }))
}

fn option(parameter: &Arg) -> Option<Value> {
    let (long, takes_value) = (parameter.get_long()?, parameter.get_action().takes_values());
    let unit = parameter
        .get_value_names()
        .and_then(<[_]>::first)
        .filter(|_| takes_value)
        .map(|unit| format!(" <{unit}>"));
    Some(json!({
        "long": format!("--{long}"),
        "attributeName": camel_case(long),
        "flags": format!("--{long}{}", unit.unwrap_or_default()),
        "description": description(parameter),
        "takesValue": takes_value,
        "mandatory": is_required(parameter),
        "defaultValue": parameter.get_default_values().first().map(|value| value.to_string_lossy()),
    }))
}

fn argument(parameter: &Arg) -> Value {
    json!({
        "name": name_of(parameter),
        "description": description(parameter),
        "required": is_required(parameter),
        "variadic": matches!(parameter.get_action(), clap::ArgAction::Append),
    })
}

/// The tree has no field for choices.
fn description(parameter: &Arg) -> String {
    match choices_of(parameter).join(", ") {
        choices if choices.is_empty() => help_of(parameter),
        choices => format!("{} (one of: {choices})", help_of(parameter)).trim_start().to_owned(),
    }
}

fn camel_case(long: &str) -> String {
    let mut words = long.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}

/// As an agent names it.
fn name_of(parameter: &Arg) -> &str {
    match parameter.get_id().as_str() {
        "kind" => "type",
        id => id,
    }
}

fn help_of(parameter: &Arg) -> String {
    parameter.get_help().map(ToString::to_string).unwrap_or_default()
}

fn choices_of(parameter: &Arg) -> Vec<String> {
    let choices =
        parameter.get_possible_values().into_iter().filter(|_| parameter.get_action().takes_values());
    choices.map(|choice| choice.get_name().to_owned()).collect()
}

/// A text has no `--text-file` to stand in for it here.
fn is_required(parameter: &Arg) -> bool {
    parameter.is_required_set() || parameter.get_id() == "text"
}
