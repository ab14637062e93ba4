//! A real `arena serve`, with ten connected players in each of its games.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ccl_client::{Lobby, Order, Registration, Timing, Update};
use ccl_game::Action;
use ccl_test_support::{Home, home};
use ccl_wire::Key;

use crate::rig::{self, percentile};

const GAMES: usize = 100;
const SEATS: usize = 10;
/// An arena limits registrations from one address, so it is started anew for each this many.
const ACCOUNTS_PER_START: usize = 100;
const WATCH: Duration = Duration::from_secs(20);
const TICK_MS: f64 = 100.0;

/// For each state that a player got while the watch was on, the time since the one before.
type Gaps = Arc<Mutex<Option<Vec<f64>>>>;

pub fn run() {
    let (operator, gaps) = (home!(), Gaps::default());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let keys = runtime.block_on(register(&operator));
    let arena = operator.serve("", &["--fill-after", "600"]);
    let gaps = runtime.block_on(async {
        let lobby = Lobby::new(&arena.url).unwrap();
        for keys in keys.chunks(SEATS) {
            let seated = Vec::from_iter(keys.iter().map(|key| lobby.clone().with_key(key.clone())));
            for player in &seated {
                player.join_queue(None).await.unwrap();
            }
            seated.into_iter().for_each(|lobby| drop(tokio::spawn(walk(lobby, gaps.clone()))));
        }
        tokio::time::sleep(Duration::from_secs(2)).await;
        *gaps.lock().unwrap() = Some(Vec::new());
        tokio::time::sleep(WATCH).await;
        gaps.lock().unwrap().take().unwrap()
    });
    let expected = (GAMES * SEATS) as f64 * WATCH.as_secs_f64() * 1000.0 / TICK_MS;
    let late = gaps.iter().filter(|&&gap| gap >= 2.0 * TICK_MS).count();
    println!(
        "{GAMES} games, {} connections, for {WATCH:?}: {} states of {expected} due.",
        GAMES * SEATS,
        gaps.len()
    );
    println!(
        "{late} came a whole tick late. The 99th percentile between two was {:.0} ms.",
        percentile(gaps, 99)
    );
    println!("The server held {:.0} MB.", rig::resident_bytes(arena.process.pid()) / 1e6);
}

async fn register(operator: &Home) -> Vec<Key> {
    let mut keys = Vec::new();
    while keys.len() < GAMES * SEATS {
        let arena = operator.serve("", &[]);
        let lobby = Lobby::new(&arena.url).unwrap();
        for _ in 0..ACCOUNTS_PER_START {
            let registration = Registration { name: format!("p{}", keys.len()), ..Registration::default() };
            keys.push(lobby.register(&registration).await.unwrap().key);
        }
    }
    keys
}

/// From room to room, so that no game ends.
async fn walk(lobby: Lobby, gaps: Gaps) {
    lobby.wait_for_game().await.unwrap();
    let (mut connection, mut rooms, mut last) =
        (lobby.connect(None, Timing::default()), Vec::new(), Instant::now());
    while let Some(update) = connection.updates.recv().await {
        match update {
            Update::Joined { setup, .. } => {
                rooms = setup.map.rooms().iter().map(|room| room.centre).collect()
            }
            Update::Frame(frame) => {
                let gap = std::mem::replace(&mut last, Instant::now()).elapsed();
                gaps.lock().unwrap().iter_mut().for_each(|gaps| gaps.push(gap.as_secs_f64() * 1000.0));
                if !frame.state.you.moving {
                    let goal = rooms[(frame.state.tick + frame.state.you.seat) as usize % rooms.len()];
                    connection.actions.send(Order::new(Action::move_to(goal))).unwrap();
                }
            }
            _ => {}
        }
    }
}
