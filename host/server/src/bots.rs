use ccl_game::{Event, Request, Seat, Setup, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotKind {
    /// Plays to win.
    Player,
    /// Plays to win, and weakly.
    Easy,
    /// Only walks and does tasks. The server passes its turns and skips its votes.
    Dummy,
}

/// Fills the seats that no account takes.
pub trait Bots: Send + Sync {
    /// Makes the bot for a seat. It is called before a game's first tick, and again after a restart, never
    /// on a Tokio thread.
    fn seat(&self, kind: BotKind, setup: &Setup, seat: Seat, seed: u64) -> Box<dyn Bot>;
}

pub trait Bot: Send {
    /// Called each tick while the bot lives, never on a Tokio thread. The first call brings all of
    /// the seat's earlier events. `act` fails with the refusal's reason.
    fn play(
        &mut self,
        state: State,
        events: Vec<Event>,
        act: &mut dyn FnMut(&Request) -> Result<(), &'static str>,
    );
}
