use axum::http::StatusCode;
use ccl_error::Code;
use ccl_game::Role;
use ccl_wire::{Room, TrainingMode};

use super::Engine;
use crate::api_error::ApiError;
use crate::secret::random_bytes;
use crate::store::{AccountId, GameKind, RoomRow};

/// The characters of a room's code, without the letters and digits that look alike.
const CODE_ALPHABET: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const CODE_CHARS: usize = 6;
/// The limit for one account. A game costs nothing to begin, and its bots play on once it is forfeited.
const MAX_UNFINISHED_GAMES: usize = 4;
const NOT_IN_ROOM: ApiError = ApiError::conflict(Code::NotInRoom, "you are in no room");
const IN_PROGRESS: ApiError = ApiError::conflict(Code::GameInProgress, "a game is being played");

impl Engine {
    pub fn create_room(
        &mut self,
        account: AccountId,
        training: Option<TrainingMode>,
    ) -> Result<Room, ApiError> {
        self.require_idle(account)?;
        let letter = |byte: u8| char::from(CODE_ALPHABET[usize::from(byte) % CODE_ALPHABET.len()]);
        let code = loop {
            let code: String = random_bytes::<CODE_CHARS>()?.into_iter().map(letter).collect();
            if self.store.room(&code)?.is_none() {
                break code;
            }
        };
        let room = RoomRow { code, training, locked_role: None, rounds: 0, members: Vec::new() };
        self.store.atomically(|db| db.save_room(&room).and_then(|()| db.add_member(&room.code, account)))?;
        self.own_room(account)
    }

    /// Joins a room. Joining again changes nothing, and a player who joins during a game plays in the
    /// next.
    pub fn join_room(&mut self, account: AccountId, code: &str) -> Result<Room, ApiError> {
        let room = self.store.room(&code.trim().to_ascii_uppercase())?;
        let room =
            room.ok_or(ApiError::new(StatusCode::NOT_FOUND, Code::RoomNotFound, "no room has this code"))?;
        if room.members.iter().all(|(member, _)| *member != account) {
            self.require_idle(account)?;
            if room.members.len() >= self.options.rules.seats() {
                return Err(ApiError::conflict(Code::RoomFull, "every seat in the room is taken"));
            }
            self.store.add_member(&room.code, account)?;
        }
        self.own_room(account)
    }

    pub fn leave_room(&mut self, account: AccountId) -> Result<(), ApiError> {
        let mut room = self.store.room_of(account)?.ok_or(NOT_IN_ROOM)?;
        if self.seated.contains_key(&account) {
            return Err(IN_PROGRESS);
        }
        if is_owner(&room, account) {
            room.locked_role = None;
        }
        Ok(self
            .store
            .atomically(|db| db.save_room(&room).and_then(|()| db.remove_member(&room.code, account)))?)
    }

    pub fn start_round(&mut self, account: AccountId) -> Result<Room, ApiError> {
        let mut room = self.owned_room(account)?;
        if self.is_playing(&room) {
            return Err(IN_PROGRESS);
        }
        let unfinished =
            self.games.values().filter(|hosted| hosted.accounts.iter().any(|seat| seat.account == account));
        if !self.options.embedded && unfinished.count() >= MAX_UNFINISHED_GAMES {
            return Err(ApiError::RATE_LIMITED);
        }
        let kind = match room.training {
            None => GameKind::Room,
            Some(TrainingMode::Simulation) => GameKind::Simulation,
            Some(TrainingMode::Dummy) => GameKind::Dummy,
            Some(TrainingMode::Easy) => GameKind::Easy,
        };
        room.rounds += 1;
        self.begin_game(kind, &room.members, room.locked_role, |db| db.save_room(&room))?;
        self.own_room(account)
    }

    pub fn set_training_mode(&mut self, account: AccountId, mode: TrainingMode) -> Result<Room, ApiError> {
        self.store.save_room(&RoomRow { training: Some(mode), ..self.owned_training_room(account)? })?;
        self.own_room(account)
    }

    pub fn lock_role(&mut self, account: AccountId, locked_role: Option<Role>) -> Result<Room, ApiError> {
        self.store.save_room(&RoomRow { locked_role, ..self.owned_training_room(account)? })?;
        self.own_room(account)
    }

    fn owned_room(&self, account: AccountId) -> Result<RoomRow, ApiError> {
        let room = self.store.room_of(account)?.ok_or(NOT_IN_ROOM)?;
        if !is_owner(&room, account) {
            let message = "only the room's owner may do this";
            return Err(ApiError::new(StatusCode::FORBIDDEN, Code::NotRoomOwner, message));
        }
        Ok(room)
    }

    fn owned_training_room(&self, account: AccountId) -> Result<RoomRow, ApiError> {
        let room = self.owned_room(account)?;
        if room.training.is_none() {
            return Err(ApiError::conflict(Code::NotTrainingRoom, "this is not a training room"));
        }
        Ok(room)
    }

    fn own_room(&self, account: AccountId) -> Result<Room, ApiError> {
        Ok(self.describe(self.store.room_of(account)?.ok_or(NOT_IN_ROOM)?, account))
    }

    fn is_playing(&self, room: &RoomRow) -> bool {
        room.members.iter().any(|(member, _)| self.seated.contains_key(member))
    }

    pub(super) fn describe(&self, room: RoomRow, reader: AccountId) -> Room {
        let is_owner = is_owner(&room, reader);
        Room {
            playing: self.is_playing(&room),
            owner: room.members.first().map(|(_, name)| name.clone()).unwrap_or_default(),
            is_owner,
            members: room.members.into_iter().map(|(_, name)| name).collect(),
            seats: self.options.rules.seats() as u32,
            training: room.training,
            locked_role: room.locked_role.filter(|_| is_owner).map(|role| role.id().to_owned()),
            rounds: room.rounds,
            code: room.code,
        }
    }
}

fn is_owner(room: &RoomRow, account: AccountId) -> bool {
    room.members.first().is_some_and(|(owner, _)| *owner == account)
}
