//! When an agent takes a turn, and when a turn is cut off.

mod changes;
mod check;
mod due;
mod meeting;
mod stepped;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ccl_agent_hosts::Tools;
use ccl_error::{Code, Error, Result};
use ccl_owner::{ChangeSignal, Output};
use ccl_store::{Class, GameId, Store};
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use self::changes::AsyncChanges;
pub use self::check::CheckReport;
use self::due::Due;
pub use self::stepped::{Place, SteppedDriver, TurnReport};
use crate::agent::{Agent, Warning};
use crate::guard::GuardedTools;
use crate::inbox::{Batch, Inbox, Wakes};
use crate::prompt::{self, Character, MeetingRequest, Turn};
use crate::replies::SeatReplies;
use crate::secret::{Secret, Secrets};
use crate::transcript::{Record, Transcript};
use crate::{AgentConfig, Fallible, MAX_ERROR_CHARS, cut};

/// How long a turn has to finish once it is told to stop. After that its process is killed.
const STOP_TIMEOUT: Duration = Duration::from_secs(3);
/// The limit for the turn on `game_over`. It is within the time that the Owner gives its outputs.
const LAST_TURN_TIMEOUT: Duration = Duration::from_secs(5);
/// The least pause between turns that have no deadline, so that a Behavior that fails at once cannot keep
/// an agent busy.
const MIN_PAUSE: Duration = Duration::from_secs(1);

/// Gives the user a notice, from its code and message. It must not block.
type Notify = Box<dyn Fn(Code, String) + Send>;

pub struct DriverDeps {
    pub name: String,
    pub config: AgentConfig,
    /// Warnings about the agents' settings.
    pub warnings: Vec<String>,
    pub tools: Tools,
    /// The text of `SKILL.md`.
    pub skill: &'static str,
    /// Reads the persona and the memory. It is called for each turn, so that an edit takes effect.
    pub character: Box<dyn Fn() -> Character + Send>,
    pub notify: Notify,
    /// Where the relative paths of the settings start.
    pub workspace: PathBuf,
    /// Holds a working directory for each agent that names none.
    pub agent_folders: PathBuf,
    pub account_folder: PathBuf,
}

pub struct Driver {
    deps: DriverDeps,
    secrets: Secrets,
    agent: Agent,
    tools: GuardedTools,
    transcript: Option<Transcript>,
    /// The agent may have missed events: it is new, or its last turn did not complete.
    needs_brief: bool,
    /// The last brief in the conversation that ccl keeps for the agent, which the next turn need not repeat.
    told: Option<(GameId, Value)>,
    is_headless: bool,
    /// Why the last turn was lost. The user is told each cause once.
    failure: Option<String>,
    has_reported_unused_tool: bool,
}

impl Driver {
    pub fn new(deps: DriverDeps) -> Result<Self> {
        Self::build(deps, None)
    }

    /// With `replies`, it is for a headless table.
    fn build(mut deps: DriverDeps, replies: Option<Arc<SeatReplies>>) -> Result<Self> {
        let hint = "Correct its settings, which `ccl agent list` and `ccl config show` give.";
        let invalid =
            |cause| Error::new(Code::AgentInvalid, format!("the agent {:?}: {cause}", deps.name), hint);
        let variable = &deps.config.api_key_env;
        if !variable.is_empty() {
            // The name is not quoted, since people put the key itself there.
            let key = std::env::var(variable)
                .map_err(|_| invalid("the variable of `api_key_env` is not set".into()))?;
            deps.config.api_key = Secret::new(key);
        }
        let secrets = Secrets::of(&deps.config);
        let is_headless = replies.is_some();
        let (agent, tools) = Agent::new(&deps, &secrets, replies).map_err(invalid)?;
        Ok(Self {
            deps,
            secrets,
            agent,
            tools,
            transcript: None,
            needs_brief: true,
            told: None,
            is_headless,
            failure: None,
            has_reported_unused_tool: false,
        })
    }

