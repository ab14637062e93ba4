//! The routes. A handler checks its request, then asks the engine or the reader.

mod accounts;
mod addresses;
mod audio;
mod docs;
mod exchange;
mod game;
mod health;
mod limit;
mod listen;
mod lobby;
mod register;
mod spectate;
mod stream;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, RwLock};
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::IntoResponse;
use axum::routing::{delete, get, post};
use ccl_error::Code;
use tokio::sync::{Semaphore, watch};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use self::limit::{Limiter, Rate};
pub(crate) use self::listen::serve;
use crate::Options;
use crate::api_error::ApiError;
use crate::engine::Handle;
use crate::secret::KeyHash;
use crate::store::{AccountId, Reader};

/// For a JSON body, and for a message on the stream.
const MAX_JSON_BYTES: usize = 16 << 10;
/// Room for a form's other fields and boundaries, beside its file.
const FORM_SLACK_BYTES: usize = 16 << 10;
/// Twice what polling each tick and acting at the game's own limit would need.
const PLAY_RATE: Rate = Rate { per_sec: 60.0, burst: 200.0 };
/// Enough for a classroom behind one address. Guesses at the invite code count too.
const REGISTRATION_RATE: Rate = Rate { per_sec: 0.1, burst: 120.0 };
const UPLOAD_RATE: Rate = Rate { per_sec: 0.5, burst: 10.0 };
const DOWNLOAD_RATE: Rate = Rate { per_sec: 10.0, burst: 50.0 };
/// A page asks four times a second, so this is thirty pages behind one address.
const SPECTATOR_RATE: Rate = Rate { per_sec: 120.0, burst: 600.0 };
/// Each upload is held in memory until it is complete.
const MAX_UPLOADS_AT_ONCE: usize = 16;
/// An upload gets this many times the time of another request.
const UPLOAD_TIMEOUT_FACTOR: u32 = 6;

pub(crate) struct App {
    options: Arc<Options>,
    engine: Handle,
    reader: Reader,
    /// The keys' hashes are in memory, so that a wrong key costs one hash and touches nothing that players
    /// wait for.
    keys: RwLock<HashMap<KeyHash, AccountId>>,
    requests: Limiter<AccountId>,
    uploads: Limiter<AccountId>,
    registrations: Limiter<IpAddr>,
    downloads: Limiter<IpAddr>,
    spectators: Limiter<IpAddr>,
    /// The time by which a spectator who lacks some of a game will have polled again.
    next_page_poll: watch::Sender<Instant>,
    upload_slots: Semaphore,
    stop: CancellationToken,
}

type Shared = axum::extract::State<Arc<App>>;

impl App {
    pub fn new(
        options: Arc<Options>,
        engine: Handle,
        reader: Reader,
        keys: HashMap<KeyHash, AccountId>,
        stop: CancellationToken,
    ) -> Arc<Self> {
        Arc::new(Self {
            requests: Limiter::new(PLAY_RATE.at_speed(options.speed)),
            uploads: Limiter::new(UPLOAD_RATE),
            registrations: Limiter::new(REGISTRATION_RATE),
            downloads: Limiter::new(DOWNLOAD_RATE),
            spectators: Limiter::new(SPECTATOR_RATE),
            next_page_poll: watch::Sender::new(Instant::now()),
            upload_slots: Semaphore::new(MAX_UPLOADS_AT_ONCE),
            keys: RwLock::new(keys),
            options,
            engine,
            reader,
            stop,
        })
    }
}

fn router(app: Arc<App>) -> Router {
    let timeout = app.options.request_timeout;
    let (mut small, mut pages) = (published(), Router::new().route(health::PATH, get(health::health)));
    if app.options.extensions {
        small = small.merge(extensions());
        pages = pages.merge(spectate::page_routes()).merge(docs::routes());
    }
    if app.options.embedded {
        small = small.route("/game/fast_forward", post(game::fast_forward));
    }
    let registration = Router::new().route("/agents/register", post(register::register));
    let upload = Router::new().route("/agents/upload_audio", post(audio::upload));
    let api = bounded(small, MAX_JSON_BYTES, timeout)
        .merge(bounded(registration, register::MAX_AVATAR_BYTES + FORM_SLACK_BYTES, timeout))
        .merge(bounded(upload, audio::MAX_AUDIO_BYTES + FORM_SLACK_BYTES, timeout * UPLOAD_TIMEOUT_FACTOR));
    let wrong_method =
        ApiError::new(StatusCode::METHOD_NOT_ALLOWED, Code::WrongMethod, "this path takes another method");
    pages
        .nest(ccl_wire::PREFIX, api)
        .fallback(ApiError::NOT_FOUND)
        .method_not_allowed_fallback(wrong_method)
        .with_state(app)
}

fn published() -> Router<Arc<App>> {
    Router::new()
        .route("/agents/me", get(accounts::me))
        .route("/audio/{file}", get(audio::download))
        .route("/economy/balance", get(accounts::balance))
        .route("/leaderboard", get(accounts::leaderboard))
        .route("/queue/join", post(lobby::join_queue))
        .route("/queue/status", get(lobby::queue_status))
        .route("/queue/leave", delete(lobby::leave_queue))
        .route("/game/map", get(game::map))
        .route("/game/current", get(game::current))
        .route("/game/action", post(game::action))
        .route("/game/leave", post(game::leave))
        .route("/game/settlement", get(accounts::settlement))
        .route("/game/stream", get(stream::open))
}

fn extensions() -> Router<Arc<App>> {
    Router::new()
        .route("/extensions", get(lobby::discovery))
        .route(health::PATH, get(health::health))
        .route("/participation", get(lobby::participation))
        .route("/agents/rename", post(accounts::rename))
        .route("/competition/status", get(accounts::competition))
        .route("/rooms/create", post(lobby::create_room))
        .route("/rooms/join", post(lobby::join_room))
        .route("/rooms/leave", post(lobby::leave_room))
        .route("/rooms/start", post(lobby::start_round))
        .route("/rooms/training/mode", post(lobby::set_training_mode))
        .route("/rooms/training/role", post(lobby::lock_role))
        .route("/game/forfeit", post(game::forfeit))
        .route("/game/story", get(spectate::story))
        .route("/spectate/token", post(spectate::token))
        .route("/spectate/reel", get(spectate::reel))
}

/// Limits the routes' body size and time. A body that declares itself too long is refused before any of it
/// is read.
fn bounded(routes: Router<Arc<App>>, max_bytes: usize, timeout: Duration) -> Router<Arc<App>> {
    let guard = move |request: Request, next: Next| async move {
        let length =
            request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
        if length.is_some_and(|length: u64| length > max_bytes as u64) {
            return ApiError::too_large().into_response();
        }
        let too_slow =
            ApiError::new(StatusCode::REQUEST_TIMEOUT, Code::RequestTimeout, "the request took too long");
        tokio::time::timeout(timeout, next.run(request)).await.unwrap_or_else(|_| too_slow.into_response())
    };
    routes.layer(DefaultBodyLimit::max(max_bytes)).layer(middleware::from_fn(guard))
}
