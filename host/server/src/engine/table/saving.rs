//! A table's way into the database, and back.

use std::sync::Arc;

use ccl_arena::{Game, Rules, Saved};
use ccl_game::{Phase, derive_seed};
use rusqlite::Result;
use rusqlite::types::FromSqlError;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::{Chair, Occupant, Reels, Table};
use crate::BotKind;
use crate::engine::feed::Presence;
use crate::engine::robot::Robot;
use crate::engine::settle;
use crate::store::{Db, GameKey, GameKind, GameRow, SeatRow};

/// All of a table that changes, less its events and action ids. The schema's version covers it.
#[derive(Serialize, Deserialize)]
struct Progress {
    game: Saved,
    meetings: u32,
    /// By seat: the last event, the last one polled, and the last one streamed.
    cursors: Vec<(u64, u64, u64)>,
}

impl Table {
    /// A table that has yet to be written.
    pub fn new(row: GameRow, accounts: Vec<SeatRow>, game: Game) -> Self {
        let mut table = Self::seat_everyone(row, accounts, game, &[]);
        table.collect();
        table
    }

    pub fn load(db: &Db, key: GameKey, rules: impl FnOnce(i64) -> Result<Arc<Rules>>) -> Result<Self> {
        let (row, progress): (_, Progress) = db.game(key)?;
        let game = Game::restore(rules(row.rules)?, progress.game).map_err(FromSqlError::other)?;
        let mut table = Self::seat_everyone(row, db.seats(key)?, game, &progress.cursors);
        (table.meetings, table.in_meeting) = (progress.meetings, table.game.phase() == Phase::Meeting);
        for chair in &mut table.chairs {
            if let Occupant::Bot(robot) = &mut chair.occupant {
                robot.unread = db.events(key, chair.seat, 0, chair.last_seq)?;
            }
        }
        table.publish();
        Ok(table)
    }

    fn seat_everyone(row: GameRow, accounts: Vec<SeatRow>, game: Game, cursors: &[(u64, u64, u64)]) -> Self {
        let setup = Arc::new(game.setup());
        let bot_kind = if row.kind == GameKind::Dummy { BotKind::Dummy } else { BotKind::Player };
        let chairs = setup.seats().map(|seat| {
            let (last_seq, polled, streamed) = cursors.get(seat as usize - 1).copied().unwrap_or_default();
            let occupant = match accounts.iter().find(|account| account.seat == seat) {
                Some(account) if account.has_left => Occupant::Nobody,
                Some(_) => Occupant::Player {
                    snapshots: watch::Sender::default(),
                    presence: Arc::new(Presence::new(polled, streamed)),
                },
                None => Occupant::Bot(Robot::new(bot_kind, derive_seed(row.seed, "bot", seat.into()))),
            };
            Chair { seat, last_seq, new_events: Vec::new(), occupant }
        });
        Self {
            chairs: chairs.collect(),
            reels: Reels::new(&setup, row.kind, &accounts),
            row,
            accounts,
            game,
            setup,
            has_changed: false,
            meetings: 0,
            in_meeting: false,
            new_actions: Vec::new(),
            answers: Vec::new(),
        }
    }

    /// Changes nothing in memory, so it can be repeated after a failed commit.
    pub fn write(&self, db: &Db) -> Result<()> {
        let key = self.row.key;
        let mut cursors = Vec::new();
        for chair in &self.chairs {
            for (seq, event) in (chair.last_seq + 1..).zip(&chair.new_events) {
                db.add_event(key, chair.seat, seq, event)?;
            }
            let (polled, streamed) = match &chair.occupant {
                Occupant::Player { presence, .. } => presence.cursors(),
                _ => (0, 0),
            };
            cursors.push((chair.last_seq + chair.new_events.len() as u64, polled, streamed));
        }
        for account in &self.accounts {
            if let Occupant::Leaving = self.chairs[account.seat as usize - 1].occupant {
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
