//! What a short command can ask of the Owner.

use std::sync::Arc;
use std::time::Duration;

use ccl_error::{Code, Error, Result};
use ccl_game::EventType;
use ccl_runtime::Command;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::engine::{Message, Question};
use crate::errors;
use crate::owner::{Exit, Shared, Stage};
use crate::{LoadTime, leave};

/// How long a request waits for an Owner that is still finding its seat.
const SETTLING_TIME: Duration = Duration::from_secs(20);
/// A command that follows `start match` or `game start-room` at once should find its game.
const BEGINNING_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Gives a [`Status`].
    Status,
    /// Ends the Owner, and keeps the seat.
    Stop,
    /// Leaves the queue, room or game, and ends the Owner.
    Quit,
    /// Reads the settings and one's own modules again, and swaps in what changed. Gives `problems`.
    Reload,
    /// Answers once every epoch so far is committed.
    Flush,
    /// With `wait`, a start answers with the run's `behavior_ended`.
    Command { command: Command, wait: bool },
    /// Commits a `notice` event.
    Notice { code: Code, message: String },
    /// Gives the control stack.
    Stack,
    /// Gives each module's costs in this game.
    Stats,
    /// Gives `game`, `meeting` and `remembers_ids`, which an [`Self::Act`] is made for.
    Moment,
    /// Goes straight to the server, with an id that makes a retry safe.
    Act { id: String, meeting: u32, request: ccl_game::Request },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub pid: u32,
    pub lobby_url: String,
    pub in_game: bool,
}

impl Request {
    /// How long a caller waits for the answer.
    pub(crate) fn patience(&self) -> Duration {
        match self {
            Self::Command { wait: true, .. } => Duration::MAX,
            // It may have modules to compile.
            Self::Reload => Duration::from_secs(180),
            // The store can be read without it.
            Self::Flush => Duration::from_secs(2),
            // Under the 30 s that agent hosts give a command, and over the life of an unanswered action.
            _ => Duration::from_secs(25),
        }
    }

    pub(crate) async fn answer(self, shared: &Arc<Shared>) -> Result<Value> {
        let question = match self {
            Self::Status => {
                let in_game = matches!(*shared.stage.borrow(), Stage::Playing(_));
                return Ok(json!(Status {
                    pid: std::process::id(),
                    lobby_url: shared.lobby.url().to_string(),
                    in_game
                }));
            }
            Self::Stop => {
                shared.exit.send_replace(Some(Exit::Replaced));
                return Ok(Value::Null);
            }
            Self::Quit => return quit(shared).await,
            Self::Reload => return reload(shared).await,
            Self::Flush => return shared.writer.ask(|_| Ok(Value::Null)).await,
            Self::Notice { code, message } => {
                let notice = ccl_game::Event::new(EventType::Notice, 0)
                    .with("code", code.as_ref())
                    .with("message", message);
                return shared.writer.note(notice).await.map(|()| Value::Null);
            }
            Self::Command { command, wait } => Question::Command { command, wait },
            Self::Stack => Question::Stack,
            Self::Stats => Question::Stats,
            Self::Moment => Question::Moment,
            Self::Act { id, meeting, request } => {
                Question::Act(ccl_client::Order { id, request, meeting: Some(meeting) })
            }
        };
        ask_engine(shared, question).await
    }
}

async fn engine(shared: &Shared) -> Result<mpsc::Sender<Message>> {
    let mut stage = shared.stage.subscribe();
    drop(
        tokio::time::timeout(BEGINNING_TIME, stage.wait_for(|stage| !matches!(stage, Stage::Waiting))).await,
    );
    let settled =
        async { stage.wait_for(|stage| !matches!(stage, Stage::Joining)).await.map(|stage| stage.clone()) };
    match tokio::time::timeout(SETTLING_TIME, settled).await {
        Ok(Ok(Stage::Playing(engine))) => Ok(engine),
        Ok(_) => Err(errors::not_in_game()),
        Err(_) => Err(Error::new(
            Code::NotConnected,
            "the Owner has not reached the game yet",
            "Try again shortly.",
        )),
    }
}

async fn ask_engine(shared: &Shared, question: Question) -> Result<Value> {
    let unanswered = match question {
        Question::Act(_) => errors::unknown_outcome(),
        _ => Error::new(Code::OwnerLost, "the game or the Owner ended before the answer", "Run `ccl load`."),
    };
    let (reply, answer) = oneshot::channel();
    engine(shared).await?.send(Message::Ask(question, reply)).await.map_err(|_| errors::not_in_game())?;
    answer.await.unwrap_or(Err(unanswered))
}

async fn quit(shared: &Shared) -> Result<Value> {
    // Or the Owner would see that it has no seat, and exit with its arena half way through.
    let _quitting = shared.quitting.lock().await;
    let left = leave(&shared.lobby).await?;
    shared.exit.send_replace(Some(Exit::Quit));
    Ok(json!({ "left": left }))
}

async fn reload(shared: &Arc<Shared>) -> Result<Value> {
    // One at a time, or an older reading could overtake a newer.
    let _reloading = shared.reloading.lock().await;
    let is_waiting = matches!(*shared.stage.borrow(), Stage::Waiting);
    let is_playing = !is_waiting && engine(shared).await.is_ok();
    let equipment =
        shared.equip(if is_playing { LoadTime::DuringGame } else { LoadTime::BeforeGame }).await?;
    let problems = equipment.problems.clone();
    let in_game = is_playing && ask_engine(shared, Question::Equip(Box::new(equipment))).await.is_ok();
    Ok(json!({ "in_game": in_game, "problems": problems }))
}
