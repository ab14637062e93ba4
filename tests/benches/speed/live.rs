//! A real Owner against a real arena: how soon it answers a state, and what memory it holds.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use ccl_test_support::{Home, eventually, home};

use crate::rig::{self, TURNS, percentile};

const GAMES: usize = 10;
/// In each turn.
const MIN_ACTIONS: usize = 250;
/// Few enough that an account can lose them all and still pay each stake.
const MATCHES_PER_ACCOUNT: usize = 5;
const EXTRA_PERCEPTIONS: usize = 14;
/// A masked `ping` is ten bytes, and any Action is longer.
const PING_BYTES: usize = 10;

/// For each answer on a game's stream, the ms since the server's last bytes were passed on.
type Samples = Arc<Mutex<Vec<f64>>>;

pub fn answers() {
    let (releases, mut games) = (rig::releases(), [Vec::new(), Vec::new()]);
    for _ in 0..TURNS {
        games.iter_mut().zip(&releases).for_each(|(games, ccl)| games.extend(answer_times(ccl)));
    }
    println!("| with 20 modules | Actions | median, ms | 99th percentile, ms |\n|---|--:|--:|--:|");
    for (release, games) in ["0.8.0", "now"].into_iter().zip(games) {
        let firsts = games.iter().filter_map(|game| game.first().copied()).collect();
        let others = games.iter().flat_map(|game| game.iter().skip(1).copied()).collect();
        for (name, samples) in [("all", games.concat()), ("a game's first", firsts), ("the others", others)] {
            let [median, worst] = [50, 99].map(|percent| percentile(samples.clone(), percent));
            println!("| {release}, {name} | {} | {median:.2} | {worst:.2} |", samples.len());
        }
    }
}

pub fn memory() {
    println!("Resident MB of an Owner with its embedded arena, after each game: {:.1?}", memory_by_game());
}

/// With every starter loaded: the Perceptions, both Triggers, and autoplay in control.
fn equipped(home: Home) -> Home {
    for trigger in ["ccl/body-seen", "ccl/cornered"] {
        home.json(&["hub", "install", trigger]);
        home.json(&["trigger", "enable", trigger]);
    }
    home.json(&["behavior", "fallback", "set", "autoplay"]);
    home
}

/// Game by game.
fn answer_times(ccl: &str) -> Vec<Vec<f64>> {
    let new_home = || Home::new(ccl, env!("CARGO_TARGET_TMPDIR"));
    let (operator, samples) = (new_home(), Samples::default());
    // Ticks are 5 ms apart, so an answer is still far closer to its own state than to the next.
    let arena = operator.serve("", &["--speed", "20"]);
    let url = timing_relay(&arena.url, samples.clone());
    let mut games: Vec<Vec<f64>> = Vec::new();
    while games.iter().map(Vec::len).sum::<usize>() < MIN_ACTIONS {
        let home = equipped(new_home().playing_at(&url, &format!("timed{}", games.len())));
        for name in (0..EXTRA_PERCEPTIONS).map(|number| format!("sightings-{number}")) {
            home.add_local_module(&name, rig::renamed("sightings", &name));
        }
        for _ in 0..MATCHES_PER_ACCOUNT {
            assert_eq!(home.spawn(&["start", "match"]).exit(), Some(0));
            games.push(std::mem::take(&mut samples.lock().unwrap()));
        }
    }
    games
}

fn timing_relay(server_url: &str, samples: Samples) -> String {
    let (listener, server) = (TcpListener::bind("127.0.0.1:0").unwrap(), server_url.replace("http://", ""));
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for owner in listener.incoming().flatten() {
            let (server, samples) = (TcpStream::connect(&server).unwrap(), samples.clone());
            thread::spawn(move || time_link(&owner, &server, &samples));
        }
    });
    url
}

fn time_link(owner: &TcpStream, server: &TcpStream, samples: &Samples) {
    let state_sent = Mutex::new(None);
    thread::scope(|scope| {
        scope.spawn(|| {
            carry(server, owner, |bytes| {
                if bytes.windows(14).any(|part| part == br#""type":"state""#) {
                    *state_sent.lock().unwrap() = Some(Instant::now());
                }
            });
        });
        carry(owner, server, |bytes| {
            let answered = state_sent.lock().unwrap().take_if(|_| bytes.len() > PING_BYTES);
            samples.lock().unwrap().extend(answered.map(|sent| sent.elapsed().as_secs_f64() * 1000.0));
        });
    });
}

fn carry(mut from: &TcpStream, mut to: &TcpStream, mut look: impl FnMut(&[u8])) {
    to.set_nodelay(true).unwrap();
    let mut buffer = [0; 64 << 10];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        look(&buffer[..length]);
        if to.write_all(&buffer[..length]).is_err() {
            break;
        }
    }
    drop(to.shutdown(Shutdown::Both));
}

fn memory_by_game() -> Vec<f64> {
    let home = equipped(home!().with("CLAWCLAW_ARENA_SPEED", "100"));
    let mut owner = home.spawn(&["start", "room"]);
    owner.hear("room_joined");
    let play = |_| {
        let before = home.stored("room_joined")["seq"].take();
        home.json(&["game", "start-room"]);
        eventually("the game's end", || (home.stored("room_joined")["seq"] != before).then_some(()));
        rig::resident_bytes(owner.pid()) / 1e6
    };
    (0..GAMES).map(play).collect()
}
