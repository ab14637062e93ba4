//! The tools that run an Owner as a child of the server.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use ccl_agent_hosts::lines::Lines;
use ccl_agent_hosts::{Program, Tool, ToolResult, WAIT_TOOL, tool_failed};
use ccl_app::play::waiting::LOOK_INTERVAL;
use ccl_error::{Code, Error, Result};
use ccl_owner::Holder;
use serde_json::{Value, json};
use tokio::process::{Child, Command};
use tokio::sync::watch;
use tokio::time::timeout;

use super::starts::{self, StartTool};
use super::wait::Reader;
use crate::server::blocking;

/// How long to wait for the last game's Owner, which exits a moment after its `game_over`.
const PREVIOUS_EXIT_TIMEOUT: Duration = Duration::from_secs(3);
/// This is under the 30 s that hosts give a tool. An Owner that is still compiling by then goes on.
const START_TIMEOUT: Duration = Duration::from_secs(20);
/// How long to watch for a failure after the first line. A failing Owner may first print lines that an
/// earlier one left.
const EARLY_FAILURE_WAIT: Duration = Duration::from_millis(300);

pub(super) struct Owners {
    starts: Vec<StartTool>,
    program: Program,
    /// The state of the newest Owner that started.
    latest: Mutex<Option<watch::Receiver<OwnerState>>>,
}

#[derive(Clone)]
enum OwnerState {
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

    /// The command line for a tool that starts an Owner, or `None` for any other tool.
    pub fn command_line(&self, name: &str, arguments: &Value) -> Option<Result<Vec<String>>> {
        self.starts.iter().find(|start| start.tool.name == name).map(|start| start.command_line(arguments))
    }

    pub async fn start(&self, arguments: &[String], account: PathBuf) -> Result<ToolResult> {
        blocking(move || prepare_account(&account)).await?;
        let mut command = Command::new(&self.program.path);
        command.args(arguments).envs(self.program.env.iter().cloned()).stdin(Stdio::null());
        let child = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().map_err(tool_failed)?;
        let pid = child.id();
        let (sender, mut state) = watch::channel(OwnerState::Starting);
        tokio::spawn(async move {
            let failure = follow(child, &sender).await.err();
            sender.send_replace(OwnerState::Ended(failure));
        });
        drop(timeout(START_TIMEOUT, state.wait_for(|state| !matches!(state, OwnerState::Starting))).await);
        drop(
            timeout(EARLY_FAILURE_WAIT, state.wait_for(|state| matches!(state, OwnerState::Ended(_)))).await,
        );
        if let Some(failure) = failure_of(&state) {
            return Err(failure);
        }
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(state);
        Ok(ToolResult::json(
            &json!({"status": "started", "owner_pid": pid, "hint": format!("Call {WAIT_TOOL}.")}),
        ))
    }

    /// Why the newest Owner ended, if it failed.
    pub fn failure(&self) -> Option<Error> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).as_ref().and_then(failure_of)
    }
}

fn failure_of(state: &watch::Receiver<OwnerState>) -> Option<Error> {
    if let OwnerState::Ended(failure) = &*state.borrow() { failure.clone() } else { None }
}

/// Tracks a child Owner until it exits. Its Monitor lines only show that it is running, since their events
/// come whole from the `mcp` consumer.
async fn follow(mut child: Child, state: &watch::Sender<OwnerState>) -> Result<()> {
    let mut lines = Lines::new(child.stdout.take().ok_or_else(|| tool_failed("it has no stdout"))?);
    let mut reported_error = None;
    while let Some(line) = lines.next_line().await.map_err(tool_failed)? {
        let line: Value = serde_json::from_str(&line).map_err(tool_failed)?;
        reported_error = serde_json::from_value::<Error>(line["error"].clone()).ok();
        if reported_error.is_none() {
            state.send_replace(OwnerState::Running);
        }
    }
    match child.wait().await.map_err(tool_failed)? {
        status if status.success() => Ok(()),
        status => Err(reported_error.unwrap_or_else(|| {
            Error::new(Code::OwnerLost, format!("the Owner ended: {status}"), "Run `ccl join`.")
        })),
    }
}

/// Waits for the last game's Owner to end, and makes the consumer that the wait reads. It blocks.
fn prepare_account(account: &Path) -> Result<()> {
    let deadline = Instant::now() + PREVIOUS_EXIT_TIMEOUT;
    while Holder::of(account)?.is_some() && Instant::now() < deadline {
        thread::sleep(LOOK_INTERVAL);
    }
    // A consumer gets only the events after it is made, so it is made now. A busy one exists already.
    match Reader::open(account) {
        Err(failure) if failure.code != Code::ConsumerBusy => Err(failure),
        _ => Ok(()),
    }
}
