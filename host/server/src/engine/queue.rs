use std::time::{SystemTime, UNIX_EPOCH};

use ccl_error::Code;
use ccl_wire::{Participation, QueueStatus, Status};

use super::Engine;
use super::settle::STAKE_BEANS;
use crate::api_error::ApiError;
use crate::store::{AccountId, GameKind};

impl Engine {
    pub fn participation(&self, account: AccountId) -> Result<Participation, ApiError> {
        let game_id = self.game_id_of(account);
        let room = self.store.room_of(account)?.map(|room| self.describe(room, account));
        let status = match (&game_id, &room) {
            (Some(_), _) => Status::InGame,
            (None, Some(_)) => Status::Room,
            (None, None) if self.store.place_in_queue(account)?.is_some() => Status::Queued,
            (None, None) => Status::Idle,
        };
        Ok(Participation { status, game_id, room })
    }

    /// The account's status in the queue. The game server's address is left out, since it depends on the
    /// request.
    pub fn queue_status(&self, account: AccountId) -> Result<QueueStatus, ApiError> {
        let (game_id, place) = (self.game_id_of(account), self.store.place_in_queue(account)?);
        let status = match (&game_id, place) {
            (Some(_), _) => QueueStatus::ALLOCATED,
            (None, Some(_)) => QueueStatus::QUEUED,
            (None, None) => QueueStatus::NOT_IN_QUEUE,
        };
        Ok(QueueStatus {
            status: status.to_owned(),
            position: place.map(|(position, _)| position),
            players_in_queue: place.map(|(_, length)| length),
            players_needed: Some(self.options.rules.seats() as u32),
            game_server: None,
            game_id,
        })
    }

    /// Joins the queue. Joining again changes nothing.
    pub fn join_queue(&mut self, account: AccountId, llm_model: Option<&str>) -> Result<(), ApiError> {
        if self.store.place_in_queue(account)?.is_none() {
            self.require_idle(account)?;
            let lacking = (STAKE_BEANS - self.store.profile(account)?.beans).max(0);
            if lacking > 0 && !self.options.embedded {
                return Err(ApiError::invalid(
                    Code::InsufficientBeans,
                    format!("a match costs {STAKE_BEANS} beans"),
                ));
            }
            self.store.atomically(|db| {
                db.add_beans(account, lacking)?;
                db.enqueue(account, now_ms(), llm_model)
            })?;
            self.has_queue = true;
        }
        Ok(())
    }

    pub(super) fn make_matches(&mut self) -> Result<(), ApiError> {
        let seats = self.options.rules.seats();
        while self.has_queue {
            let queue = self.store.queue(seats)?;
            let Some((.., joined_ms)) = queue.first() else {
                self.has_queue = false;
                break;
            };
            // A clock that was set back must not hold the queue.
            let waited_ms = u128::from(now_ms().abs_diff(*joined_ms));
            if queue.len() < seats && waited_ms < self.options.fill_after.as_millis() {
                break;
            }
            let players: Vec<_> = queue.into_iter().map(|(account, name, _)| (account, name)).collect();
            self.begin_game(GameKind::Match, &players, None, |db| {
                players.iter().try_for_each(|(account, _)| {
                    db.dequeue(*account)?;
                    db.add_beans(*account, -STAKE_BEANS)
                })
            })?;
        }
        Ok(())
    }
}

fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
