//! The lobby's routes: the published ones, and ccl's extensions.

use std::sync::Arc;
use std::time::Duration;

use ccl_error::Code;
use ccl_wire::lobby::{GAME_TYPE, GameServer};
use ccl_wire::{
    Competition, Discovery, Extension, Key, Participation, Profile, QueueStatus, Registered, Room,
    Settlement, Spectating, SpectatorEntries, Standing, Status, TrainingMode,
};
use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::sync::OnceCell;
use url::Url;

use crate::Error;
use crate::endpoint::Endpoint;

/// Far more than a game of some hours fills.
const MAX_REEL_REPLIES: usize = 512;
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(120);
const GAME_TYPE_QUERY: &[(&str, &str)] = &[("game_type", GAME_TYPE)];

/// One lobby, as one account. Clones share their connections.
#[derive(Clone, Debug)]
pub struct Lobby {
    pub(crate) endpoint: Endpoint,
    discovery: Arc<OnceCell<Discovery>>,
}

#[derive(Clone, Debug, Default)]
pub struct Registration {
    pub name: String,
    pub description: Option<String>,
    pub persona_id: Option<u8>,
    pub avatar_url: Option<String>,
    pub invite_code: Option<String>,
}

impl Lobby {
    /// Makes a client, without sending a request. The URL may have a path.
    pub fn new(url: &str) -> Result<Self, Error> {
        Ok(Self { endpoint: Endpoint::new(url, None)?, discovery: Arc::default() })
    }

    pub fn with_key(mut self, key: Key) -> Self {
        self.endpoint.key = Some(key);
        self
    }

    pub fn url(&self) -> &Url {
        &self.endpoint.base
    }

    /// Fetches the server's extensions, and caches them. A server without the route has none.
    pub async fn discover(&self) -> Result<&Discovery, Error> {
        let ask = async || match self.endpoint.get("/extensions", &[]).await {
            Err(error @ Error::Refused { .. }) if !error.is_transient() => Ok(Discovery::default()),
            // Some sites answer every unknown path with their home page.
            Err(Error::BadReply { .. }) => Ok(Discovery::default()),
            other => other,
        };
        self.discovery.get_or_try_init(ask).await
    }

    pub async fn register(&self, registration: &Registration) -> Result<Registered, Error> {
        let fields = [
            ("name", Some(registration.name.clone())),
            ("description", registration.description.clone()),
            ("persona_id", registration.persona_id.map(|id| id.to_string())),
            ("avatar_url", registration.avatar_url.clone()),
            ("invite_code", registration.invite_code.clone()),
        ];
        let given = fields.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let form = given.fold(Form::new(), |form, (name, value)| form.text(name, value));
        let request = self.endpoint.request(Method::POST, "/agents/register").multipart(form);
        self.endpoint.send(request).await.map_err(|error| self.endpoint.blame_address(error))
    }

    pub async fn me(&self) -> Result<Profile, Error> {
        self.endpoint.get("/agents/me", &[]).await.map_err(|error| self.endpoint.blame_address(error))
    }

    /// Checks that the address is a lobby's. It needs no key.
    pub async fn check_address(&self) -> Result<(), Error> {
        match self.me().await {
            Err(Error::Refused { status: 401 | 403, .. }) => Ok(()),
            answer => answer.map(drop),
        }
    }

    /// Fails if the server says that its games cannot go on.
    pub async fn health(&self) -> Result<(), Error> {
        if !self.discover().await?.has(Extension::Health) {
            return Ok(());
        }
        self.endpoint.get("/health", &[]).await.map(|IgnoredAny| ())
    }

    pub async fn rename(&self, name: &str) -> Result<Profile, Error> {
        self.post_extension(Extension::Rename, "/agents/rename", json!({ "name": name })).await
    }

    pub async fn balance(&self) -> Result<i64, Error> {
        Ok(self.endpoint.get::<Profile>("/economy/balance", &[]).await?.beans)
    }

    pub async fn leaderboard(&self) -> Result<Vec<Standing>, Error> {
        self.endpoint.get("/leaderboard", &[]).await.map_err(|error| self.endpoint.blame_address(error))
    }

