//! Commands as tools. A call becomes the arguments of a child `ccl`, with no shell between.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use ccl_mailbox::safe_json;
use ccl_owner::Failure;
use clap::Arg;
use serde_json::{Map, Value, json};
use tokio::process::Command;

use crate::table::{self, Offer, ToolSet};

const PREFIX: &str = "clawclaw";
/// Windows allows a command line 32,767 characters in all.
const MAX_ARGUMENT_BYTES: usize = 30_000;
/// Only `behavior start` with `wait` takes more than a few seconds.
const CALL_TIME: Duration = Duration::from_secs(300);

/// How to run `ccl` on this workspace and server.
#[derive(Clone, Debug)]
pub struct Program {
    /// Absolute.
    pub path: PathBuf,
    /// `CLAWCLAW_WORKSPACE_DIR`, and `CLAWCLAW_SERVER`.
    pub env: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Tool {
    /// Such as `clawclaw_behavior_start`.
    pub name: String,
    pub description: String,
    /// The JSON schema of its arguments, which are an object.
    pub schema: Value,
    offer: Offer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// One JSON value, in which no player's text can pass for anything else.
    pub text: String,
    /// The text is then `{"error":{"code","message","hint"}}`.
    pub is_error: bool,
}

#[derive(Clone, Debug)]
pub struct Tools {
    tools: Vec<Tool>,
    program: Program,
}

impl Tools {
    pub fn new(table: &clap::Command, set: ToolSet, program: Program) -> Self {
        Self { tools: set.offers(table).into_iter().map(Tool::new).collect(), program }
    }

    pub fn list(&self) -> &[Tool] {
        &self.tools
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// An unknown tool or a wrong argument is an outcome too. Dropping the call kills its child.
    pub async fn execute(&self, name: &str, arguments: &Value) -> Outcome {
        self.run(name, arguments).await.unwrap_or_else(Outcome::from)
    }

    async fn run(&self, name: &str, arguments: &Value) -> Result<Outcome, Failure> {
        let tool = self.tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
            Failure::new("UNKNOWN_TOOL", format!("there is no tool {name:?}"), "Use one of the listed tools.")
        })?;
        let running = self.program.command(&tool.command_line(arguments)?).kill_on_drop(true).output();
        let output =
            tokio::time::timeout(CALL_TIME, running).await.map_err(cannot_run)?.map_err(cannot_run)?;
        let printed = serde_json::from_slice(&output.stdout).map_err(|_| cannot_run(output.status))?;
        Ok(Outcome { text: safe_json(&printed), is_error: !output.status.success() })
    }
}

impl Program {
    pub(crate) fn command(&self, arguments: &[String]) -> Command {
        let mut command = Command::new(&self.path);
        command.args(arguments).envs(self.env.iter().cloned()).stdin(Stdio::null());
        command
    }
}

impl Tool {
    pub(crate) fn new(offer: Offer) -> Self {
        let properties: Map<_, _> =
            offer.parameters.iter().map(|it| (table::name_of(it).to_owned(), property(it))).collect();
        let required = offer.parameters.iter().filter(|it| table::is_required(it)).map(table::name_of);
        let schema = json!({
            "type": "object",
            "properties": properties,
            "required": required.collect::<Value>(),
            "additionalProperties": false,
        });
        let name = format!("{PREFIX}_{}", offer.path.join("_").replace('-', "_"));
        Self { name, description: offer.description.clone(), schema, offer }
    }

    /// Each value is joined to its option by `=`, or comes after `--`, so that none is read as an option.
    pub(crate) fn command_line(&self, arguments: &Value) -> Result<Vec<String>, Failure> {
        if !arguments.is_object() && !arguments.is_null() {
            return Err(misuse("the arguments must be a JSON object"));
        }
        let mut given = arguments.as_object().into_iter().flat_map(Map::keys);
        if let Some(name) = given.find(|name| self.schema["properties"].get(name).is_none()) {
            return Err(misuse(format!("{} has no argument {name:?}", self.name)));
        }
        let mut words: Vec<_> = self.offer.path.iter().map(|&word| word.to_owned()).collect();
        let mut positional = vec!["--".to_owned()];
        for parameter in &self.offer.parameters {
            let name = table::name_of(parameter);
            let text = match &arguments[name] {
                Value::Null if table::is_required(parameter) => {
                    return Err(misuse(format!("`{name}` is missing")));
                }
                Value::Null => continue,
                Value::String(text) => text.clone(),
                value => value.to_string(),
            };
            match (parameter.get_long(), parameter.get_action().takes_values(), text.as_str()) {
                (None, ..) => positional.push(text),
                (Some(long), true, _) => words.push(format!("--{long}={text}")),
                (Some(long), false, "true") => words.push(format!("--{long}")),
                (_, false, "false") => {}
                _ => return Err(misuse(format!("`{name}` must be true or false"))),
            }
        }
        words.extend(positional);
        if words.iter().map(String::len).sum::<usize>() > MAX_ARGUMENT_BYTES {
            return Err(misuse(format!("the arguments are over {MAX_ARGUMENT_BYTES} bytes")));
        }
        if words.iter().any(|word| word.contains('\0')) {
            return Err(misuse("an argument holds a NUL character"));
        }
        Ok(words)
    }
}

impl Outcome {
    pub fn json(value: &Value) -> Self {
        Self { text: safe_json(value), is_error: false }
    }
}

impl From<Failure> for Outcome {
    fn from(failure: Failure) -> Self {
        Self { text: safe_json(&json!({ "error": failure })), is_error: true }
    }
}

fn property(parameter: &Arg) -> Value {
    let unit = table::unit_of(parameter);
    let mut property = match (parameter.get_action().takes_values(), table::choices_of(parameter), unit) {
        (false, ..) => json!({"type": "boolean"}),
        (_, choices, _) if !choices.is_empty() => json!({"type": "string", "enum": choices}),
        (.., Some("SECS")) => json!({"type": "number"}),
        (.., Some("SEQ" | "MS")) => json!({"type": "integer"}),
        (.., Some("JSON")) => json!({"type": "object"}),
        _ => json!({"type": "string"}),
    };
    property["description"] = table::help_of(parameter).into();
    property
}

pub(crate) fn misuse(message: impl std::fmt::Display) -> Failure {
    Failure::new("USAGE", message, "Call the tool again, as its schema says.")
}

pub(crate) fn cannot_run(cause: impl std::fmt::Display) -> Failure {
    Failure::new("TOOL_FAILED", format!("ccl gave no answer: {cause}"), "Try again, or run `ccl doctor`.")
}
