use ccl_client::{Lobby, Registration, Timing};
use ccl_wire::{Key, Status, TrainingMode};

use crate::{Error, Game};

/// One account on one server. Clones share their connections, and `Debug` hides the key.
///
/// Rooms, training and forfeiting are extensions of ccl's arena. Elsewhere they fail with the code
/// `UNSUPPORTED_BY_SERVER`.
#[derive(Clone, Debug)]
pub struct GameClient {
    lobby: Lobby,
    key: Key,
}

/// The bots of a training room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Training {
    /// They play to win.
    Simulation,
    /// They only walk and do tasks.
    Dummy,
    /// They play to win, and weakly.
    Easy,
}

/// How a game ended for the account.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settlement {
    /// Whether the account won. The dead win with their faction.
    pub you_won: bool,
    /// `lobster`, `crab`, `neutral` or `draw`.
    pub winning_faction: String,
    /// The winnings less the stake. It is 0 in a room.
    pub beans_change: i64,
    /// The change in rating. It is 0 in a room.
    pub elo_change: i64,
}

impl GameClient {
    /// Makes a client for an existing account. `server` is the lobby's URL, which may have a path. Nothing
    /// is sent yet.
    pub fn new(server: &str, api_key: &str) -> Result<Self, Error> {
        Ok(Self::with_key(Lobby::new(server).map_err(Error::new)?, Key::new(api_key)))
    }

    /// Makes an account. Keep its [`api_key`](Self::api_key): the server cannot give it again.
    pub async fn register(server: &str, name: &str, invite_code: Option<&str>) -> Result<Self, Error> {
        let lobby = Lobby::new(server).map_err(Error::new)?;
        let (name, invite_code) = (name.to_owned(), invite_code.map(str::to_owned));
        let account = lobby.register(&Registration { name, invite_code, ..Registration::default() }).await;
        Ok(Self::with_key(lobby, account.map_err(Error::new)?.key))
    }

    fn with_key(lobby: Lobby, key: Key) -> Self {
        Self { lobby: lobby.with_key(key.clone()), key }
    }

    /// The account's secret. Whoever has it can play as the account.
    pub fn api_key(&self) -> &str {
        self.key.expose()
    }

    /// Queues for a match, which costs beans. Then call [`play`](Self::play).
    pub async fn join_queue(&self) -> Result<(), Error> {
        self.lobby.join_queue(None).await.map(drop).map_err(Error::new)
    }

    /// Opens a room, or a training room, and gives the code by which others join it.
    pub async fn create_room(&self, training: Option<Training>) -> Result<String, Error> {
        let mode = training.map(|training| match training {
            Training::Simulation => TrainingMode::Simulation,
            Training::Dummy => TrainingMode::Dummy,
            Training::Easy => TrainingMode::Easy,
        });
        Ok(self.lobby.create_room(mode).await.map_err(Error::new)?.code)
    }

    /// Enters a room. Then call [`play`](Self::play) for each round.
    pub async fn join_room(&self, code: &str) -> Result<(), Error> {
        self.lobby.join_room(code).await.map(drop).map_err(Error::new)
    }

    /// Fixes the owner's role in a training room, by an id such as `crab_generic`. `None` unlocks it.
    pub async fn lock_role(&self, role: Option<&str>) -> Result<(), Error> {
        self.lobby.lock_role(role).await.map(drop).map_err(Error::new)
    }

    /// Begins a round in the room that the account owns. Bots take the empty seats.
    pub async fn start_round(&self) -> Result<(), Error> {
        self.lobby.start_room().await.map(drop).map_err(Error::new)
    }

    /// Waits, without a time limit, until the account is in a game, and connects to it. A game under
    /// way is rejoined. Fails with `NOT_IN_GAME` if the account is in no queue, room or game.
    pub async fn play(&self) -> Result<Game, Error> {
        self.lobby.wait_for_game().await.map_err(Error::new)?;
        Game::join(self.lobby.connect(None, Timing::default())).await
    }

    /// Leaves the game, the room and the queue. A living player forfeits, and counts as dead.
    pub async fn quit(&self) -> Result<(), Error> {
        self.leave_everything().await.map_err(Error::new)
    }

    async fn leave_everything(&self) -> Result<(), ccl_client::Error> {
        let participation = self.lobby.participation().await?;
        match participation.status {
            Status::Queued => self.lobby.leave_queue().await?,
            Status::InGame => match self.lobby.forfeit().await {
                Err(ccl_client::Error::Unsupported(_)) => self.lobby.leave_game().await?,
                forfeited => forfeited?,
            },
            Status::Idle | Status::Room => {}
        }
        if participation.room.is_some() { self.lobby.leave_room().await } else { Ok(()) }
    }

    /// The settlement of the last game that the account finished or left. Fails with `SETTLEMENT_PENDING`
    /// while that game goes on.
    pub async fn settlement(&self) -> Result<Settlement, Error> {
        let ccl_wire::Settlement { you_won, winning_faction, beans_change, elo_change, .. } =
            self.lobby.settlement().await.map_err(Error::new)?;
        Ok(Settlement { you_won, winning_faction, beans_change, elo_change })
    }
}
