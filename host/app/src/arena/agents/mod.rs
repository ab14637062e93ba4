//! Language models at headless tables: the driver of live play, on a clock that waits for it.

mod calls;
mod cores;
mod history;
mod seat;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ccl_agent_driver::{Character, DriverDeps, Place, Replies, SteppedDriver, Stop};
use ccl_agent_hosts::{Program, Tool, Tools, tool_failed};
use ccl_error::{AtPath, Code, Error, Result};
use ccl_game::{Seat, Setup};
use ccl_lab::{AgentFacts, Agents, FinishedGame, Joined, Table};
use ccl_sandbox::Limits;
use ccl_store::ReplyStore;
use serde::Serialize;
use serde_json::Value;
use tokio::sync::mpsc;

use self::cores::Cores;
use self::history::History;
use self::seat::{AgentSeat, Call, relay};
use crate::modules::lineup::{AgentSettings, Lineup};
use crate::tools::{ToolSet, TurnCall};
use crate::workspace::{Context, agents, files};

/// A model that cannot play loses its turns in many ways.
const MAX_NOTICES: usize = 5;

/// Why a game has no result.
pub(super) enum Unplayed {
    /// It ends the command.
    Error(Error),
    /// An agent's endpoint failed, which is no loss of the agent's.
    Failed(Error),
    /// The run sends no more requests.
    Stopped,
}

#[derive(Debug, Serialize)]
pub struct Forgotten {
    pub agent: String,
    pub deleted_replies: usize,
}

/// What the agents of one run share.
pub(super) struct RunAgents<'run> {
    pub replies: Arc<Replies>,
    context: &'run Context,
    lineup: &'run Lineup<'run>,
    settings: BTreeMap<String, Arc<AgentSettings>>,
    tools: Vec<Tool>,
    program: Program,
    cores: Cores,
    notices: Arc<Mutex<BTreeSet<String>>>,
}

struct GameAgents<'game> {
    run: &'game RunAgents<'game>,
    table: &'game Table,
    seed: u64,
    identity: String,
    runtime: tokio::runtime::Runtime,
    around_turn: &'game dyn Fn(),
}

/// Deletes the kept replies of the agent of this name, which need no longer be configured.
pub fn forget(context: &Context, word: &str) -> Result<Forgotten> {
    let found = agents::roster(context)?.find(word).map(|(name, _)| name);
    let agent = found.clone().unwrap_or_else(|_| word.into());
    let file = agents::replies_file(context);
    let deleted_replies = if file.exists() { ReplyStore::open(&file)?.forget(&agent)? } else { 0 };
    match found {
        Err(error) if deleted_replies == 0 => Err(error),
        _ => Ok(Forgotten { agent, deleted_replies }),
    }
}

/// Plays one game with its recording, outside a run. Its agents may spend `budget_tokens` on what is not kept.
pub(super) fn record_one(
    context: &Context,
    lineup: &Lineup,
    table: &Table,
    seed: u64,
    budget_tokens: Option<u64>,
) -> Result<(FinishedGame, Vec<u8>)> {
    lineup.keep_modules()?;
    let limits = Some(context.sandbox()?.limits());
    let (game, recording) = match RunAgents::open(context, lineup, budget_tokens)? {
        None => table.finish_with(seed, &(), limits)?,
        Some(agents) => agents.finish(table, seed, limits, &|| ()).map_err(|unplayed| match unplayed {
            Unplayed::Error(error) | Unplayed::Failed(error) => error,
            Unplayed::Stopped => agents.stop_cause().unwrap_or_else(budget_spent),
        })?,
    };
    Ok((game, recording.unwrap_or_default()))
}

fn budget_spent() -> Error {
    let hint = "The replies so far are kept, so the same command goes on from here, with a new budget.";
    Error::new(Code::BudgetSpent, "the next request would pass `--budget-tokens`", hint)
}

