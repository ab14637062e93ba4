//! A game over a WebSocket.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::http::HeaderMap;
use axum::response::Response;
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesOrdered;
use futures_util::{FutureExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::exchange::{Query, bearer};
use super::game::View;
use super::limit::Bucket;
use super::{App, MAX_JSON_BYTES, PLAY_RATE, Shared};
use crate::api_error::ApiError;
use crate::engine::Feed;
use crate::store::AccountId;

const MAX_OPEN_ACTIONS: usize = 256;
const READ_BUFFER_BYTES: usize = 4 << 10;

#[derive(Deserialize)]
pub(super) struct StreamQuery {
    api_key: Option<String>,
    game_id: Option<String>,
    /// The last event that the client has read. Giving it turns on the `resume` extension.
    after: Option<u64>,
}

struct Stream {
    app: Arc<App>,
    account: AccountId,
    feed: Feed,
    socket: WebSocket,
    resumes: bool,
    /// The last event sent.
    seq: u64,
    /// The tick of the last state sent.
    tick: Option<u32>,
    /// The pending results, in the order of their actions, since a client without ids relies on that order.
    /// `None` stands for a result that only a resend can give.
    results: FuturesOrdered<BoxFuture<'static, Option<Value>>>,
}

/// A state message. It is serialized straight to text, since a full arena sends thousands a second.
#[derive(Serialize)]
#[serde(tag = "type", rename = "state")]
struct StateMessage<'view> {
    data: &'view View,
    #[serde(flatten)]
    resume: Option<ResumeFields>,
}

/// What `resume` adds to a state.
#[derive(Serialize)]
struct ResumeFields {
    after: u64,
    last_seq: u64,
    more: bool,
    catch_up: bool,
    meeting_id: u32,
}

