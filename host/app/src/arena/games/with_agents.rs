//! The games of a run that has agents. They wait, cost tokens, and may fail.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ccl_agent_driver::{Spending, Stop};
use ccl_error::{Code, Error, Result};
use ccl_lab::{AgentReports, FinishedGame, Table, play_overlapping};
use ccl_sandbox::{Limits, THREAD_STACK_BYTES};
use serde::Serialize;

use crate::arena::Progress;
use crate::arena::agents::{RunAgents, Unplayed};

/// So many in a row cannot all be games that needed no reply.
const MAX_HELD_RESULTS: usize = 64;

/// What a run with agents adds to its result.
#[derive(Debug, Default, Serialize)]
pub struct AgentCompletion {
    pub agents: AgentReports,
    pub spent: Spending,
    /// They are in no other figure, and the next run plays them again.
    pub failed_games: Vec<FailedGame>,
    /// Why the run ended early by itself: its budget, or an endpoint that is down.
    pub stopped: Option<Error>,
}

#[derive(Debug, Serialize)]
pub struct FailedGame {
    pub seed: u64,
    pub error: Error,
}

pub(super) struct AgentGames<'run> {
    pub agents: RunAgents<'run>,
    progress: &'run dyn Progress,
    budget_tokens: Option<u64>,
    max_games: u64,
    finished_games: AtomicU64,
    /// Those of the finished games, whether their replies were new or kept.
    finished_tokens: AtomicU64,
    completion: Mutex<AgentCompletion>,
}

impl<'run> AgentGames<'run> {
    pub fn new(
        agents: RunAgents<'run>,
        progress: &'run dyn Progress,
        budget_tokens: Option<u64>,
        max_games: u64,
    ) -> Self {
        let (finished_games, finished_tokens, completion) = Default::default();
        Self { agents, progress, budget_tokens, max_games, finished_games, finished_tokens, completion }
    }

    /// Like [`super::Games::each`], but a seed whose endpoint fails is left out. False if it is cut short.
    pub fn each<T: Send>(
        &self,
        seeds: Range<u64>,
        jobs: usize,
        play: impl Fn(u64) -> Result<T, Unplayed> + Sync,
        mut collect: impl FnMut(T) -> Result<ControlFlow<()>>,
    ) -> Result<bool> {
        let replies = &self.agents.replies;
        let play = |seed| {
            self.follow_progress();
            if replies.stop().is_some() { Err(Unplayed::Stopped) } else { play(seed) }
        };
        // While an endpoint is down, the only games that end are those in which its agent dies before its first
        // turn. They would pass for the model's record, so results after a failure wait until it has answered.
        let (mut held, mut follows_failure, mut is_stopped) = (Vec::new(), false, false);
        let mut release = |held: &mut Vec<T>| {
            let ending =
                held.drain(..).map(&mut collect).find(|flow| !matches!(flow, Ok(ControlFlow::Continue(()))));
            ending.unwrap_or(Ok(ControlFlow::Continue(())))
        };
        let mut last_flow = Ok(ControlFlow::Continue(()));
        let take = |seed, result| {
            last_flow = match result {
                Ok(result) => {
                    held.push(result);
                    follows_failure &= replies.is_failing() && held.len() < MAX_HELD_RESULTS;
                    if follows_failure { Ok(ControlFlow::Continue(())) } else { release(&mut held) }
                }
                Err(Unplayed::Error(error)) => Err(error),
                Err(Unplayed::Failed(error)) => {
                    self.completion().failed_games.push(FailedGame { seed, error });
                    follows_failure = true;
                    Ok(ControlFlow::Continue(()))
                }
                Err(Unplayed::Stopped) => {
                    is_stopped = true;
                    Ok(ControlFlow::Break(()))
                }
            };
            let flow = last_flow.clone().unwrap_or(ControlFlow::Break(()));
            if flow.is_continue() {
                replies.lead_with(seed + 1);
            }
            flow
        };
        replies.lead_with(seeds.start);
        play_overlapping(seeds, jobs, THREAD_STACK_BYTES, play, take, || replies.stop_for(Stop::Asked))?;
        last_flow.map(drop)?;
        let Spending { tokens, kept_replies, .. } = replies.spending();
        let is_down = matches!(replies.stop(), Some(Stop::Broken(_))) || (tokens == 0 && kept_replies == 0);
        if is_down && !held.is_empty() {
            is_stopped = true;
        } else {
            release(&mut held).map(drop)?;
        }
        if is_stopped {
            self.completion().stopped = self.agents.stop_cause();
        }
        Ok(!is_stopped)
    }

    pub fn play(
        &self,
        table: &Table,
        seed: u64,
        limits: Option<&Limits>,
    ) -> Result<(FinishedGame, Option<Vec<u8>>), Unplayed> {
        let (game, recording) = self.agents.finish(table, seed, limits, &|| self.follow_progress())?;
        let tokens =
            game.played.agents.values().fold(0, |sum, (_, facts)| facts.tokens().saturating_add(sum));
        self.finished_tokens.fetch_add(tokens, Ordering::Relaxed);
        Ok((game, recording))
    }

    /// For each game, with or without agents.
    pub fn advance(&self) {
        self.finished_games.fetch_add(1, Ordering::Relaxed);
        self.follow_progress();
    }

    pub fn count(&self, game: &FinishedGame) {
        self.completion().agents.add_game(game);
    }

    /// An error if the endpoints have left nothing to report.
    pub fn end(self, has_results: bool) -> Result<AgentCompletion> {
        let completion = std::mem::take(&mut *self.completion());
        let breakdown = completion.stopped.as_ref().filter(|error| error.code != Code::BudgetSpent);
        match breakdown.or(completion.failed_games.first().map(|game| &game.error)) {
            Some(error) if !has_results => Err(error.clone()),
            _ => Ok(AgentCompletion { spent: self.agents.replies.spending(), ..completion }),
        }
    }

    fn follow_progress(&self) {
        if self.progress.is_interrupted() {
            self.agents.replies.stop_for(Stop::Asked);
        }
        let spending = self.agents.replies.spending();
        let mean = self
            .finished_tokens
            .load(Ordering::Relaxed)
            .checked_div(self.finished_games.load(Ordering::Relaxed));
        let expected = mean.map(|mean| {
            let to_pay = mean.saturating_mul(self.max_games).saturating_sub(spending.kept_tokens);
            to_pay.min(self.budget_tokens.unwrap_or(u64::MAX)).max(spending.tokens)
        });
        self.progress.spend(spending.tokens, expected);
    }

    fn completion(&self) -> MutexGuard<'_, AgentCompletion> {
        self.completion.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
