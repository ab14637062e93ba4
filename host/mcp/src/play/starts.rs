//! The tools that start an Owner, and the command line that each gives it.
//!
//! Each value is joined to its option by `=`, or comes after `--`, so that none is read as an option.

use ccl_agent_hosts::{Tool, WAIT_TOOL};
use ccl_app::tools::{self, NoArguments};
use ccl_error::Result;
use ccl_wire::TrainingMode;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

type Options = dyn Fn(&Tool, &Value) -> Result<Vec<String>> + Send + Sync;

pub struct StartTool {
    pub tool: Tool,
    command: &'static str,
    options: Box<Options>,
}

#[derive(Deserialize, JsonSchema)]
struct Match {
    /// The model that plays, which the server is told
    llm_model: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Training {
    /// How the bots play [default: simulation]
    #[schemars(with = "Option<String>", extend("enum" = TrainingMode::ALL))]
    mode: Option<TrainingMode>,
}

#[derive(Deserialize, JsonSchema)]
struct Join {
    /// Take over from an Owner that is still running
    #[serde(default)]
    force: bool,
}

#[derive(Deserialize, JsonSchema)]
struct JoinRoom {
    /// The room's code
    code: String,
}

pub fn all() -> Vec<StartTool> {
    vec![
        StartTool::new("start match", "Queue for a match", |Match { llm_model }| {
            Vec::from_iter(llm_model.map(|model| format!("--llm-model={model}")))
        }),
        StartTool::new(
            "start training",
            "Open a training room against bots, and begin its first round",
            |Training { mode }| Vec::from_iter(mode.map(|mode| mode.id().to_owned())),
        ),
        StartTool::new(
            "start room",
            "Open a room for friends; its code comes in the event `room_joined`",
            |NoArguments {}| Vec::new(),
        ),
        StartTool::new(
            "join",
            "Go on with the queue, room or game that the account is in",
            |Join { force }| Vec::from_iter(force.then(|| "--force".to_owned())),
        ),
        StartTool::new("join room", "Join a friend's room", |JoinRoom { code }| vec!["--".into(), code]),
    ]
}

impl StartTool {
    fn new<A: DeserializeOwned + JsonSchema + 'static>(
        command: &'static str,
        purpose: &str,
        options: fn(A) -> Vec<String>,
    ) -> Self {
        let tool =
            tools::describe::<A>(command, &format!("{purpose}. It returns at once: then call {WAIT_TOOL}"));
        Self { tool, command, options: Box::new(move |tool, given| tools::read(tool, given).map(options)) }
    }

    pub fn command_line(&self, arguments: &Value) -> Result<Vec<String>> {
        let options = (self.options)(&self.tool, arguments)?;
        Ok(self.command.split(' ').map(str::to_owned).chain(options).collect())
    }
}
