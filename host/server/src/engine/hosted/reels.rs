//! What a game's spectators will be shown.

use ccl_arena::Game;
use ccl_game::{Event, Seat, Setup};
use ccl_page::Reel;

use crate::store::{Db, EVERYTHING, GameKey, GameKind, SeatRow};

pub(super) struct Reels {
    everything: Reel,
    /// One reel for each player. It is made from that player's view, so nothing needs to be filtered out
    /// later.
    of_players: Vec<(Seat, Reel)>,
}

impl Reels {
    pub fn new(setup: &Setup, kind: GameKind, accounts: &[SeatRow]) -> Self {
        let reel = |everything| Reel::new(setup.map.plan(), setup.ranges, &setup.names, everything);
        let players = accounts.iter().filter(|_| !kind.is_training());
        Self { everything: reel(true), of_players: players.map(|it| (it.seat, reel(false))).collect() }
    }

    pub fn seat(&mut self, game: &Game, seat: Seat, events: &[Event], story: &[Event], is_player: bool) {
        let state = game.view(seat);
        self.everything.seat(&state, events);
        if let Some((_, reel)) = self.of_players.iter_mut().find(|(own, _)| is_player && *own == seat) {
            reel.seat(&state, events);
            reel.own_asides(seat, story);
        }
    }

    pub fn world(&mut self, game: &Game, story: &[Event]) {
        self.everything.world(&game.overview(), story);
    }

    pub fn write(&self, db: &Db, game: GameKey) -> rusqlite::Result<()> {
        let reels = self.of_players.iter().map(|(seat, reel)| (*seat, reel));
        for (audience, reel) in reels.chain([(EVERYTHING, &self.everything)]) {
            if !reel.entries().is_empty() {
                db.add_to_reel(game, audience, reel.entries())?;
            }
        }
        Ok(())
    }

    /// Clears what has been committed. Call it after a commit.
    pub fn clear(&mut self) {
        self.everything.clear();
        self.of_players.iter_mut().for_each(|(_, reel)| reel.clear());
    }
}