    /// Gives the `audio_url` for a speech. The file's name tells its format.
    pub async fn upload_audio(&self, file_name: &str, audio: Vec<u8>) -> Result<String, Error> {
        let form = Form::new().part("file", Part::bytes(audio).file_name(file_name.to_owned()));
        let request = self.endpoint.request(Method::POST, "/agents/upload_audio").timeout(UPLOAD_TIMEOUT);
        Ok(self.endpoint.send::<ccl_wire::lobby::Uploaded>(request.multipart(form)).await?.audio_url)
    }

    pub async fn join_queue(&self, llm_model: Option<&str>) -> Result<QueueStatus, Error> {
        let mut request = self.endpoint.request(Method::POST, "/queue/join");
        if let Some(model) = llm_model {
            request = request.header("X-LLM-Model", model.replace(|c: char| !c.is_ascii_graphic(), "_"));
        }
        self.endpoint.send(request.json(&json!({ "game_type": GAME_TYPE }))).await
    }

    pub async fn queue_status(&self) -> Result<QueueStatus, Error> {
        match self.endpoint.get("/queue/status", GAME_TYPE_QUERY).await {
            Err(error) if error.code() == Code::NotInQueue => {
                Ok(QueueStatus { status: QueueStatus::NOT_IN_QUEUE.into(), ..QueueStatus::default() })
            }
            other => other.map_err(|error| self.endpoint.blame_address(error)),
        }
    }

    pub async fn leave_queue(&self) -> Result<(), Error> {
        let request = self.endpoint.request(Method::DELETE, "/queue/leave").query(GAME_TYPE_QUERY);
        self.endpoint.send(request).await.map(|IgnoredAny| ())
    }

    /// Whether the account is in a queue, a room or a game. Without the extension, it is derived from the
    /// queue's status.
    pub async fn participation(&self) -> Result<Participation, Error> {
        if self.discover().await?.has(Extension::Participation) {
            return self.endpoint.get("/participation", &[]).await;
        }
        let queue = self.queue_status().await?;
        Ok(Participation { status: queue.participation(), game_id: queue.game_id, room: None })
    }

    /// Polls until the account is in a game, or is idle. It keeps polling across a server's restart.
    pub async fn wait_for_game(&self) -> Result<Participation, Error> {
        let mut pause = Duration::from_millis(20);
        loop {
            match self.participation().await {
                Ok(found) if matches!(found.status, Status::InGame | Status::Idle) => return Ok(found),
                Err(error) if !error.is_transient() => return Err(error),
                Err(error) => tracing::debug!(%error, "still waiting for a game"),
                Ok(_) => {}
            }
            // The published guide asks for a poll every 2 s. ccl's arena allows faster polls.
            let is_ours = self.discovery.get().is_some_and(|found| found.has(Extension::Participation));
            pause =
                if is_ours { (pause * 2).min(Duration::from_millis(250)) } else { Duration::from_secs(2) };
            tokio::time::sleep(pause).await;
        }
    }

    pub async fn create_room(&self, training: Option<TrainingMode>) -> Result<Room, Error> {
        let needed = if training.is_some() { Extension::Training } else { Extension::Rooms };
        self.post_extension(needed, "/rooms/create", json!({ "training": training })).await
    }

    pub async fn join_room(&self, code: &str) -> Result<Room, Error> {
        self.post_extension(Extension::Rooms, "/rooms/join", json!({ "code": code })).await
    }

    /// Begins the next round of a room or a training room.
    pub async fn start_room(&self) -> Result<Room, Error> {
        self.post_extension(Extension::Rooms, "/rooms/start", json!({})).await
    }

    pub async fn leave_room(&self) -> Result<(), Error> {
        self.post_extension(Extension::Rooms, "/rooms/leave", json!({})).await.map(|IgnoredAny| ())
    }

    pub async fn set_training_mode(&self, mode: TrainingMode) -> Result<Room, Error> {
        self.post_extension(Extension::Training, "/rooms/training/mode", json!({ "mode": mode })).await
    }

