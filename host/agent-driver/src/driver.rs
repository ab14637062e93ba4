//! When an agent takes a turn, and when a turn is cut off.

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use ccl_agent_hosts::Tools;
use ccl_error::{Code, Error, Result};
use ccl_owner::{ChangeSignal, Output, WaitResult};
use ccl_store::{Class, Store};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::agent::Agent;
use crate::guard::Guarded;
use crate::inbox::{Batch, Inbox};
use crate::prompt::{self, Ask, Character, Turn};
use crate::secret::{Secret, Secrets};
use crate::transcript::{Record, Transcript};
use crate::turn_loop::ToolExecutor;
use crate::{AgentConfig, Fallible, cut, reply};

/// How long a turn has to wind up once it is told to stop. After that its process is ended.
const STOPPING_TIME: Duration = Duration::from_secs(3);
/// For the turn on `game_over`, within the time that the Owner gives its outputs.
const FAREWELL_TIME: Duration = Duration::from_secs(5);
/// Between turns that have no deadline, so that a Behavior that fails at once cannot spin an agent.
const MIN_REST: Duration = Duration::from_secs(1);
const MAX_ERROR_CHARS: usize = 300;

/// Gives the user a notice, from its code and message. It must not block.
type Notify = Box<dyn Fn(Code, String) + Send>;

pub struct DriverDeps {
    pub name: String,
    pub config: AgentConfig,
    /// About the agents' settings.
    pub warnings: Vec<String>,
    pub tools: Tools,
    /// The text of `SKILL.md`.
    pub skill: &'static str,
    /// Read for each turn, so that an edit takes effect.
    pub character: Box<dyn Fn() -> Character + Send>,
    pub notify: Notify,
    /// Where the relative paths of the settings start.
    pub workspace: PathBuf,
    /// Holds a working directory for each agent that names none.
    pub homes: PathBuf,
    pub account_folder: PathBuf,
}

pub struct Driver {
    parts: DriverDeps,
    secrets: Secrets,
    agent: Agent,
    tools: Guarded,
    transcript: Option<Transcript>,
    /// The agent may have missed events: it is new, or its last turn did not complete.
    needs_brief: bool,
    /// Why the last turn was lost. The user is told each cause once.
    failure: Option<String>,
}

/// The Owner's bell, as Tokio can wait for it.
#[derive(Clone)]
struct Alarm(watch::Receiver<WaitResult>);

impl Driver {
    pub fn new(mut parts: DriverDeps) -> Result<Self> {
        let hint = "Correct its settings, which `ccl agent list` and `ccl config show` give.";
        let invalid =
            |cause| Error::new(Code::AgentInvalid, format!("the agent {:?}: {cause}", parts.name), hint);
        let variable = &parts.config.api_key_env;
        if !variable.is_empty() {
            // The name is not quoted, since people put the key itself there.
            let key = std::env::var(variable)
                .map_err(|_| invalid("the variable of `api_key_env` is not set".into()))?;
            parts.config.api_key = Secret::new(key);
        }
        let secrets = Secrets::of(&parts.config);
        let (agent, tools) = Agent::assemble(&parts, &secrets).map_err(invalid)?;
        Ok(Self { parts, secrets, agent, tools, transcript: None, needs_brief: true, failure: None })
    }

    async fn play(&mut self, inbox: &mut Inbox<'_>, mut alarm: Alarm) -> Result<()> {
        self.parts.warnings.drain(..).for_each(|warning| (self.parts.notify)(Code::AgentSettings, warning));
        let prepared = timeout(self.parts.config.turn_time(), self.agent.prepare()).await;
        self.report(prepared.unwrap_or_else(|_| Err("it did not start in time".into())).err());
        let mut last_turn: Option<Instant> = None;
        loop {
            let is_closing = *alarm.0.borrow_and_update() == WaitResult::Closing;
            let rest = inbox.loudest()?.and_then(|class| self.rest_before(class));
            match rest.map(|rest| last_turn.map_or_else(Instant::now, |ended| ended + rest)) {
                Some(due) if due <= Instant::now() => {
                    let Some(batch) = inbox.take()? else { return Ok(()) };
                    self.answer(&batch, inbox, &mut alarm).await?;
                    inbox.acknowledge(batch.last_seq)?;
                    last_turn = Some(Instant::now());
                }
                _ if is_closing => return Ok(()),
                Some(due) => drop(timeout_at(due, alarm.rung()).await),
                None => alarm.rung().await,
            }
        }
    }

    /// None if events of this class get no turn of their own.
    fn rest_before(&self, class: Class) -> Option<Duration> {
        match class {
            Class::Deadline => Some(Duration::ZERO),
            _ if !self.parts.config.has_tools() => None,
            Class::Immediate | Class::Key if self.failure.is_none() => Some(MIN_REST),
            _ => Some(self.parts.config.pause().max(MIN_REST)),
        }
    }

