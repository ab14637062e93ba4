//! Beginning a game, and what a seated player asks of it.

use std::sync::Arc;

use axum::http::StatusCode;
use ccl_arena::{DealError, Game};
use ccl_error::Code;
use ccl_game::{Role, Seat, derive_seed};
use tokio::sync::oneshot;

use super::hosted::HostedGame;
use super::{ActionResult, Engine, Feed, damage};
use crate::api_error::ApiError;
use crate::secret::{random_bytes, random_hex};
use crate::store::{AccountId, Db, GameKey, GameKind, GameRow, SeatRow};

const MAX_LIVE_GAMES: usize = 500;
/// Bots' names begin with this, and no account's name may.
pub(crate) const BOT_PREFIX: &str = "bot-";

impl Engine {
    /// Begins a game, with bots in the other seats. `locked_role` is the first player's, and `also` runs in
    /// the same transaction.
    pub(super) fn begin_game(
        &mut self,
        kind: GameKind,
        players: &[(AccountId, String)],
        locked_role: Option<Role>,
        also: impl FnOnce(&Db) -> rusqlite::Result<()>,
    ) -> Result<(), ApiError> {
        if self.games.len() >= MAX_LIVE_GAMES {
            return Err(ApiError::BUSY);
        }
        let key = self.store.next_game_key()?;
        let seed = match self.options.seed {
            Some(seed) => derive_seed(seed, "game", key.cast_unsigned()),
            None => u64::from_le_bytes(random_bytes()?),
        };
        let (game, seats) = self
            .deal(seed, players, locked_role)
            .map_err(|error| ApiError::invalid(Code::DealFailed, error))?;
        // Rules are stored whole, with their map, so no later generator can change a stored game.
        let rules = self.store.save_rules(game.rules())?;
        let row = GameRow { key, public_id: random_hex::<8>()?, kind, seed, rules };
        let mut hosted = HostedGame::new(row, seats, game);
        self.store.atomically(|db| {
            db.add_game(&hosted.row, &hosted.accounts)?;
            hosted.accounts.iter().try_for_each(|seat| db.drop_earlier_reels(seat.account))?;
            hosted.write(db)?;
            also(db)
        })?;
        hosted.publish();
        self.open(hosted);
        Ok(())
    }

    fn deal(
        &self,
        seed: u64,
        players: &[(AccountId, String)],
        locked_role: Option<Role>,
    ) -> Result<(Game, Vec<SeatRow>), DealError> {
        let mut order: Vec<Seat> = (1..=self.options.rules.seats().max(players.len()) as Seat).collect();
        let mut names: Vec<String> = order.iter().map(|seat| format!("{BOT_PREFIX}{seat}")).collect();
        let mut deal = self.options.deal.clone().unwrap_or_else(|| {
            fastrand::Rng::with_seed(derive_seed(seed, "seats", 0)).shuffle(&mut order);
            Default::default()
        });
        deal.roles.extend(locked_role.map(|role| (order[0], role)));
        let mut seats = Vec::new();
        for ((account, name), seat) in players.iter().zip(order) {
            names[seat as usize - 1].clone_from(name);
            seats.push(SeatRow { account: *account, seat, has_left: false });
        }
        let rules = match self.options.random_map {
            true => Arc::new(self.options.rules.with_random_map(seed)),
            false => self.options.rules.clone(),
        };
        Ok((Game::new(rules, seed, names, &deal)?, seats))
    }

    /// The game, or else what is wrong with it.
    pub(super) fn load(&self, key: GameKey) -> rusqlite::Result<Result<HostedGame, String>> {
        let present_rules = self.store.id_of_rules(&self.options.rules)?;
        damage::load(&self.store, key, |rules| match Some(rules) == present_rules {
            true => Ok(self.options.rules.clone()),
            false => self.store.rules(rules).map(Arc::new),
        })
    }

    /// The account's seat in its game, or in a named game, which may have ended.
    pub fn feed(&self, account: AccountId, game_id: Option<&str>) -> Result<Feed, ApiError> {
        let live = self.seated.get(&account).and_then(|(key, seat)| self.games.get(key)?.feed(*seat));
        let feed = match (live, game_id) {
            (Some(feed), _) if game_id.is_none_or(|id| id == feed.game_id) => Some(feed),
            (_, Some(id)) => {
                let key = self.store.finished_game(id, account)?.ok_or(ApiError::NO_ACTIVE_GAME)?;
                let hosted = self.load(key)?.map_err(|_| ApiError::NO_ACTIVE_GAME)?;
                let own = hosted.accounts.iter().find(|seat| seat.account == account);
                own.and_then(|own| hosted.feed(own.seat))
            }
            (_, None) => None,
        };
        feed.ok_or(ApiError::NO_ACTIVE_GAME)
    }

    /// Applies a player's action. A stream names its game, so that a late action cannot land in the next
    /// one.
    pub fn act(
        &mut self,
        account: AccountId,
        game: Option<GameKey>,
        action: ccl_wire::Action,
    ) -> Result<oneshot::Receiver<ActionResult>, ApiError> {
        let (key, seat) = self.seat_of(account)?;
        if self.options.paused || self.commit_failure.is_some() {
            return Err(ApiError::new(
                StatusCode::SERVICE_UNAVAILABLE,
                Code::GamePaused,
                "the game is paused",
            ));
        }
        let hosted = self.games.get_mut(&key).filter(|_| game.is_none_or(|game| game == key));
        let acted = hosted.and_then(|hosted| hosted.guarded(|hosted| hosted.act(&self.store, seat, action)));
        Ok(acted.ok_or(ApiError::NO_ACTIVE_GAME)??)
    }

    pub fn leave_game(&mut self, account: AccountId, may_forfeit: bool) -> Result<(), ApiError> {
        let (key, seat) = self.seat_of(account)?;
        let hosted = self.games.get_mut(&key).ok_or(ApiError::NO_ACTIVE_GAME)?;
        if hosted.game.is_alive(seat) && !may_forfeit {
            return Err(ApiError::conflict(Code::PlayerAlive, "only a dead player may leave"));
        }
        hosted.guarded(|hosted| hosted.leave(seat));
        Ok(self.commit()?)
    }

    pub fn fast_forward(&mut self, account: AccountId) -> Result<(), ApiError> {
        let (key, seat) = self.seat_of(account)?;
        let hosted = self.games.get_mut(&key).ok_or(ApiError::NO_ACTIVE_GAME)?;
        if hosted.game.is_alive(seat) {
            return Err(ApiError::conflict(
                Code::PlayerAlive,
                "only a dead player may have the rest played at once",
            ));
        }
        hosted.is_fast_forwarded = true;
        Ok(())
    }

    fn seat_of(&self, account: AccountId) -> Result<(GameKey, Seat), ApiError> {
        self.seated.get(&account).copied().ok_or(ApiError::NO_ACTIVE_GAME)
    }

    pub(super) fn game_id_of(&self, account: AccountId) -> Option<String> {
        Some(self.games.get(&self.seated.get(&account)?.0)?.row.public_id.clone())
    }
}
