//! A tool's arguments: their schema, and reading them. Both come from one type.

use std::fmt::Display;

use ccl_agent_hosts::{Effect, Tool};
use ccl_error::{Code, Error, Result};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

const NAME_PREFIX: &str = "clawclaw";
/// Far more than any speech or inputs need, and within what Windows allows an Owner's command line.
const MAX_ARGUMENT_BYTES: usize = 30_000;
/// The last words of the commands that change nothing. Reading events marks them as read, so it is not here.
const READING_VERBS: [&str; 10] =
    ["brief", "peek", "map", "list", "info", "status", "load", "settlement", "review", "workspace"];
const DESTRUCTIVE_COMMANDS: [&str; 2] = ["start match", "game quit"];

#[derive(Deserialize, JsonSchema)]
pub struct NoArguments {}

/// The tool for a command such as `behavior start`, whose arguments are the fields of `A`.
pub fn describe<A: JsonSchema>(command: &str, description: &str) -> Tool {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let full = settings.into_generator().into_root_schema_for::<A>().to_value();
    let properties = full["properties"].as_object().into_iter().flatten();
    let properties: Map<_, _> =
        properties.map(|(name, property)| (name.clone(), simplified(property))).collect();
    let schema = json!({
        "type": "object",
        "properties": properties,
        "required": full["required"].as_array().cloned().unwrap_or_default(),
        "additionalProperties": false,
    });
    let name = format!("{NAME_PREFIX}_{}", command.replace([' ', '-'], "_"));
    Tool { name, description: description.to_owned(), schema, effect: effect_of(command) }
}

fn effect_of(command: &str) -> Effect {
    let verb = command.rsplit(' ').next().unwrap_or(command);
    if READING_VERBS.contains(&verb) {
        Effect::ReadOnly
    } else if DESTRUCTIVE_COMMANDS.contains(&command) {
        Effect::Destructive
    } else {
        Effect::Ordinary
    }
}

/// Some model providers refuse a schema with a list of types, a null choice or a `format`.
fn simplified(property: &Value) -> Value {
    let kind = property["type"].get(0).unwrap_or(&property["type"]);
    let mut simple = json!({ "type": kind });
    if let Some(choices) = property["enum"].as_array() {
        simple["enum"] = choices.iter().filter(|choice| !choice.is_null()).cloned().collect();
    }
    simple["description"] = property["description"].as_str().unwrap_or_default().into();
    simple
}

/// Reads what an agent gave to a tool that [`describe`] made from the same type.
pub fn read<A: DeserializeOwned>(tool: &Tool, given: &Value) -> Result<A> {
    if !given.is_object() && !given.is_null() {
        return Err(misuse("the arguments must be a JSON object"));
    }
    if given.to_string().len() > MAX_ARGUMENT_BYTES {
        return Err(misuse(format!("the arguments are over {MAX_ARGUMENT_BYTES} bytes")));
    }
    let mut arguments = Map::new();
    for (name, value) in given.as_object().into_iter().flatten() {
        let Some(property) = tool.schema["properties"].get(name) else {
            return Err(misuse(format!("{} has no argument {name:?}", tool.name)));
        };
        if value.as_str().is_some_and(|text| text.contains('\0')) {
            return Err(misuse(format!("`{name}` holds a NUL character")));
        }
        if !value.is_null() {
            arguments.insert(name.clone(), converted(value, property));
        }
    }
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        match error.path().iter().next() {
            Some(name) => misuse(format!("`{name}`: {}", error.inner())),
            None => misuse(error.inner()),
        }
    })
}

/// Models write `3` for `"3"`, and `"true"` for `true`.
fn converted(value: &Value, property: &Value) -> Value {
    match (property["type"].as_str(), value) {
        (Some("string"), Value::String(_)) => value.clone(),
        (Some("string"), _) => value.to_string().into(),
        (Some("number" | "integer" | "boolean"), Value::String(text)) => {
            serde_json::from_str(text).unwrap_or_else(|_| value.clone())
        }
        _ => value.clone(),
    }
}

pub fn misuse(cause: impl Display) -> Error {
    Error::new(Code::Usage, cause, "Call the tool again, as its schema says.")
}