    async fn answer(&mut self, batch: &Batch, inbox: &mut Inbox<'_>, alarm: &mut Alarm) -> Result<()> {
        let DriverDeps { config, skill, character, .. } = &self.parts;
        let (ask, has_tools, turn_time) = (Ask::of(batch), config.has_tools(), config.turn_time());
        if ask.is_none() && !has_tools {
            return Ok(());
        }
        let wants_brief = ask.is_some() || self.needs_brief || batch.skipped_events > 0;
        let brief = if wants_brief { ccl_mailbox::brief(inbox.store)? } else { None };
        let instructions = prompt::instructions(skill, &character(), &config.system_prompt, has_tools);
        let turn =
            Turn { game: batch.game, ask, instructions, text: prompt::text(batch, brief, ask, has_tools) };

        let stop = CancellationToken::new();
        let urgent = async {
            while inbox.loudest()? != Some(Class::Deadline) {
                alarm.rung().await;
            }
            Ok::<_, Error>(())
        };
        let (outcome, error) = {
            let mut taking = Box::pin(self.take(&turn, &stop));
            let (outcome, error) = tokio::select! {
                biased;
                taken = &mut taking => (if taken.is_ok() { "completed" } else { "failed" }, taken.err()),
                urgent = urgent => urgent.map(|()| ("interrupted", None))?,
                () = sleep(turn_time) => ("timed_out", Some(format!("it took over {} s", turn_time.as_secs()))),
            };
            if !["completed", "failed"].contains(&outcome) {
                stop.cancel();
                let has_stopped = matches!(timeout(STOPPING_TIME, taking).await, Ok(Ok(())));
                tracing::debug!(has_stopped, "a turn was told to stop");
            }
            (outcome, error)
        };
        self.needs_brief = outcome != "completed";
        let record = Record::Turn { outcome: outcome.into(), error: error.clone() };
        let unwritten = self.transcript.as_mut().and_then(|log| log.append(record).err());
        let spent_tokens = self.transcript.as_ref().map(|log| log.spent_tokens);
        tracing::info!(outcome, ?ask, events = batch.events.len(), spent_tokens, "the agent's turn ends");
        self.report(error.or(unwritten));
        Ok(())
    }

    async fn take(&mut self, turn: &Turn, stop: &CancellationToken) -> Fallible<()> {
        let DriverDeps { name, config, account_folder, .. } = &self.parts;
        let log = match self.transcript.take().filter(|log| log.game == turn.game) {
            Some(log) => log,
            None => Transcript::open(account_folder, turn.game, name, self.secrets.clone())?,
        };
        let reply = self.agent.turn(turn, self.transcript.insert(log), stop).await?;
        let Some(ask) = turn.ask.filter(|_| !config.has_tools() && !stop.is_cancelled()) else {
            return Ok(());
        };
        let outcome =
            self.tools.execute(ask.tool(), &reply::arguments(ask, &self.secrets.hide(&reply))?).await;
        if outcome.is_error { Err(format!("its reply was refused: {}", outcome.text)) } else { Ok(()) }
    }

    fn report(&mut self, failure: Option<String>) {
        let failure = failure.map(|cause| cut(&self.secrets.hide(&cause), MAX_ERROR_CHARS).to_owned());
        if let Some(cause) = failure.as_ref().filter(|_| failure != self.failure) {
            tracing::warn!(cause, "the agent lost a turn");
            (self.parts.notify)(Code::AgentFailed, format!("{} lost a turn: {cause}", self.parts.name));
        }
        self.failure = failure;
    }
}

impl Output for Driver {
    fn run(mut self: Box<Self>, store: Store, mut bell: ChangeSignal) -> Result<()> {
        let failed = |error| Error::new(Code::OwnerFailed, error, "Run the command again.");
        let (rings, alarm) = watch::channel(WaitResult::Committed);
        let relay = move || {
            while rings.send(bell.wait(Duration::MAX)).is_ok() && *rings.borrow() != WaitResult::Closing {}
        };
        thread::Builder::new().name("agent-bell".into()).spawn(relay).map_err(failed)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
        let (mut inbox, mut alarm) = (Inbox::open(&store)?, Alarm(alarm));
        let is_over = || Ok::<_, Error>(store.latest_game()?.is_some_and(|game| game.ended_ms.is_some()));
        let playing = self.play(&mut inbox, alarm.clone());
        let closed = async {
            drop(alarm.0.wait_for(|rung| *rung == WaitResult::Closing).await);
            if is_over()? {
                sleep(FAREWELL_TIME).await;
            }
            Ok(())
        };
        let result = runtime.block_on(async {
            tokio::select! {
                biased;
                closed = closed => closed,
                played = playing => played,
            }
        });
        // A name may still be resolving.
        runtime.shutdown_background();
        if is_over()? {
            inbox.acknowledge(store.last_seq()?)?;
        }
        result
    }
}

impl Alarm {
    async fn rung(&mut self) {
        if self.0.changed().await.is_err() {
            std::future::pending::<()>().await;
        }
    }
}
