//! `_schema`: the tree from which an adapter makes its tools.

use clap::{Arg, Command};
use serde_json::{Value, json};

use crate::table::{self, Offer, ToolSet};

/// An adapter runs each command to its end, and gives it this long.
const TIMEOUT_MS: u32 = 30_000;
/// A short Behavior may take longer than that.
const WAITING_OPTION: &str = "wait";
/// It writes a key, and may use up an invite code.
const SENSITIVE_PATH: [&str; 2] = ["account", "register"];

/// The short commands for playing, and for setting up an account.
pub fn schema(table: &Command) -> Value {
    node(table, &[], &ToolSet::Setup.offers(table)).unwrap_or_default()
}

fn node(command: &Command, path: &[&str], offers: &[Offer]) -> Option<Value> {
    let inner = |inner: &Command| node(inner, &[path, &[inner.get_name()]].concat(), offers);
    let subcommands: Vec<_> = command.get_subcommands().filter_map(inner).collect();
    let offer = offers.iter().find(|offer| offer.path == path);
    if offer.is_none() && subcommands.is_empty() {
        return None;
    }
    let parameters =
        offer.iter().flat_map(|offer| &offer.parameters).filter(|it| it.get_id() != WAITING_OPTION);
    Some(json!({
        "path": path.join(" "),
        "description": table::about(command),
        "leaf": offer.is_some(),
        "subcommands": subcommands,
        "options": parameters.clone().filter_map(option).collect::<Value>(),
        "arguments": parameters.filter(|it| it.is_positional()).map(argument).collect::<Value>(),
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
    let unit = table::unit_of(parameter).filter(|_| takes_value).map(|unit| format!(" <{unit}>"));
    Some(json!({
        "long": format!("--{long}"),
        "attributeName": camel_case(long),
        "flags": format!("--{long}{}", unit.unwrap_or_default()),
        "description": description(parameter),
        "takesValue": takes_value,
        "mandatory": table::is_required(parameter),
        "defaultValue": parameter.get_default_values().first().map(|value| value.to_string_lossy()),
    }))
}

fn argument(parameter: &Arg) -> Value {
    json!({
        "name": table::name_of(parameter),
        "description": description(parameter),
        "required": table::is_required(parameter),
        "variadic": matches!(parameter.get_action(), clap::ArgAction::Append),
    })
}

/// The tree has no field for choices.
fn description(parameter: &Arg) -> String {
    match table::choices_of(parameter).join(", ") {
        choices if choices.is_empty() => table::help_of(parameter),
        choices => format!("{} (one of: {choices})", table::help_of(parameter)).trim_start().to_owned(),
    }
}

fn camel_case(long: &str) -> String {
    let mut words = long.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}