impl<E: Into<Error>> From<E> for Unplayed {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

impl<'run> RunAgents<'run> {
    /// None if the lineup has no agent. A mistake in any agent's settings shows here, before a request.
    pub fn open(
        context: &'run Context,
        lineup: &'run Lineup<'run>,
        budget_tokens: Option<u64>,
    ) -> Result<Option<Self>> {
        let settings = BTreeMap::from_iter(lineup.agents());
        if settings.is_empty() {
            return Ok(None);
        }
        files::create_private_folder(&context.workspace.state())?;
        let agents = Self {
            replies: Arc::new(Replies::new(ReplyStore::open(&agents::replies_file(context))?, budget_tokens)),
            context,
            lineup,
            settings,
            tools: ToolSet::Turn.offers().into_iter().map(|offer| offer.tool).collect(),
            program: context.program()?,
            cores: Cores::new(super::cores()),
            notices: Arc::default(),
        };
        for name in agents.settings.keys() {
            agents.driver(name, &Place { seed: 0, seat: 0, table: "" })?;
        }
        Ok(Some(agents))
    }

    /// With `limits`, it gives the recording too. `around_turn` is called before and after each turn.
    pub fn finish(
        &self,
        table: &Table,
        seed: u64,
        limits: Option<&Limits>,
        around_turn: &dyn Fn(),
    ) -> Result<(FinishedGame, Option<Vec<u8>>), Unplayed> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.at(Path::new("an agent's connections"))?;
        let game =
            GameAgents { run: self, table, seed, identity: table.identity(seed), runtime, around_turn };
        let finished = self.cores.with_one(|| table.finish_with(seed, &game, limits));
        // A DNS lookup may still be running, and it cannot be cancelled.
        game.runtime.shutdown_background();
        finished
    }

    /// None unless the run has stopped by itself.
    pub fn stop_cause(&self) -> Option<Error> {
        match self.replies.stop()? {
            Stop::Asked => None,
            Stop::Budget => Some(budget_spent()),
            Stop::Broken(error) => Some(error),
        }
    }

    /// What the drivers have had to tell, such as why a turn was lost.
    pub fn notices(&self) -> Vec<String> {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    fn driver(&self, name: &str, place: &Place) -> Result<(SteppedDriver, mpsc::UnboundedReceiver<Call>)> {
        let (settings, notices, tools) =
            (self.settings[name].clone(), self.notices.clone(), self.tools.clone());
        let (sender, calls) = mpsc::unbounded_channel();
        let call = move |name: &str, arguments: &Value| {
            let tool = tools.iter().find(|tool| tool.name == name).ok_or_else(|| tool_failed(name))?;
            relay(&sender, TurnCall::read(tool, arguments)?)
        };
        let notify = move |_, message| {
            let mut notices = notices.lock().unwrap_or_else(PoisonError::into_inner);
            notices.insert(message);
            // Keeping the first in order makes them the same for any `--jobs`.
            if notices.len() > MAX_NOTICES {
                notices.pop_last();
            }
        };
        let deps = DriverDeps {
            name: name.into(),
            config: settings.config.clone(),
            warnings: Vec::new(),
            tools: Tools::new(self.tools.clone(), self.program.clone(), Arc::new(call)),
            skill: agents::SKILL,
            character: Box::new(move || Character {
                persona: settings.persona.clone(),
                memory: String::new(),
            }),
            notify: Box::new(notify),
            workspace: self.context.workspace.root().into(),
            agent_folders: agents::folders(self.context),
            account_folder: PathBuf::new(),
        };
        Ok((SteppedDriver::new(deps, self.replies.clone(), place)?, calls))
    }
}

impl GameAgents<'_> {
    fn wait_for<T>(&self, turn: impl Future<Output = T>) -> T {
        (self.around_turn)();
        let result = self.run.cores.without(|| self.runtime.block_on(turn));
        (self.around_turn)();
        result
    }
}

impl Agents for GameAgents<'_> {
    type Error = Unplayed;

    fn join(&self, seat: Seat, setup: &Setup) -> Result<Option<Joined<'_, Unplayed>>, Unplayed> {
        let modules = &self.table.seats[seat as usize - 1];
        let Some(agent) = &modules.agent else { return Ok(None) };
        let (driver, calls) =
            self.run.driver(&agent.name, &Place { seed: self.seed, seat, table: &self.identity })?;
        Ok(Some(Box::new(AgentSeat {
            game: self,
            driver,
            calls,
            history: History::new(seat, setup, modules)?,
            modules: self.run.lineup.modules_of(modules),
            setup: setup.clone(),
            next_turn_ms: None,
            facts: AgentFacts::default(),
        })))
    }
}
