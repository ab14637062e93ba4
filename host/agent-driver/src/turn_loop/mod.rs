//! The turn loop: call the model, run the tools that it asks for, and feed back their results.
//! It knows only a [`ModelClient`] and a [`ToolExecutor`].

mod compaction;

use ccl_agent_hosts::{Tool, ToolResult};
use ccl_error::{Code, Error};
use ccl_mailbox::safe_json;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::prompt::Turn;
use crate::transcript::{Call, Message, Record, Transcript, Usage};
use crate::{AgentConfig, Fallible};

const MAX_STEPS: usize = 12;
const MAX_CALLS_PER_STEP: usize = 16;
const MAX_RESULT_CHARS: usize = 20_000;
/// For estimates. English prose has about four bytes to a token, and JSON and Chinese have fewer.
const BYTES_PER_TOKEN: usize = 3;
const CUT_SHORT: &str = "Your reply was cut off at the length limit. Be brief.";

pub(crate) trait ModelClient {
    async fn complete(&mut self, request: &Request<'_>) -> Result<Completion, ModelError>;
}

pub(crate) trait ToolExecutor {
    fn list(&self) -> &[Tool];
    /// Runs a tool. A forbidden or wrong call has a result too, which the model is told.
    async fn execute(&self, name: &str, arguments: &Value) -> ToolResult;
}

pub(crate) struct Request<'a> {
    pub instructions: &'a str,
    pub messages: Vec<Message>,
    pub tools: &'a [Tool],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Completion {
    pub text: String,
    pub calls: Vec<Call>,
    pub reasoning: Option<String>,
    /// The model ran into its limit of output tokens.
    pub is_cut_short: bool,
    pub usage: Option<Usage>,
}

pub(crate) struct ModelError {
    pub cause: String,
    /// The conversation no longer fits the model.
    pub is_overflow: bool,
}

pub(crate) struct Limits {
    /// The budget for one game, or 0 for no limit.
    budget_tokens: u64,
    history_tokens: u64,
    history_turns: usize,
}

pub(crate) struct TurnLoop<M, T> {
    pub model: M,
    pub tools: T,
    pub limits: Limits,
}

impl Limits {
    pub fn of(config: &AgentConfig) -> Self {
        let (history_tokens, history_turns) = (config.max_history_tokens(), config.max_history_turns());
        Self { budget_tokens: config.budget_tokens, history_tokens, history_turns }
    }
}

impl<M: ModelClient, T: ToolExecutor> TurnLoop<M, T> {
    /// Runs one turn, whose text is the transcript's last message. Returns the model's last reply.
    pub async fn turn(
        &mut self,
        turn: &Turn,
        log: &mut Transcript,
        stop: &CancellationToken,
    ) -> Fallible<String> {
        self.compact(turn, log, stop).await?;
        let mut earlier = log.messages.len() - 1;
        let is_offered = |tool: &&str| self.tools.list().iter().any(|it| it.name == *tool);
        let mut required_tool = turn.required_tool().filter(is_offered);
        for _ in 0..MAX_STEPS {
            let messages = compaction::with_summary(log);
            let request = Request { instructions: &turn.instructions, messages, tools: self.tools.list() };
            let Completion { text, mut calls, reasoning, is_cut_short, .. } =
                match ask(&mut self.model, &self.limits, &request, log, stop).await {
                    Ok(Some(completion)) => completion,
                    Ok(None) => return Ok(String::new()),
                    Err(error) if error.is_overflow && earlier > 0 => {
                        compaction::drop_oldest(turn, log, std::mem::take(&mut earlier))?;
                        continue;
                    }
                    Err(error) => return Err(error.cause),
                };
            calls.truncate(MAX_CALLS_PER_STEP);
            for (index, call) in calls.iter_mut().enumerate().filter(|(_, call)| call.id.is_empty()) {
                call.id = format!("call_{}_{index}", log.spent_tokens);
            }
            log.add_message(Message::Assistant { text: text.clone(), calls: calls.clone(), reasoning })?;
            let was_required = required_tool.is_some();
            if calls.is_empty() {
                let reminder = match required_tool.take() {
                    Some(tool) => format!("Nobody heard that. Call {tool} now."),
                    None if is_cut_short && !self.tools.list().is_empty() => CUT_SHORT.into(),
                    None => return Ok(text),
                };
                log.add_message(Message::User { text: reminder })?;
            }
            for call in calls.iter().take_while(|_| !stop.is_cancelled()) {
                let outcome = self.run(call, is_cut_short).await;
                required_tool.take_if(|tool| *tool == call.name && !outcome.is_error);
                let text = crate::cut(&outcome.text, MAX_RESULT_CHARS).into();
                log.add_message(Message::Tool { call: call.id.clone(), text })?;
            }
            if turn.ends_with_call && was_required && required_tool.is_none() && !calls.is_empty() {
                return Ok(text);
            }
        }
        Err(format!("it did not end its turn in {MAX_STEPS} steps"))
    }

    async fn run(&self, call: &Call, is_cut_short: bool) -> ToolResult {
        let is_bare = call.arguments.trim().is_empty() && !is_cut_short;
        match serde_json::from_str(if is_bare { "{}" } else { &call.arguments }) {
            Ok(arguments) => self.tools.execute(&call.name, &arguments).await,
            Err(_) if is_cut_short => {
                Error::new(Code::ReplyCutShort, CUT_SHORT, "Call the tool again.").into()
            }
            Err(error) => {
                let message = format!("the arguments are not JSON: {error}");
                Error::new(Code::MalformedArguments, message, "Call the tool again, as its schema says.")
                    .into()
            }
        }
    }
}

/// Sends one request, and counts it against the budget. Returns `None` if the turn is stopped first.
async fn ask(
    model: &mut impl ModelClient,
    limits: &Limits,
    request: &Request<'_>,
    log: &mut Transcript,
    stop: &CancellationToken,
) -> Result<Option<Completion>, ModelError> {
    let failed = |cause| ModelError { cause, is_overflow: false };
    if stop.is_cancelled() {
        return Ok(None);
    }
    if limits.budget_tokens > 0 && log.spent_tokens >= limits.budget_tokens {
        return Err(failed(format!("its budget of {} tokens for this game is spent", limits.budget_tokens)));
    }
    let completion = stop.run_until_cancelled(model.complete(request)).await.transpose()?;
    // A request that is abandoned is paid for too.
    let usage = completion.as_ref().and_then(|it| it.usage).unwrap_or_else(|| {
        let tools: Vec<_> = request.tools.iter().map(|it| (&it.name, &it.description, &it.schema)).collect();
        Usage {
            input_tokens: tokens_in(&json!([request.instructions, request.messages, tools])),
            output_tokens: completion
                .as_ref()
                .map_or(0, |it| tokens_in(&json!([it.text, it.calls, it.reasoning]))),
            estimated: true,
        }
    });
    log.append(Record::Usage(usage)).map_err(failed)?;
    Ok(completion)
}

pub(crate) fn tokens_in(json: &Value) -> u64 {
    safe_json(json).len().div_ceil(BYTES_PER_TOKEN) as u64
}