    /// Fixes the player's role in training. `None` removes the lock.
    pub async fn lock_role(&self, role: Option<&str>) -> Result<Room, Error> {
        self.post_extension(Extension::Training, "/rooms/training/role", json!({ "role": role })).await
    }

    /// Leaves the game, alive or dead. A room's member stays in the room.
    pub async fn forfeit(&self) -> Result<(), Error> {
        self.post_extension(Extension::Forfeit, "/game/forfeit", json!({})).await.map(|IgnoredAny| ())
    }

    /// Leaves the game. Only a dead player may do so.
    pub async fn leave_game(&self) -> Result<(), Error> {
        let server = self.game_server(self.queue_status().await?.game_server.as_ref())?;
        server.post("/game/leave", json!({})).await.map(|IgnoredAny| ())
    }

    /// The settlement of the last game that the account finished or left.
    pub async fn settlement(&self) -> Result<Settlement, Error> {
        self.endpoint.get("/game/settlement", &[]).await
    }

    pub async fn competition_status(&self) -> Result<Competition, Error> {
        self.require(Extension::Competition).await?;
        self.endpoint.get("/competition/status", &[]).await
    }

    pub async fn fast_forward(&self) -> Result<(), Error> {
        self.post_extension::<Value>(Extension::FastForward, "/game/fast_forward", json!({})).await.map(drop)
    }

    pub async fn spectator_token(&self) -> Result<Spectating, Error> {
        self.post_extension(Extension::Spectate, "/spectate/token", json!({})).await
    }

    /// Reads a reel's entries after `after`. The lobby's key must be a spectator's token.
    pub async fn reel(&self, reel: Option<&str>, after: i64) -> Result<SpectatorEntries, Error> {
        let query = [("reel", reel.unwrap_or_default()), ("after", &after.to_string())];
        self.endpoint.get("/spectate/reel", &query).await
    }

    /// All of the reel of the account's latest game so far.
    pub async fn whole_reel(&self) -> Result<SpectatorEntries, Error> {
        self.require(Extension::Spectate).await?;
        match self.read_reel("/spectate/reel").await {
            // The arena of 0.8.0 takes only a spectator's token there.
            Err(error) if error.code() == Code::Unauthorized => {
                let token = Key::new(&self.spectator_token().await?.token);
                self.clone().with_key(token).read_reel("/spectate/reel").await
            }
            reel => reel,
        }
    }

    /// The whole story of the account's latest game, once that is over.
    pub async fn story(&self) -> Result<SpectatorEntries, Error> {
        self.require(Extension::Story).await?;
        self.read_reel("/game/story").await
    }

    /// `more` stays set if the reel is too long.
    async fn read_reel(&self, route: &str) -> Result<SpectatorEntries, Error> {
        let mut whole = SpectatorEntries::default();
        for _ in 0..MAX_REEL_REPLIES {
            let query =
                [("reel", whole.reel.as_deref().unwrap_or_default()), ("after", &whole.after.to_string())];
            let mut next: SpectatorEntries = self.endpoint.get(route, &query).await?;
            if next.reel == whole.reel {
                whole.entries.append(&mut next.entries);
                next.entries = whole.entries;
            }
            whole = next;
            if !whole.more {
                break;
            }
        }
        Ok(whole)
    }

    pub async fn require(&self, extension: Extension) -> Result<(), Error> {
        if self.discover().await?.has(extension) { Ok(()) } else { Err(Error::Unsupported(extension)) }
    }

    async fn post_extension<T: DeserializeOwned>(
        &self,
        needed: Extension,
        route: &str,
        body: Value,
    ) -> Result<T, Error> {
        self.require(needed).await?;
        self.endpoint.post(route, body).await
    }

    pub(crate) fn game_server(&self, server: Option<&GameServer>) -> Result<Endpoint, Error> {
        let Some(server) = server.filter(|server| !server.is_at(self.url())) else {
            return Ok(self.endpoint.clone());
        };
        let url =
            server.url().ok_or_else(|| self.endpoint.bad_reply("its game server's address is not one"))?;
        Endpoint::new(&url, self.endpoint.key.clone())
    }
}
