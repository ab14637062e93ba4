//! The tools that run an Owner as a child of the server.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ccl_agent_hosts::rpc::Lines;
use ccl_agent_hosts::{Program, Tool, ToolResult, WAIT_TOOL, tool_failed};
use ccl_error::{Code, Error, Result};
use ccl_owner::Holder;
use serde_json::{Value, json};
use tokio::process::{Child, Command};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

use super::starts::{self, StartTool};
use super::wait::{LOOK_INTERVAL, Reader};

/// The last game's Owner outlives its `game_over` by a moment.
const VACATING_TIME: Duration = Duration::from_secs(3);
/// Under the 30 s that hosts give a tool. An Owner that is still compiling by then goes on.
const STARTING_TIME: Duration = Duration::from_secs(20);
/// A failing Owner may first print lines that an earlier one left.
const FAILING_TIME: Duration = Duration::from_millis(300);

pub(super) struct Owners {
    starts: Vec<StartTool>,
    program: Program,
    /// Of the newest one that started.
    latest: Mutex<Option<watch::Receiver<Life>>>,
}

#[derive(Clone)]
enum Life {
    Starting,
    Running,
    Ended(Option<Error>),
}

impl Owners {
    pub fn new(program: Program) -> Self {
        Self { starts: starts::all(), program, latest: Mutex::default() }
    }

    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.starts.iter().map(|start| &start.tool)
    }

    /// None unless the tool is one that starts an Owner.
    pub fn command_line(&self, name: &str, arguments: &Value) -> Option<Result<Vec<String>>> {
        self.starts.iter().find(|start| start.tool.name == name).map(|start| start.command_line(arguments))
    }

    pub async fn start(&self, arguments: &[String], account: PathBuf) -> Result<ToolResult> {
        let deadline = Instant::now() + VACATING_TIME;
        while Holder::of(&account)?.is_some() && Instant::now() < deadline {
            sleep(LOOK_INTERVAL).await;
        }
        // A consumer hears only of what comes after it is made. One that is busy has been made.
        match Reader::open(account).await {
            Err(failure) if failure.code != Code::ConsumerBusy => return Err(failure),
            _ => {}
        }
        let mut command = Command::new(&self.program.path);
        command.args(arguments).envs(self.program.env.iter().cloned()).stdin(Stdio::null());
        let child = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().map_err(tool_failed)?;
        let (pid, (sender, mut life)) = (child.id(), watch::channel(Life::Starting));
        tokio::spawn(async move {
            let failure = follow(child, &sender).await.err();
            sender.send_replace(Life::Ended(failure));
        });
        drop(timeout(STARTING_TIME, life.wait_for(|life| !matches!(life, Life::Starting))).await);
        drop(timeout(FAILING_TIME, life.wait_for(|life| matches!(life, Life::Ended(_)))).await);
        if let Some(failure) = failure_of(&life) {
            return Err(failure);
        }
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(life);
        Ok(ToolResult::json(
            &json!({"status": "started", "owner_pid": pid, "hint": format!("Call {WAIT_TOOL}.")}),
        ))
    }

    /// Why the newest Owner ended, if it failed.
    pub fn failure(&self) -> Option<Error> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).as_ref().and_then(failure_of)
    }
}

fn failure_of(life: &watch::Receiver<Life>) -> Option<Error> {
    if let Life::Ended(failure) = &*life.borrow() { failure.clone() } else { None }
}

/// The Monitor's lines only show that the Owner is up. Their events come whole from the `mcp` consumer.
async fn follow(mut child: Child, life: &watch::Sender<Life>) -> Result<()> {
    let mut lines = Lines::new(child.stdout.take().ok_or_else(|| tool_failed("it has no stdout"))?);
    let mut told = None;
    while let Some(line) = lines.next_line().await.map_err(tool_failed)? {
        let line: Value = serde_json::from_str(&line).map_err(tool_failed)?;
        told = serde_json::from_value::<Error>(line["error"].clone()).ok();
        if told.is_none() {
            life.send_replace(Life::Running);
        }
    }
    match child.wait().await.map_err(tool_failed)? {
        status if status.success() => Ok(()),
        status => Err(told.unwrap_or_else(|| {
            Error::new(Code::OwnerLost, format!("the Owner ended: {status}"), "Run `ccl join`.")
        })),
    }
}
