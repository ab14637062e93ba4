//! The replies of one run of headless games: each is asked for once, kept, and counted against the budget.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ccl_error::{Code, Error};
use ccl_manifest::sha256_hex;
use ccl_store::ReplyStore;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::transcript::Usage;
use crate::{Fallible, MAX_ERROR_CHARS, cut, diagnosis};

/// An endpoint is down once it has failed this many games in a row.
const MAX_FAILURES_IN_A_ROW: u32 = 3;
const LEAD_POLL: Duration = Duration::from_millis(10);

/// Shared by every seat of every game of a run.
pub struct Replies {
    store: ReplyStore,
    budget_tokens: Option<u64>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    spending: Spending,
    /// The estimate for the requests under way.
    reserved_tokens: u64,
    /// By agent.
    failures: BTreeMap<String, Failures>,
    /// Later seeds send no request until this one has had to. None lets every seed send.
    leading_seed: Option<u64>,
    has_asked: bool,
    stop: Option<Stop>,
}

#[derive(Default)]
struct Failures {
    in_a_row: u32,
    /// The server refused what the last request said, as it may in each run. Games that earlier runs
    /// finished then count as coming between, so that a few such games cannot stop every run.
    was_refusal: bool,
}

/// What a run has sent and received, and what it was spared.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Spending {
    pub requests: u64,
    pub tokens: u64,
    pub kept_replies: u64,
    pub kept_tokens: u64,
}

/// Why a run sends no more requests.
#[derive(Clone, Debug)]
pub enum Stop {
    /// It was interrupted, or has its answer.
    Asked,
    Budget,
    /// An endpoint is down, or replies cannot be kept.
    Broken(Error),
}

/// Why a seat cannot finish its game. Neither is the model's doing.
#[derive(Clone, Debug)]
pub enum Unfinished {
    /// [`Replies::stop`] says why.
    Stopped,
    Failed(Error),
}

/// What is stored for a request.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Answer {
    Reply {
        reply: Value,
        usage: Usage,
    },
    /// The conversation did not fit the model, and a shorter one then did.
    Overflow(String),
}

/// One seat's requests in one game.
pub(crate) struct SeatReplies {
    replies: Arc<Replies>,
    agent: String,
    seed: u64,
    state: Mutex<SeatState>,
}

#[derive(Default)]
struct SeatState {
    /// A digest of the seat, and of every request so far.
    key: String,
    /// Kept only once a later request succeeds, since a larger context may be the cure.
    overflows: Vec<(String, String)>,
    unfinished: Option<Unfinished>,
    used: Used,
}

/// All of a seat's requests, whether they were sent now or in an earlier run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Used {
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub is_estimated: bool,
}

impl Replies {
    pub fn new(store: ReplyStore, budget_tokens: Option<u64>) -> Self {
        Self { store, budget_tokens, state: Mutex::default() }
    }

    pub fn spending(&self) -> Spending {
        self.state().spending
    }

    pub fn stop(&self) -> Option<Stop> {
        self.state().stop.clone()
    }

    /// Whether an endpoint has failed a game, and has not answered since.
    pub fn is_failing(&self) -> bool {
        !self.state().failures.is_empty()
    }

    /// The requests under way still end, and their replies are kept. The first cause stands.
    pub fn stop_for(&self, cause: Stop) {
        self.state().stop.get_or_insert(cause);
    }

    /// Names the first seed whose result is still wanted. A run that the kept replies can settle then sends
    /// nothing, though it has begun later games.
    pub fn lead_with(&self, seed: u64) {
        self.state().leading_seed = Some(seed);
    }

    /// False if the run has stopped, or this request would pass the budget.
    async fn reserve(&self, seed: u64, tokens: u64) -> bool {
        loop {
            if let Some(is_reserved) = self.try_to_reserve(seed, tokens) {
                return is_reserved;
            }
            tokio::time::sleep(LEAD_POLL).await;
        }
    }

