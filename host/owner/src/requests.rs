//! What a short command can ask of the Owner.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use ccl_error::{Code, Error, Result};
use ccl_runtime::Command;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::engine::{EngineRequest, Message};
use crate::errors;
use crate::owner::{Exit, Shared, Stage};
use crate::{LoadTime, leave};

/// How long a request waits for an Owner that is still finding its seat.
const JOIN_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a request waits for a game to begin, so that a command right after `start match` or `game
/// start-room` finds its game.
const GAME_START_TIMEOUT: Duration = Duration::from_secs(2);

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
    /// Starts or cancels a Behavior. With `wait`, a start answers with the run's `behavior_ended`.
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
    /// It is in a game, or has been in a queue or a room.
    #[serde(default)]
    pub has_place: bool,
}

impl Request {
    /// How long a caller waits for the answer.
    pub(crate) fn timeout(&self) -> Duration {
        match self {
            Self::Command { wait: true, .. } => Duration::MAX,
            // It may have modules to compile.
            Self::Reload => Duration::from_secs(180),
            // The store can be read without it.
            Self::Flush => Duration::from_secs(2),
            // This is under the 30 s that agent hosts give a command, and over the lifetime of an
            // unanswered action.
            _ => Duration::from_secs(25),
        }
    }

    pub(crate) async fn answer(self, shared: &Arc<Shared>) -> Result<Value> {
        let engine_request = match self {
            Self::Status => {
                let in_game = matches!(*shared.stage.borrow(), Stage::Playing(_));
                return Ok(json!(Status {
                    pid: std::process::id(),
                    lobby_url: shared.lobby.url().to_string(),
                    in_game,
                    has_place: in_game || shared.is_in_lobby.load(Ordering::Relaxed)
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
                return shared.writer.notice(code, &message).await.map(|()| Value::Null);
            }
            Self::Command { command, wait } => EngineRequest::Command { command, wait },
            Self::Stack => EngineRequest::Stack,
            Self::Stats => EngineRequest::Stats,
            Self::Moment => EngineRequest::Moment,
            Self::Act { id, meeting, request } => {
                EngineRequest::Act(ccl_client::Order { id, request, meeting: Some(meeting) })
            }
        };
        ask_engine(shared, engine_request).await
    }
}

async fn engine(shared: &Shared) -> Result<mpsc::Sender<Message>> {
    let mut stage = shared.stage.subscribe();
    let game_begins = stage.wait_for(|stage| !matches!(stage, Stage::Waiting));
    drop(tokio::time::timeout(GAME_START_TIMEOUT, game_begins).await);
    let settled =
        async { stage.wait_for(|stage| !matches!(stage, Stage::Joining)).await.map(|stage| stage.clone()) };
    match tokio::time::timeout(JOIN_TIMEOUT, settled).await {
        Ok(Ok(Stage::Playing(engine))) => Ok(engine),
        Ok(_) => Err(errors::not_in_game()),
        Err(_) => Err(Error::new(
            Code::NotConnected,
            "the Owner has not reached the game yet",
            "Try again shortly.",
        )),
    }
}

async fn ask_engine(shared: &Shared, engine_request: EngineRequest) -> Result<Value> {
    let unanswered = match engine_request {
        EngineRequest::Act(_) => errors::unknown_outcome(),
        _ => Error::new(Code::OwnerLost, "the game or the Owner ended before the answer", "Run `ccl load`."),
    };
    let (reply, answer) = oneshot::channel();
    engine(shared)
        .await?
        .send(Message::Ask(engine_request, reply))
        .await
        .map_err(|_| errors::not_in_game())?;
    answer.await.unwrap_or(Err(unanswered))
}

async fn quit(shared: &Shared) -> Result<Value> {
    // Without this lock, the Owner could see that it has no seat, and exit while its arena is still
    // answering.
    let _quitting = shared.quitting.lock().await;
    let left = leave(&shared.lobby).await?;
    shared.exit.send_replace(Some(Exit::Quit));
    Ok(json!({ "left": left }))
}

async fn reload(shared: &Arc<Shared>) -> Result<Value> {
    // Reloads run one at a time, so that older modules cannot replace newer ones.
    let _reloading = shared.reloading.lock().await;
    let is_waiting = matches!(*shared.stage.borrow(), Stage::Waiting);
    let is_playing = !is_waiting && engine(shared).await.is_ok();
    let time = if is_playing { LoadTime::DuringGame } else { LoadTime::BeforeGame };
    let modules = shared.load_modules(time).await?;
    let problems = modules.problems.clone();
    let in_game =
        is_playing && ask_engine(shared, EngineRequest::SetModules(Box::new(modules))).await.is_ok();
    Ok(json!({ "in_game": in_game, "problems": problems }))
}