    async fn play(&mut self, inbox: &mut Inbox<'_>, mut changes: AsyncChanges) -> Result<()> {
        self.deps.warnings.drain(..).for_each(|warning| (self.deps.notify)(Code::AgentSettings, warning));
        match self.prepare().await {
            Ok(warnings) => {
                for Warning { code, cause } in warnings {
                    tracing::warn!(cause, "the agent may not play as it is set to");
                    // An agent that refuses the MCP server may well have it in its own settings.
                    if code != Code::AgentSettings {
                        (self.deps.notify)(code, format!("{}: {cause}", self.deps.name));
                    }
                }
            }
            Err(cause) => self.report(Some(cause)),
        }
        let mut last_turn: Option<Instant> = None;
        loop {
            let is_closing = changes.is_closing();
            let pause = inbox.most_urgent()?.and_then(|class| self.pause_before(class));
            match pause.map(|pause| last_turn.map_or_else(Instant::now, |ended| ended + pause)) {
                Some(begin) if begin <= Instant::now() => {
                    let Some(batch) = inbox.take()? else { return Ok(()) };
                    let due = Due::of(&batch, inbox.store, Some(&changes))?
                        .filter(|due| self.may_make(due.request));
                    if due.is_some() && self.has_meeting_behavior().await {
                        // The events stay unacknowledged, and go with the next turn.
                        continue;
                    }
                    self.answer(&batch, due, inbox, &mut changes).await?;
                    inbox.acknowledge(batch.last_seq)?;
                    last_turn = Some(Instant::now());
                }
                _ if is_closing => return Ok(()),
                Some(begin) => drop(timeout_at(begin, changes.changed()).await),
                None => changes.changed().await,
            }
        }
    }

    async fn prepare(&mut self) -> Fallible<Vec<Warning>> {
        let prepared = timeout(self.deps.config.turn_timeout(), self.agent.prepare()).await;
        prepared.unwrap_or_else(|_| Err("it did not start in time".into()))
    }

    fn wakes(&self) -> Wakes {
        let config = &self.deps.config;
        if config.has_tools() && config.only_talks() && !config.has_full_turns() {
            Wakes::Talk
        } else {
            Wakes::All
        }
    }

    /// The pause before a turn for events of this class, or `None` if they get no turn of their own.
    fn pause_before(&self, class: Class) -> Option<Duration> {
        match class {
            Class::Deadline => Some(Duration::ZERO),
            _ if !self.deps.config.has_tools() => None,
            Class::Immediate | Class::Key if self.failure.is_none() => Some(MIN_PAUSE),
            _ => Some(self.deps.config.pause().max(MIN_PAUSE)),
        }
    }

    async fn answer(
        &mut self,
        batch: &Batch,
        due: Option<Due<'_>>,
        inbox: &mut Inbox<'_>,
        changes: &mut AsyncChanges,
    ) -> Result<()> {
        let (ask, turn_timeout) = (due.as_ref().map(|due| due.request), self.deps.config.turn_timeout());
        let Some(turn) = self.turn_for(batch, ask, inbox.store)? else { return Ok(()) };

        let stop = CancellationToken::new();
        let urgent = async {
            while inbox.most_urgent()? != Some(Class::Deadline) {
                changes.changed().await;
            }
            Ok::<_, Error>(())
        };
        let (outcome, error) = {
            let mut running_turn = Box::pin(self.take_turn(&turn, due, &stop));
            let (outcome, error) = tokio::select! {
                biased;
                result = &mut running_turn => (if result.is_ok() { "completed" } else { "failed" }, result.err()),
                urgent = urgent => urgent.map(|()| ("interrupted", None))?,
                () = sleep(turn_timeout) => ("timed_out", Some(format!("it took over {} s", turn_timeout.as_secs()))),
            };
            if !["completed", "failed"].contains(&outcome) {
                stop.cancel();
                let has_stopped = matches!(timeout(STOP_TIMEOUT, running_turn).await, Ok(Ok(())));
                tracing::debug!(has_stopped, "a turn was told to stop");
            }
            (outcome, error)
        };
        let spent_tokens = self.transcript.as_ref().map(|log| log.spent_tokens);
        tracing::info!(outcome, ?ask, events = batch.events.len(), spent_tokens, "the agent's turn ends");
        self.end_turn(outcome, error);
        Ok(())
    }

    fn end_turn(&mut self, outcome: &str, error: Option<String>) {
        self.needs_brief = outcome != "completed";
        let record = Record::Turn { outcome: outcome.into(), error: error.clone() };
        let unwritten = self.transcript.as_mut().and_then(|log| log.append(record).err());
        self.report(error.or(unwritten));
    }

