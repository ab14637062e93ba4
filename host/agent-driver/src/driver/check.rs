//! Trying an agent on one speech and one vote. Each turn runs to its end, and the first fault is the result.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use ccl_error::{Code, Error, Result};
use ccl_owner::{ChangeSignal, Output};
use ccl_store::Store;
use serde::Serialize;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use super::changes::AsyncChanges;
use super::due::Due;
use super::{Driver, start_runtime};
use crate::agent::Warning;
use crate::inbox::{Batch, Inbox};
use crate::prompt::MeetingRequest;
use crate::{MAX_ERROR_CHARS, cut, diagnosis};

#[derive(Debug, Serialize)]
#[serde(tag = "status", rename = "ok")]
pub struct CheckReport {
    pub agent: String,
    /// Whether it spoke and voted with the game's tools, and not by its replies.
    pub tools: bool,
    /// What the other players heard.
    pub speech: String,
    /// How long each of its turns took.
    pub speech_secs: f64,
    pub vote_secs: f64,
    pub warnings: Vec<String>,
}

struct Check {
    driver: Driver,
    result: Sender<Result<CheckReport>>,
}

struct CheckedTurn {
    /// Empty for a vote.
    text: String,
    secs: f64,
}

impl Driver {
    /// An output for an Owner whose game begins with a meeting. The result comes unless the Owner ends first.
    pub fn into_check(self) -> (Box<dyn Output>, Receiver<Result<CheckReport>>) {
        let (result, receiver) = mpsc::channel();
        (Box::new(Check { driver: self, result }), receiver)
    }

    async fn check(&mut self, store: &Store, mut changes: AsyncChanges) -> Result<CheckReport> {
        if !self.may_make(MeetingRequest::Speech) || !self.may_make(MeetingRequest::Vote) {
            return Err(
                self.fault(Code::AgentTools, "`allow_tools` or `deny_tools` forbids it to speak or vote")
            );
        }
        let mut warnings = std::mem::take(&mut self.deps.warnings);
        for Warning { code, cause } in self.prepare().await.map_err(|cause| self.diagnose(&cause))? {
            if code != Code::AgentSettings {
                return Err(self.fault(code, cause));
            }
            warnings.push(cause.into());
        }
        let mut inbox = Inbox::open(store, self.wakes())?;
        let speech = self.check_turn(&mut inbox, &mut changes).await?;
        let vote = self.check_turn(&mut inbox, &mut changes).await?;
        Ok(CheckReport {
            agent: self.deps.name.clone(),
            tools: self.deps.config.has_tools(),
            speech: speech.text,
            speech_secs: speech.secs,
            vote_secs: vote.secs,
            warnings,
        })
    }

    async fn check_turn(&mut self, inbox: &mut Inbox<'_>, changes: &mut AsyncChanges) -> Result<CheckedTurn> {
        let (batch, mut due) = next_due(inbox, changes).await?;
        let turn = self.make_turn(&batch, Some(due.request), inbox.store)?;
        let (began, turn_timeout) = (Instant::now(), self.deps.config.turn_timeout());
        let never = CancellationToken::new();
        let running_turn = async {
            let reply = self.prompt(&turn, &never).await?;
            if !self.deps.config.has_tools() {
                self.make_from_reply(&turn, &due, &reply, &never).await?;
            }
            Ok(reply)
        };
        let late = |_| Err(format!("it took over {} s", turn_timeout.as_secs()));
        let reply = timeout(turn_timeout, running_turn).await.unwrap_or_else(late);
        let (reply, secs) = (reply.map_err(|cause| self.diagnose(&cause))?, tenths(began.elapsed()));

        due.stays_open().await.map_err(|cause| self.diagnose(&cause))?;
        let Some(made) = due.made()? else {
            let cause = format!("it did not call {}, and replied {reply:?}", due.request.tool());
            return Err(self.fault(Code::AgentTools, &cause));
        };
        inbox.acknowledge(batch.last_seq)?;
        Ok(CheckedTurn { text: made.event.text("text").unwrap_or_default().into(), secs })
    }

    fn diagnose(&self, cause: &str) -> Error {
        self.fault(diagnosis::code_of(cause), cause)
    }

    fn fault(&self, code: Code, cause: &str) -> Error {
        diagnosis::error(code, &self.deps.name, cut(&self.secrets.hide(cause), MAX_ERROR_CHARS))
    }
}

impl Output for Check {
    fn run(mut self: Box<Self>, store: Store, signal: ChangeSignal) -> Result<()> {
        let (runtime, mut changes) = start_runtime(signal)?;
        let checking = self.driver.check(&store, changes.clone());
        runtime.block_on(async {
            tokio::select! {
                result = checking => drop(self.result.send(result)),
                () = changes.closing() => {}
            }
        });
        // A DNS lookup may still be running, and it cannot be cancelled.
        runtime.shutdown_background();
        Ok(())
    }
}

async fn next_due<'a>(inbox: &mut Inbox<'a>, changes: &mut AsyncChanges) -> Result<(Batch, Due<'a>)> {
    loop {
        if let Some(batch) = inbox.take()?
            && let Some(due) = Due::of(&batch, inbox.store, Some(changes))?
        {
            return Ok((batch, due));
        }
        changes.changed().await;
    }
}

fn tenths(time: Duration) -> f64 {
    (time.as_secs_f64() * 10.0).round() / 10.0
}
