//! Counts the late ticks of one server with many live games, each with one connected player.
//!
//!     cargo run --release -p ccl-server --example load -- [GAMES] [SECS]

use std::sync::Arc;
use std::time::Duration;

use ccl_client::{Lobby, Order, Registration, Timing, Update};
use ccl_game::{Action, Event, Request, Seat, Setup, State};
use ccl_server::{Bot, BotKind, Bots, Options, Server};

/// Walks from room to room, so that no game ends.
struct Walker(Setup);

struct Walkers;

impl Walker {
    fn decide(&self, state: &State) -> Option<Action> {
        let rooms = self.0.map.rooms();
        let next = &rooms[(state.tick + state.you.seat) as usize % rooms.len()];
        (!state.you.moving).then_some(Action::move_to(next.centre))
    }
}

impl Bots for Walkers {
    fn seat(&self, _: BotKind, setup: &Setup, _: Seat, _: u64) -> Box<dyn Bot> {
        Box::new(Walker(setup.clone()))
    }
}

impl Bot for Walker {
    fn play(
        &mut self,
        state: State,
        _: Vec<Event>,
        act: &mut dyn FnMut(&Request) -> Result<(), &'static str>,
    ) {
        if let Some(action) = self.decide(&state) {
            assert_eq!(act(&action.into()), Ok(()));
        }
    }
}

async fn walk(lobby: Lobby) -> Result<(), ccl_client::Error> {
    let mut connection = lobby.connect(None, Timing::default());
    let mut walker = None;
    while let Some(update) = connection.updates.recv().await {
        match (update, &walker) {
            (Update::Joined { setup, .. }, _) => walker = Some(Walker(setup)),
            (Update::Frame(frame), Some(walker)) => {
                walker
                    .decide(&frame.state)
                    .map_or(Ok(()), |action| connection.actions.send(Order::new(action)))?;
            }
            _ => {}
        }
    }
    Ok(())
}

#[tokio::main]
#[allow(clippy::print_stdout, reason = "the result is the program's output")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |nth, default| std::env::args().nth(nth).map_or(Ok(default), |text| text.parse::<u64>());
    let (games, secs) = (argument(1, 100)?, argument(2, 30)?);
    let folder = tempfile::tempdir()?;
    let server = Server::start(Options::new(folder.path().join("arena.db")), Arc::new(Walkers)).await?;
    for nth in 0..games {
        let lobby = Lobby::new(&server.url())?;
        let account = lobby.register(&Registration { name: format!("p{nth}"), ..Default::default() }).await?;
        let lobby = lobby.with_key(account.key);
        lobby.create_room(None).await?;
        lobby.start_room().await?;
        tokio::spawn(walk(lobby));
    }
    let before = server.stats();
    tokio::time::sleep(Duration::from_secs(secs)).await;
    let after = server.stats();
    let (late, ticks) = (after.late_ticks - before.late_ticks, after.ticks - before.ticks);
    println!("{} live games: {late} of {ticks} ticks were late", after.live_games);
    server.stop().await;
    Ok(())
}
