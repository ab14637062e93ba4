//! The queue and the rooms.

use axum::extract::State;
use axum::http::HeaderMap;
use ccl_error::Code;
use ccl_game::Role;
use ccl_wire::lobby::{GAME_TYPE, GameServer};
use ccl_wire::{Discovery, Extension, Participation, QueueStatus, Room, TrainingMode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::exchange::{Body, Caller, Data, Query, Reply};
use super::{App, Shared};
use crate::api_error::ApiError;
use crate::engine::Engine;
use crate::store::AccountId;

const OFFERED: [Extension; 10] = [
    Extension::Resume,
    Extension::Participation,
    Extension::Rooms,
    Extension::Training,
    Extension::Rename,
    Extension::Competition,
    Extension::Forfeit,
    Extension::Spectate,
    Extension::Story,
    Extension::Health,
];
const OLD_GAME_TYPE: &str = "shrimp_crab";
const MAX_MODEL_CHARS: usize = 100;

#[derive(Deserialize)]
pub(super) struct Queue {
    game_type: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct NewRoom {
    training: Option<TrainingMode>,
}

#[derive(Deserialize)]
pub(super) struct RoomCode {
    code: String,
}

#[derive(Deserialize)]
pub(super) struct Mode {
    mode: TrainingMode,
}

#[derive(Deserialize)]
pub(super) struct RoleLock {
    role: Option<String>,
}

pub(super) async fn discovery(State(app): Shared) -> Data<Discovery> {
    Data(Discovery {
        server: "ccl-arena".into(),
        version: env!("CARGO_PKG_VERSION").into(),
        extensions: OFFERED
            .iter()
            .map(|it| it.id())
            .chain([super::docs::EXTENSION])
            .chain(app.options.embedded.then_some(Extension::FastForward.id()))
            .map(Into::into)
            .collect(),
        registration_invite_required: app.options.invite_code.is_some(),
    })
}

pub(super) async fn participation(State(app): Shared, Caller(account): Caller) -> Reply<Participation> {
    app.engine.call(move |engine| engine.participation(account)).await.map(Data)
}

pub(super) async fn join_queue(
    State(app): Shared,
    Caller(account): Caller,
    headers: HeaderMap,
    Body(queue): Body<Queue>,
) -> Reply<QueueStatus> {
    let model = headers.get("x-llm-model").map(|model| String::from_utf8_lossy(model.as_bytes()));
    let model: Option<String> = model.map(|model| model.chars().take(MAX_MODEL_CHARS).collect());
    queue
        .status_after(&app, &headers, account, move |engine| engine.join_queue(account, model.as_deref()))
        .await
}

pub(super) async fn queue_status(
    app: Shared,
    caller: Caller,
    headers: HeaderMap,
    queue: Query<Queue>,
) -> Reply<QueueStatus> {
    queue.0.status_after(&app, &headers, caller.0, |_| Ok(())).await
}

pub(super) async fn leave_queue(
    State(app): Shared,
    Caller(account): Caller,
    headers: HeaderMap,
    Query(queue): Query<Queue>,
) -> Reply<QueueStatus> {
    queue.status_after(&app, &headers, account, move |engine| Ok(engine.store.dequeue(account)?)).await
}

impl Queue {
    async fn status_after(
        self,
        app: &App,
        headers: &HeaderMap,
        account: AccountId,
        change: impl FnOnce(&mut Engine) -> Result<(), ApiError> + Send + 'static,
    ) -> Reply<QueueStatus> {
        if !matches!(self.game_type.as_deref(), None | Some(GAME_TYPE | OLD_GAME_TYPE)) {
            return Err(ApiError::invalid(
                Code::UnknownGameType,
                format!("`game_type` must be `{GAME_TYPE}`"),
            ));
        }
        let mut status =
            app.engine.call(move |engine| change(engine).and_then(|()| engine.queue_status(account))).await?;
        if status.game_id.is_some() {
            let url = app.options.base_url(headers)?;
            let address = url.host_str().unwrap_or_default().to_owned();
            let port = url.port_or_known_default().unwrap_or_default();
            status.game_server = Some(GameServer { address, port, same_as_lobby: app.options.extensions });
        }
        if !app.options.extensions {
            status.game_id = None;
        }
        Ok(Data(status))
    }
}

pub(super) async fn create_room(
    State(app): Shared,
    Caller(account): Caller,
    Body(new): Body<NewRoom>,
) -> Reply<Room> {
    app.engine.call(move |engine| engine.create_room(account, new.training)).await.map(Data)
}

pub(super) async fn join_room(
    State(app): Shared,
    Caller(account): Caller,
    Body(body): Body<RoomCode>,
) -> Reply<Room> {
    app.engine.call(move |engine| engine.join_room(account, &body.code)).await.map(Data)
}

pub(super) async fn leave_room(State(app): Shared, Caller(account): Caller) -> Reply<Value> {
    app.engine.call(move |engine| engine.leave_room(account)).await.map(|()| Data(json!({})))
}

pub(super) async fn start_round(State(app): Shared, Caller(account): Caller) -> Reply<Room> {
    app.engine.call(move |engine| engine.start_round(account)).await.map(Data)
}

pub(super) async fn set_training_mode(
    State(app): Shared,
    Caller(account): Caller,
    Body(body): Body<Mode>,
) -> Reply<Room> {
    app.engine.call(move |engine| engine.set_training_mode(account, body.mode)).await.map(Data)
}

pub(super) async fn lock_role(
    State(app): Shared,
    Caller(account): Caller,
    Body(lock): Body<RoleLock>,
) -> Reply<Room> {
    let unknown = || {
        ApiError::invalid(Code::UnknownRole, format!("the roles are {}", Role::ALL.map(Role::id).join(", ")))
    };
    let role = lock.role.map(|role| Role::from_id(&role).ok_or_else(unknown)).transpose()?;
    app.engine.call(move |engine| engine.lock_role(account, role)).await.map(Data)
}