/// Why a stream ends: a close code and its reason.
struct Close(u16, &'static str);

const PEER_GONE: Close = Close(close_code::AWAY, "gone");
const SERVER_FAILED: Close = Close(close_code::AGAIN, "server_busy");

pub(super) async fn open(
    State(app): Shared,
    Query(query): Query<StreamQuery>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, ApiError> {
    let account = app.authenticate(query.api_key.as_deref().or(bearer(&headers)))?;
    let upgrade = upgrade.map_err(ApiError::bad_request)?;
    let feed = app.feed(account, query.game_id).await?;
    let after = query.after.filter(|_| app.options.extensions);
    let upgrade = upgrade.max_message_size(MAX_JSON_BYTES).max_frame_size(MAX_JSON_BYTES);
    Ok(upgrade.read_buffer_size(READ_BUFFER_BYTES).on_upgrade(move |socket| {
        let seq = after.unwrap_or_else(|| feed.presence.streamed.load(Relaxed));
        let results = FuturesOrdered::new();
        Stream { app, account, feed, socket, resumes: after.is_some(), seq, tick: None, results }.run()
    }))
}

impl Stream {
    async fn run(mut self) {
        let ended = self.app.stop.child_token();
        let presence_guard = self.feed.presence.begin_stream(&ended);
        let Close(code, reason) = tokio::select! {
            biased;
            () = ended.cancelled() => Close(close_code::AWAY, "replaced_or_stopping"),
            Err(close) = self.serve_connection() => close,
        };
        drop(presence_guard);
        let closing = async {
            self.socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await?;
            // Closing with a message unread would reset the connection, and lose the game's last state.
            while code == close_code::NORMAL && self.socket.recv().await.transpose()?.is_some() {}
            Ok::<_, axum::Error>(())
        };
        let outcome = timeout(self.app.options.request_timeout, closing).await;
        tracing::debug!(reason, ?outcome, "a stream ended");
    }

    async fn serve_connection(&mut self) -> Result<std::convert::Infallible, Close> {
        let mut rate_limit = Bucket::new(PLAY_RATE.at_speed(self.app.options.speed));
        self.send_update().await?;
        loop {
            tokio::select! {
                Some(result) = self.results.next() => self.send(result.ok_or(SERVER_FAILED)?).await?,
                changed = self.feed.snapshots.changed() => {
                    // A tick's results go before its state.
                    while let Some(Some(result)) = self.results.next().now_or_never() {
                        self.send(result.ok_or(SERVER_FAILED)?).await?;
                    }
                    changed.map_err(|_| Close(close_code::NORMAL, "no_active_game"))?;
                    self.send_update().await?;
                }
                message = self.socket.recv(), if self.results.len() < MAX_OPEN_ACTIONS => {
                    let message = message.ok_or(PEER_GONE)?.map_err(|_| Close(close_code::SIZE, "unreadable_frame"))?;
                    if !rate_limit.take() {
                        return Err(Close(close_code::POLICY, "rate_limited"));
                    }
                    self.on_message(message).await?;
                }
            }
        }
    }

    async fn on_message(&mut self, message: Message) -> Result<(), Close> {
        let text = match &message {
            Message::Text(text) if text.trim() == "ping" => return self.send("pong").await,
            Message::Text(text) => text.as_str(),
            Message::Close(_) => return Err(PEER_GONE),
            Message::Binary(_) | Message::Ping(_) | Message::Pong(_) => return Ok(()),
        };
        let action = match ccl_wire::parse(text) {
            Ok(mut message) if message["type"] == "action" => message["data"].take(),
            // Perhaps a later version's message.
            Ok(message) if message["type"].is_string() => return Ok(()),
            _ => Value::Null,
        };
        let mut result = json!({ "type": "action_result", "action": action["action"] });
        if self.app.options.extensions && action["action_id"].is_string() {
            result["action_id"] = action["action_id"].clone();
        }
        let acting = self.app.act(self.account, Some(self.feed.game), action);
        self.results.push_back(Box::pin(async move {
            let outcome = acting.await;
            result["success"] = outcome.is_ok().into();
            match outcome {
                Ok(done) => result["data"] = json!(done),
                Err(failure) if failure.status.is_server_error() => return None,
                Err(failure) if failure.code == ApiError::NO_ACTIVE_GAME.code => {
                    result["error"] = "game_over".into()
                }
                Err(failure) => result["error"] = failure.message.into(),
            }
            Some(result)
        }));
        Ok(())
    }

    /// Sends the latest state, with every event that this stream has not sent yet.
    async fn send_update(&mut self) -> Result<(), Close> {
        let snapshot = self.feed.snapshots.borrow_and_update().clone();
        let earlier_tick = self.tick.replace(snapshot.state.tick);
        loop {
            let after = self.seq.min(snapshot.last_seq);
            let (mut view, last_seq) =
                self.app.view(&self.feed, &snapshot, after).await.map_err(|_| SERVER_FAILED)?;
            let more = last_seq < snapshot.last_seq;
            for (seq, event) in (after + 1..).zip(&mut view.new_events).filter(|_| self.resumes) {
                event.fields.insert("seq".into(), seq.into());
            }
            if !more {
                view.add_spotted(&snapshot, earlier_tick.unwrap_or(snapshot.state.tick));
            }
            if self.resumes {
                let (meeting_id, catch_up) = (snapshot.meeting, earlier_tick.is_none());
                self.send_state(&view, Some(ResumeFields { after, last_seq, more, catch_up, meeting_id }))
                    .await?;
            } else {
                if !view.new_events.is_empty() {
                    self.send(json!({ "type": "event_batch", "data": view.new_events })).await?;
                }
                self.send_state(&view, None).await?;
                self.feed.presence.streamed.fetch_max(last_seq, Relaxed);
            }
            self.seq = last_seq;
            if !more {
                return Ok(());
            }
        }
    }

    async fn send_state(&mut self, data: &View, resume: Option<ResumeFields>) -> Result<(), Close> {
        self.send(serde_json::to_string(&StateMessage { data, resume }).map_err(|_| SERVER_FAILED)?).await
    }

    async fn send(&mut self, message: impl ToString) -> Result<(), Close> {
        let sending = self.socket.send(Message::text(message.to_string()));
        let sent = timeout(self.app.options.request_timeout, sending).await;
        sent.map_err(|_| Close(close_code::POLICY, "slow_reader"))?.map_err(|_| PEER_GONE)
    }
}
