//! The tools that run an Owner as a child of the server.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ccl_owner::{Failure, Holder, Result};
use serde_json::{Value, json};
use tokio::process::Child;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

use super::wait::{LOOK_INTERVAL, Reader, WAIT_TOOL};
use crate::rpc::Lines;
use crate::table::{Allowed, Offer};
use crate::tools::cannot_run;
use crate::{Outcome, Program, Tool};

const STARTS: [(Allowed, &str); 5] = [
    (("start match", &["llm_model"]), "Queue for a match"),
    (("start training", &["mode"]), "Open a training room against bots, and begin its first round"),
    (("start room", &[]), "Open a room for friends; its code comes in the event `room_joined`"),
    (("join", &["force"]), "Go on with the queue, room or game that the account is in"),
    (("join room", &["code"]), "Join a friend's room"),
];

/// The last game's Owner outlives its `game_over` by a moment.
const VACATING_TIME: Duration = Duration::from_secs(3);
/// Under the 30 s that hosts give a tool. An Owner that is still compiling by then goes on.
const STARTING_TIME: Duration = Duration::from_secs(20);
/// A failing Owner may first print lines that an earlier one left.
const FAILING_TIME: Duration = Duration::from_millis(300);

pub(super) struct Owners {
    pub tools: Vec<Tool>,
    program: Program,
    /// Of the newest one that started.
    latest: Mutex<Option<watch::Receiver<Life>>>,
}

#[derive(Clone)]
enum Life {
    Starting,
    Running,
    Ended(Option<Failure>),
}

impl Owners {
    pub fn new(table: &clap::Command, program: Program) -> Self {
        let tools = STARTS.iter().filter_map(|(allowed, purpose)| {
            let description = format!("{purpose}. It returns at once: then call {WAIT_TOOL}");
            Some(Tool::new(Offer { description, ..Offer::find(table, allowed)? }))
        });
        Self { tools: tools.collect(), program, latest: Mutex::default() }
    }

    pub async fn start(&self, arguments: &[String], account: PathBuf) -> Result<Outcome> {
        let deadline = Instant::now() + VACATING_TIME;
        while Holder::of(&account)?.is_some() && Instant::now() < deadline {
            sleep(LOOK_INTERVAL).await;
        }
        // A consumer hears only of what comes after it is made. One that is busy has been made.
        match Reader::open(account).await {
            Err(failure) if failure.code != "CONSUMER_BUSY" => return Err(failure),
            _ => {}
        }
        let mut command = self.program.command(arguments);
        let child = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().map_err(cannot_run)?;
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
        Ok(Outcome::json(
            &json!({"status": "started", "owner_pid": pid, "hint": format!("Call {WAIT_TOOL}.")}),
        ))
    }

    /// Why the newest Owner ended, if it failed.
    pub fn failure(&self) -> Option<Failure> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).as_ref().and_then(failure_of)
    }
}

fn failure_of(life: &watch::Receiver<Life>) -> Option<Failure> {
    if let Life::Ended(failure) = &*life.borrow() { failure.clone() } else { None }
}

/// The Monitor's lines only show that the Owner is up. Their events come whole from the `mcp` consumer.
async fn follow(mut child: Child, life: &watch::Sender<Life>) -> Result<()> {
    let mut lines = Lines::new(child.stdout.take().ok_or_else(|| cannot_run("it has no stdout"))?);
    let mut told = None;
    while let Some(line) = lines.next_line().await.map_err(cannot_run)? {
        let line: Value = serde_json::from_str(&line).map_err(cannot_run)?;
        told = serde_json::from_value::<Failure>(line["error"].clone()).ok();
        if told.is_none() {
            life.send_replace(Life::Running);
        }
    }
    match child.wait().await.map_err(cannot_run)? {
        status if status.success() => Ok(()),
        status => Err(told.unwrap_or_else(|| {
            Failure::new(Failure::LOST, format!("the Owner ended: {status}"), "Run `ccl join`.")
        })),
    }
}