    /// None if the request must wait.
    fn try_to_reserve(&self, seed: u64, tokens: u64) -> Option<bool> {
        let mut state = self.state();
        state.has_asked |= state.leading_seed.is_none_or(|leading| seed <= leading);
        let fits =
            |more| self.budget_tokens.is_none_or(|it| state.spending.tokens.saturating_add(more) <= it);
        if state.stop.is_some() {
            return Some(false);
        }
        if state.has_asked && !fits(tokens) {
            state.stop = Some(Stop::Budget);
            return Some(false);
        }
        // The requests under way may cost less than their estimates.
        if !state.has_asked || !fits(tokens + state.reserved_tokens) {
            return None;
        }
        state.reserved_tokens += tokens;
        Some(true)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SeatReplies {
    /// `place` tells this seat and game from others, whose equal requests get replies of their own.
    pub fn new(replies: Arc<Replies>, agent: &str, seed: u64, place: &Value) -> Self {
        let state = SeatState { key: json!([agent, seed, place]).to_string(), ..SeatState::default() };
        Self { replies, agent: agent.into(), seed, state: state.into() }
    }

    pub fn used(&self) -> Used {
        self.state().used
    }

    /// Call it once a turn is over.
    pub fn unfinished(&self) -> Option<Unfinished> {
        let state = self.state();
        let overflow = state.overflows.last().map(|(_, cause)| Unfinished::Failed(self.error(cause)));
        state.unfinished.clone().or(overflow)
    }

    /// The kept reply to `request`, or else that of `send`. Neither may hold a secret.
    pub async fn answer(
        &self,
        request: &Value,
        estimated_tokens: u64,
        send: impl Future<Output = Fallible<(Value, Usage)>>,
    ) -> Fallible<Value> {
        let key = self.next_key(request)?;
        let kept = self.replies.store.get(&self.agent, &key).map_err(|error| self.give_up(error.into()))?;
        let answer = match kept {
            Some(kept) => {
                let State { spending, failures, .. } = &mut *self.replies.state();
                failures.retain(|agent, it| *agent != self.agent || !it.was_refusal);
                spending.kept_replies += 1;
                if let Answer::Reply { usage, .. } = &kept {
                    spending.kept_tokens = spending.kept_tokens.saturating_add(usage.total());
                }
                kept
            }
            None => self.ask(key, estimated_tokens, send).await?,
        };
        let (reply, usage) = match answer {
            Answer::Overflow(cause) => return Err(cause),
            Answer::Reply { reply, usage } => (reply, usage),
        };
        let overflows = std::mem::take(&mut self.state().overflows);
        for (key, cause) in overflows {
            self.keep(&key, Answer::Overflow(cause))?;
        }
        let used = &mut self.state().used;
        used.requests += 1;
        used.input_tokens = used.input_tokens.saturating_add(usage.input_tokens);
        used.output_tokens = used.output_tokens.saturating_add(usage.output_tokens);
        used.is_estimated |= usage.estimated;
        Ok(reply)
    }

    fn next_key(&self, request: &Value) -> Fallible<String> {
        let mut state = self.state();
        if state.unfinished.is_some() {
            return Err("its game cannot go on".into());
        }
        state.key = sha256_hex(json!([state.key, request]).to_string().as_bytes());
        Ok(state.key.clone())
    }

    async fn ask(
        &self,
        key: String,
        estimated_tokens: u64,
        send: impl Future<Output = Fallible<(Value, Usage)>>,
    ) -> Fallible<Answer> {
        if !self.replies.reserve(self.seed, estimated_tokens).await {
            self.state().unfinished = Some(Unfinished::Stopped);
            return Err("the run has stopped".into());
        }
        let sent = send.await;
        {
            let mut state = self.replies.state();
            state.reserved_tokens -= estimated_tokens;
            state.spending.requests += 1;
            state.failures.retain(|agent, _| *agent != self.agent || sent.is_err());
            let tokens = sent.as_ref().map_or(0, |(_, usage)| usage.total());
            state.spending.tokens = state.spending.tokens.saturating_add(tokens);
        }
        match sent {
            Ok((reply, usage)) => self.keep(&key, Answer::Reply { reply, usage }),
            Err(cause) if diagnosis::is_overflow(&cause) => {
                self.state().overflows.push((key, cause.clone()));
                Err(cause)
            }
            Err(cause) => {
                let error = self.error(&cause);
                self.state().unfinished = Some(Unfinished::Failed(error));
                Err(cause)
            }
        }
    }

    /// If another process has kept an answer in the meantime, that one stands.
    fn keep(&self, key: &str, answer: Answer) -> Fallible<Answer> {
        self.replies.store.keep(&self.agent, key, answer).map_err(|error| self.give_up(error.into()))
    }

    /// Counts a game that the endpoint has failed, and stops the run if it is down.
    pub fn count_failure(&self, error: &Error) {
        let mut state = self.replies.state();
        let failures = state.failures.entry(self.agent.clone()).or_default();
        failures.in_a_row += 1;
        failures.was_refusal = error.message.contains("answered 400");
        if failures.in_a_row >= MAX_FAILURES_IN_A_ROW {
            state.stop.get_or_insert(Stop::Broken(error.clone()));
        }
    }

    /// A reply that cannot be kept would be paid for twice.
    fn give_up(&self, error: Error) -> String {
        self.state().unfinished = Some(Unfinished::Stopped);
        self.replies.stop_for(Stop::Broken(error.clone()));
        error.message
    }

    fn error(&self, cause: &str) -> Error {
        let error = diagnosis::error(diagnosis::code_of(cause), &self.agent, cut(cause, MAX_ERROR_CHARS));
        match error.code {
            Code::AgentFailed => {
                error.hint("Put right what the message names. The same command then goes on from here.")
            }
            _ => error,
        }
    }

    fn state(&self) -> MutexGuard<'_, SeatState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