    /// None if the agent could do nothing with the turn.
    fn turn_for(&self, batch: &Batch, ask: Option<MeetingRequest>, store: &Store) -> Result<Option<Turn>> {
        let is_useful = ask.is_some() || self.deps.config.has_tools();
        is_useful.then(|| self.make_turn(batch, ask, store)).transpose()
    }

    fn make_turn(&self, batch: &Batch, ask: Option<MeetingRequest>, store: &Store) -> Result<Turn> {
        let DriverDeps { config, skill, character, .. } = &self.deps;
        let wants_brief = ask.is_some() || self.needs_brief || batch.skipped_events > 0;
        let brief = if wants_brief { ccl_mailbox::brief(store)? } else { None };
        let has_tools = config.has_tools();
        let (text, whole_text, brief) = match (ask, brief) {
            (Some(ask), Some(brief)) if config.only_talks() && !config.has_full_turns() => {
                let told = self.told.as_ref().filter(|(game, _)| *game == batch.game).map(|(_, told)| told);
                let text = |told| prompt::short_text(batch, &brief, told, ask, has_tools);
                (text(told), told.map(|_| text(None)), Some(brief))
            }
            (_, brief) => (prompt::text(batch, brief, ask, has_tools), None, None),
        };
        Ok(Turn {
            game: batch.game,
            ask,
            instructions: prompt::instructions(skill, &character(), config),
            text,
            whole_text,
            brief,
            ends_with_call: config.only_talks(),
            is_follow_up: false,
        })
    }

    async fn take_turn(
        &mut self,
        turn: &Turn,
        due: Option<Due<'_>>,
        stop: &CancellationToken,
    ) -> Fallible<()> {
        let reply = self.prompt(turn, stop).await?;
        match due {
            None => Ok(()),
            Some(mut due) if self.deps.config.has_tools() => {
                self.ask_again_unless_made(turn, &mut due, stop).await
            }
            Some(due) => self.make_from_reply(turn, &due, &reply, stop).await,
        }
    }

    /// Sends the turn's text to the agent, and returns its reply.
    async fn prompt(&mut self, turn: &Turn, stop: &CancellationToken) -> Fallible<String> {
        let DriverDeps { name, account_folder, .. } = &self.deps;
        let log = match self.transcript.take().filter(|log| log.game == turn.game) {
            Some(log) => log,
            None if self.is_headless => Transcript::in_memory(turn.game, self.secrets.clone()),
            None => Transcript::open(account_folder, turn.game, name, self.secrets.clone())?,
        };
        let (earlier, compactions) = (self.told.take(), log.compactions);
        let log = self.transcript.insert(log);
        let reply = self.agent.turn(turn, log, stop).await?;
        // Of another agent's conversation, ccl cannot know how much is left.
        if matches!(self.agent, Agent::Loop(_)) && log.compactions == compactions {
            self.told = turn.brief.clone().map(|it| (turn.game, it)).or(earlier);
        }
        Ok(reply)
    }

    fn report(&mut self, failure: Option<String>) {
        let failure = failure.map(|cause| cut(&self.secrets.hide(&cause), MAX_ERROR_CHARS).to_owned());
        if failure != self.failure
            && let Some(cause) = &failure
        {
            tracing::warn!(cause, "the agent lost a turn");
            (self.deps.notify)(Code::AgentFailed, format!("{} lost a turn: {cause}", self.deps.name));
        }
        self.failure = failure;
    }
}

impl Output for Driver {
    fn run(mut self: Box<Self>, store: Store, signal: ChangeSignal) -> Result<()> {
        let (runtime, mut changes) = start_runtime(signal)?;
        let mut inbox = Inbox::open(&store, self.wakes())?;
        let is_over = || Ok::<_, Error>(store.latest_game()?.is_some_and(|game| game.ended_ms.is_some()));
        let playing = self.play(&mut inbox, changes.clone());
        let closed = async {
            changes.closing().await;
            if is_over()? {
                sleep(LAST_TURN_TIMEOUT).await;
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
        // A DNS lookup may still be running, and it cannot be cancelled.
        runtime.shutdown_background();
        if is_over()? {
            inbox.acknowledge(store.last_seq()?)?;
        }
        result
    }
}

fn start_runtime(signal: ChangeSignal) -> Result<(Runtime, AsyncChanges)> {
    let failed = |error| Error::new(Code::OwnerFailed, error, "Run the command again.");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    Ok((runtime, AsyncChanges::relay(signal).map_err(failed)?))
}
