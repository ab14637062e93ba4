use std::panic::{AssertUnwindSafe, catch_unwind};

use ccl_arena::Game;
use ccl_game::{Action, Event, Request, Seat, Setup};

use crate::{Bot, BotKind, Bots};

/// A bot in its seat.
pub(super) struct SeatedBot {
    kind: BotKind,
    seed: u64,
    /// The bot is made at the first tick, so that opening a paused arena runs no guest.
    bot: Option<Box<dyn Bot>>,
    has_panicked: bool,
    pub unread: Vec<Event>,
}

impl SeatedBot {
    pub fn new(kind: BotKind, seed: u64) -> Self {
        Self { kind, seed, bot: None, has_panicked: false, unread: Vec::new() }
    }

    pub fn play(&mut self, bots: &dyn Bots, game: &mut Game, setup: &Setup, seat: Seat) {
        let events = std::mem::take(&mut self.unread);
        if !game.is_alive(seat) {
            self.bot = None;
            return;
        }
        let state = game.view(seat);
        let mut act = |request: &Request| game.act(seat, request).map(drop).map_err(|refusal| refusal.id());
        if (self.kind == BotKind::Dummy || self.has_panicked) && (state.is_your_turn() || state.is_voting()) {
            let pass = if state.is_voting() { Action::Vote { seat: None } } else { Action::Skip };
            // It is refused only when the vote has been cast already.
            act(&pass.into()).ok();
        }
        if self.has_panicked {
            return;
        }
        let play = || {
            let bot = self.bot.get_or_insert_with(|| bots.seat(self.kind, setup, seat, self.seed));
            bot.play(state, events, &mut act);
        };
        if catch_unwind(AssertUnwindSafe(play)).is_err() {
            tracing::error!(seat, "a bot panicked, and stands still from now on");
            self.has_panicked = true;
        }
    }
}
