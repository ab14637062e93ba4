//! Saves a hosted game to the database, and loads it again.

use std::sync::Arc;

use ccl_arena::{Game, Rules, Saved};
use ccl_game::{Phase, derive_seed};
use rusqlite::Result;
use rusqlite::types::FromSqlError;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::{HostedGame, Occupant, Reels, SeatState};
use crate::BotKind;
use crate::engine::feed::Presence;
use crate::engine::seated_bot::SeatedBot;
use crate::engine::settle;
use crate::store::{Db, GameKey, GameKind, GameRow, SeatRow};

/// The part of a hosted game that changes, apart from its events and action ids. The schema's version
/// covers it.
#[derive(Serialize, Deserialize)]
struct Progress {
    game: Saved,
    meetings: u32,
    /// By seat: the last event, the last one polled, and the last one streamed.
    cursors: Vec<(u64, u64, u64)>,
}

impl HostedGame {
    /// Makes a hosted game that is not yet in the database.
    pub fn new(row: GameRow, accounts: Vec<SeatRow>, game: Game) -> Self {
        let mut hosted = Self::seat_everyone(row, accounts, game, &[]);
        hosted.collect();
        hosted
    }

    pub fn load(db: &Db, key: GameKey, rules: impl FnOnce(i64) -> Result<Arc<Rules>>) -> Result<Self> {
        let (row, progress): (_, Progress) = db.game(key)?;
        let game = Game::restore(rules(row.rules)?, progress.game).map_err(FromSqlError::other)?;
        let mut hosted = Self::seat_everyone(row, db.seats(key)?, game, &progress.cursors);
        (hosted.meetings, hosted.in_meeting) = (progress.meetings, hosted.game.phase() == Phase::Meeting);
        if hosted.accounts.iter().any(|account| !hosted.setup.seats().any(|seat| seat == account.seat)) {
            return Err(FromSqlError::Other("a player has a seat that the game lacks".into()).into());
        }
        for seat_state in &mut hosted.seats {
            // A player's events are read too, since a damaged one would end each of that player's streams.
            let events = db.events(key, seat_state.seat, 0, seat_state.last_seq)?;
            if let Occupant::Bot(bot) = &mut seat_state.occupant {
                bot.unread = events;
            }
        }
        hosted.publish();
        Ok(hosted)
    }

    fn seat_everyone(row: GameRow, accounts: Vec<SeatRow>, game: Game, cursors: &[(u64, u64, u64)]) -> Self {
        let setup = Arc::new(game.setup());
        let bot_kind = match row.kind {
            GameKind::Dummy => BotKind::Dummy,
            GameKind::Easy => BotKind::Easy,
            GameKind::Match | GameKind::Room | GameKind::Simulation => BotKind::Player,
        };
        let seats = setup.seats().map(|seat| {
            let (last_seq, polled, streamed) = cursors.get(seat as usize - 1).copied().unwrap_or_default();
            let occupant = match accounts.iter().find(|account| account.seat == seat) {
                Some(account) if account.has_left => Occupant::Nobody,
                Some(_) => Occupant::Player {
                    snapshots: watch::Sender::default(),
                    presence: Arc::new(Presence::new(polled, streamed)),
                },
                None => Occupant::Bot(SeatedBot::new(bot_kind, derive_seed(row.seed, "bot", seat.into()))),
            };
            SeatState { seat, last_seq, new_events: Vec::new(), occupant }
        });
        Self {
            seats: seats.collect(),
            reels: Reels::new(&setup, row.kind, &accounts),
            row,
            accounts,
            game,
            setup,
            has_changed: false,
            failure: None,
            is_fast_forwarded: false,
            has_player_acted: false,
            meetings: 0,
            in_meeting: false,
            new_actions: Vec::new(),
            answers: Vec::new(),
        }
    }

    /// Writes the changes. It changes nothing in memory, so it can be repeated after a failed commit.
    pub fn write(&self, db: &Db) -> Result<()> {
        let key = self.row.key;
        let mut cursors = Vec::new();
        for seat_state in &self.seats {
            for (seq, event) in (seat_state.last_seq + 1..).zip(&seat_state.new_events) {
                db.add_event(key, seat_state.seat, seq, event)?;
            }
            let (polled, streamed) = match &seat_state.occupant {
                Occupant::Player { presence, .. } => presence.cursors(),
                _ => (0, 0),
            };
            cursors.push((seat_state.last_seq + seat_state.new_events.len() as u64, polled, streamed));
        }
        for account in &self.accounts {
            if let Occupant::Leaving = self.seats[account.seat as usize - 1].occupant {
                db.mark_left(key, account.account)?;
            }
        }
        for (seat, id, done) in &self.new_actions {
            db.add_action(key, *seat, id, *done)?;
        }
        self.reels.write(db, key)?;
        db.save_progress(key, &Progress { game: self.game.save(), meetings: self.meetings, cursors })?;
        self.game.outcome().map_or(Ok(()), |outcome| settle::settle(db, self, outcome))
    }
}
